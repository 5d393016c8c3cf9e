import { go } from "./address.js";
import { identityOf } from "./api.js";
import { emptyState, counted, el, fill } from "./dom.js";
import { drawWhenLive, live } from "./live.js";
import { longestWaitFirst, setInboxFilter } from "./queue.js";
import { RowList } from "./row_list.js";
import { itemRow, listKeys, terminalRow, withParents } from "./rows.js";
import { searchBox } from "./search_box.js";
import { isAmidProse, pressOnArrival } from "./shortcuts.js";

/** @import { Row, Session, View } from "./types.js" */

const howToConnect = () =>
  emptyState(
    "Nothing is waiting",
    el("p", "", "Plans, questions and permission prompts come here. To connect your agents, run:"),
    el("pre", "", "planlatch setup"),
    el("p", "", "Or send a plan from any script:"),
    el("pre", "", "planlatch request < plan.md"),
  );

/** @param {Row | Session} wait */
const keyOf = (wait) => ("ref" in wait ? `${wait.ref} ${wait.createdAt}` : identityOf(wait));

/** @param {Row | Session} wait */
const rowOf = (wait) => ("ref" in wait ? terminalRow(wait) : itemRow(wait, wait.address, false));

/** Opens the question or permission prompt that has the focus, and presses the key there. @param {string} key */
function openWith(key) {
  const address = document.activeElement?.closest("a.row:not(.ended)")?.getAttribute("href");
  if (!address?.startsWith("#/item/") || isAmidProse()) return;
  pressOnArrival(address, key);
  go(address);
}

/** @param {AbortSignal} signal @returns {View} */
export function inboxView(signal) {
  const search = searchBox("Filter by words, or project:NAME", "#/", () => draw(false));
  const rows = new RowList(keyOf, rowOf, signal);
  const count = el("span", "quiet");
  const empty = el("div");

  function draw(isCareful = true) {
    setInboxFilter(search.value);
    const waits = longestWaitFirst();
    rows.update(withParents(waits), isCareful);
    count.textContent = waits.length ? `${counted(waits.length, "item")}, longest wait first` : "";
    search.hidden = !waits.length && !search.value;
    const isEmpty = !waits.length && live.connection === "online";
    fill(empty, [isEmpty && (search.value ? emptyState("Nothing matches") : howToConnect())]);
  }

  drawWhenLive(draw, signal);
  draw();
  const heading = el("div", "list-heading", el("h1", "", "Inbox"), count, search);
  return {
    element: el("div", "list", heading, rows.element, empty),
    keys: { ...listKeys(rows.element, search), a: () => openWith("a"), r: () => openWith("r") },
    place: () => rows.place(),
    goTo: (place) => rows.goTo(place),
  };
}
