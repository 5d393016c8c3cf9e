import { pinnedAddress } from "./address.js";
import { call, messageOf } from "./api.js";
import { blankSlate, button, el, fill } from "./dom.js";
import { isFreshStart, onLive } from "./live.js";
import { listKeys, planRow, searchField } from "./rows.js";

/** @import { View } from "./types.js" */

const TYPING_MS = 150;

// Kept for the way back from a plan.
let lastSearch = "";

/** @param {AbortSignal} signal @returns {View} */
export function historyView(signal) {
  let timer = 0;
  let latest = 0;
  const loadSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => load(), TYPING_MS);
  };
  const search = searchField("Search the titles and text of all plans", loadSoon);
  search.value = lastSearch;
  const list = el("div", "rows");
  const footer = el("div", "list-footer");

  /** @param {string} [cursor] */
  async function load(cursor) {
    const turn = ++latest;
    lastSearch = search.value.trim();
    try {
      const page = await call("list", { state: "all", search: lastSearch || undefined, cursor });
      if (turn !== latest) return;
      if (!cursor) list.replaceChildren();
      list.append(...page.plans.map((plan) => planRow(plan, pinnedAddress(plan), true)));
      fill(footer, [
        !list.firstChild && blankSlate(lastSearch ? "No plan matches" : "No plans yet"),
        page.indexing && el("p", "quiet", "The newest plans are still being indexed."),
        page.nextCursor && button("Show older plans", () => load(page.nextCursor)),
      ]);
      if (page.indexing && !cursor && !signal.aborted) loadSoon();
    } catch (error) {
      if (turn === latest) fill(footer, [el("p", "problem", `Not loaded: ${messageOf(error)}.`)]);
    }
  }

  onLive((event) => {
    const isInUse = list.matches(":hover, :focus-within") || scrollY > 0;
    if (!isInUse && (isFreshStart(event) || event.type === "plan")) loadSoon();
  }, signal);
  load();
  const order = el("span", "quiet", "Newest first");
  const heading = el("div", "list-heading", el("h1", "", "History"), order, search);
  const element = el("div", "list", heading, list, footer);
  return { element, title: "History", keys: listKeys(list, search) };
}
