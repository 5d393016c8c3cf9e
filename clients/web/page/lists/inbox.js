import { go } from "../frame/address.js";
import { identityOf } from "../server/api.js";
import { emptyState, counted, el, fill } from "../frame/dom.js";
import { live } from "../server/live.js";
import { inboxSearch, longestWaitFirst, setInboxFilter } from "./queue.js";
import { RowList } from "./row_list.js";
import { itemRow, listKeys, terminalRow, withParents } from "./rows.js";
import { searchBox } from "./search_box.js";
import { pressOnArrival } from "../frame/shortcuts.js";

/** @import { Row, Session, View } from "../types.js" */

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
  if (!address?.startsWith("#/item/")) return;
  pressOnArrival(address, key);
  go(address);
}

/** @param {AbortSignal} signal @returns {Promise<View>} */
export async function inboxView(signal) {
  const search = searchBox("Search for words, or project:NAME", "#/", () => find());
  const find = () => setInboxFilter(search.value);
  const rows = new RowList(keyOf, rowOf, signal);
  const count = el("span", "quiet");
  const empty = el("div", "list-footer");

  function draw(isCareful = true) {
    const waits = longestWaitFirst();
    rows.update(withParents(waits), isCareful);
    count.textContent = waits.length ? `${counted(waits.length, "item")}, longest wait first` : "";
    search.hidden = !waits.length && !search.value;
    const isEmpty = !waits.length && live.connection === "online";
    fill(empty, [inboxSearch.remark(waits.length) ?? (isEmpty && howToConnect())]);
  }

  await find();
  inboxSearch.follow(draw, signal);
  const heading = el("div", "list-heading", el("h1", "", "Inbox"), count, search);
  return {
    element: el("div", "list", heading, rows.element, empty),
    keys: {
      ...listKeys(rows.element, search, find),
      a: () => openWith("a"),
      r: () => openWith("r"),
    },
    place: () => rows.place(),
    goTo: (place) => rows.goTo(place),
  };
}
