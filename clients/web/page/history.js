import { addressInHistory, partsOf } from "./address.js";
import { call, latestOnly, messageOf } from "./api.js";
import { emptyState, button, el, fill } from "./dom.js";
import { isFreshStart, onLive } from "./live.js";
import { itemRow, listKeys, searchField } from "./rows.js";

/** @import { View } from "./types.js" */

const TYPING_MS = 150;
const INDEXING_MS = 1000;

// Kept for the way back from a plan.
let lastSearch = "";

/** @param {AbortSignal} signal @returns {View} */
export function historyView(signal) {
  let typing = 0;
  let refreshing = 0;
  const inTurn = latestOnly();
  const search = searchField("Search titles, text, prompts and places", () => {
    clearTimeout(typing);
    typing = setTimeout(() => load(), TYPING_MS);
  });
  search.value = lastSearch;
  const list = el("div", "rows");
  const footer = el("div", "list-footer");

  /** @param {string} [cursor] */
  const load = (cursor) => inTurn((isLatest) => loadPage(cursor, isLatest));

  /** Starts again from the first page, unless that would move what is being read. @param {number} delay */
  function refreshIn(delay) {
    refreshing ||= setTimeout(() => {
      refreshing = 0;
      if (!list.matches(":hover, :focus-within") && scrollY === 0) load();
    }, delay);
  }

  /** @param {string | undefined} cursor @param {() => boolean} isLatest */
  async function loadPage(cursor, isLatest) {
    if (signal.aborted) return;
    lastSearch = search.value.trim();
    try {
      const page = await call("items", { state: "all", search: lastSearch || undefined, cursor });
      if (!isLatest()) return;
      if (!cursor) list.replaceChildren();
      list.append(...page.items.map((item) => itemRow(item, addressInHistory(item), true)));
      fill(footer, [
        !list.firstChild && emptyState(lastSearch ? "Nothing matches" : "Nothing has come yet"),
        page.indexing && el("p", "quiet", "The newest items are still being indexed."),
        page.nextCursor && button("Show older items", () => load(page.nextCursor)),
      ]);
      // No event tells that the index has caught up.
      if (page.indexing) refreshIn(INDEXING_MS);
    } catch (error) {
      if (isLatest()) fill(footer, [el("p", "problem", `Not loaded: ${messageOf(error)}.`)]);
    }
  }

  /** @param {string[]} ids */
  function removeRows(ids) {
    const gone = new Set(ids);
    for (const row of [...list.children])
      if (gone.has(partsOf(row.getAttribute("href") ?? "")[1])) row.remove();
  }

  onLive((event) => {
    if (event.type === "deleted") removeRows(event.deleted.requestIds);
    if (isFreshStart(event) || ["plan", "ask", "deleted"].includes(event.type))
      refreshIn(TYPING_MS);
  }, signal);
  load();
  const order = el("span", "quiet", "Newest first");
  const heading = el("div", "list-heading", el("h1", "", "History"), order, search);
  const element = el("div", "list", heading, list, footer);
  return { element, title: "History", keys: listKeys(list, search) };
}
