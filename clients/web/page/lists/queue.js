// What waits, as the inbox's search narrows it. That search also decides which item is next.
import { addressOfSearch, go } from "../frame/address.js";
import { identityOf } from "../server/api.js";
import { button } from "../frame/dom.js";
import { live, waitingTerminals } from "../server/live.js";
import { LiveSearch } from "./live_list.js";
import { recall, remember } from "../frame/tab_storage.js";

/** @import { Row, Session } from "../types.js" */

const SEARCH_KEY = "inbox search";

export const inboxSearch = new LiveSearch();
inboxSearch.search(recall(SEARCH_KEY) ?? "");
inboxSearch.addEventListener("change", () => remember(SEARCH_KEY, inboxSearch.typed));

export const inboxAddress = () => addressOfSearch("#/", inboxSearch.typed);

const GROUPS = ["waiting", "failed", "finished"];

/** @param {Row | Session} wait */
const groupOf = (wait) => ("ref" in wait ? "waiting" : wait.group);

/** @param {(Row | Session)[]} waits */
export function countByGroup(waits) {
  const counts = { waiting: 0, failed: 0, finished: 0 };
  for (const wait of waits) counts[groupOf(wait)]++;
  return counts;
}

/** By group, and in each the longest wait first. @param {Row | Session} a @param {Row | Session} b */
const compare = (a, b) =>
  GROUPS.indexOf(groupOf(a)) - GROUPS.indexOf(groupOf(b)) || a.createdAt - b.createdAt;

export const inboxInOrder = () =>
  [...live.pending.values(), ...waitingTerminals()]
    .filter((wait) => inboxSearch.finds(wait))
    .sort(compare);

/**
 * It goes on from the item, and then round, so one that was skipped comes last. After an answer,
 * what blocks an agent comes before any turn.
 * @param {Row} item
 */
function nextAfter(item) {
  const rows = inboxInOrder().flatMap((wait) => ("ref" in wait ? [] : wait));
  const own = rows.findIndex((row) => identityOf(row) === identityOf(item));
  const isNext = (/** @type {Row} */ row) => row.group === rows[0].group && compare(row, item) >= 0;
  const later = own < 0 ? rows.find(isNext) : rows.at(own + 1);
  return later ?? (own === 0 ? undefined : rows.at(0));
}

/** @param {Row} item */
export const openNextItem = (item) => go(nextAfter(item)?.address ?? inboxAddress());

/** @param {Row} item that has ended */
export const onwardButton = (item) =>
  button(nextAfter(item) ? "Next item" : "Back to the inbox", () => openNextItem(item));
