// What waits, as the inbox's filter narrows it. That filter also decides which item is next.
import { addressOfSearch, go } from "../frame/address.js";
import { identityOf } from "../server/api.js";
import { button } from "../frame/dom.js";
import { live, waitingTerminals } from "../server/live.js";
import { LiveSearch } from "./live_list.js";
import { recall, remember } from "../frame/place.js";

/** @import { Row } from "../types.js" */

export const inboxSearch = new LiveSearch();
inboxSearch.search(recall("inbox")?.filter ?? "");
inboxSearch.addEventListener("change", () => remember("inbox", { filter: inboxSearch.typed }));

export const inboxAddress = () => addressOfSearch("#/", inboxSearch.typed);

export const longestWaitFirst = () =>
  [...live.pending.values(), ...waitingTerminals()]
    .filter((wait) => inboxSearch.finds(wait))
    .sort((a, b) => a.createdAt - b.createdAt);

/** It goes on from the item, and then round, so one that was skipped comes last. @param {Row} item */
function nextAfter(item) {
  const rows = longestWaitFirst().flatMap((wait) => ("ref" in wait ? [] : wait));
  const own = rows.findIndex((row) => identityOf(row) === identityOf(item));
  const later = own < 0 ? rows.find((row) => row.createdAt >= item.createdAt) : rows.at(own + 1);
  return later ?? (own === 0 ? undefined : rows.at(0));
}

/** @param {Row} item */
export const openNextItem = (item) => go(nextAfter(item)?.address ?? inboxAddress());

/** @param {Row} item that has ended */
export const onwardButton = (item) =>
  button(nextAfter(item) ? "Next item" : "Back to the inbox", () => openNextItem(item));
