import { go } from "./address.js";
import { identityOf } from "./api.js";
import { emptyState, counted, el, fill } from "./dom.js";
import { live, onLive, waitingTerminals } from "./live.js";
import { itemRow, listKeys, searchField, terminalRow } from "./rows.js";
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

/** @param {Row | Session} wait @param {string[]} words */
function matches(wait, words) {
  const { title, project, branch, agent, host } = wait;
  const kind = "ref" in wait ? "terminal" : wait.kind;
  const text = `${title} ${kind} ${project} ${branch} ${agent} ${host}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/** @param {Row | Session} wait */
const keyOf = (wait) => ("ref" in wait ? `${wait.ref} ${wait.title}` : identityOf(wait));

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
  const search = searchField("Filter by title, kind, project, branch or host", () => draw());
  const list = el("div", "rows");
  const count = el("span", "quiet");
  const empty = el("div");
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  let frame = 0;

  function draw() {
    frame = 0;
    const words = search.value.toLowerCase().split(/\s+/);
    const all = [...live.pending.values(), ...waitingTerminals()];
    const waits = all
      .filter((wait) => matches(wait, words))
      .sort((a, b) => a.createdAt - b.createdAt);
    const wanted = new Set(waits.map(keyOf));
    const pending = new Set(all.map(keyOf));
    // Nothing moves under the pointer: an ended item keeps its place until the pointer leaves.
    const isHeld = list.matches(":hover") && matchMedia("(hover)").matches;
    for (const [id, row] of rows) {
      const hasEnded = !pending.has(id);
      row.classList.toggle("ended", hasEnded);
      if (wanted.has(id) || (hasEnded && (isHeld || row === document.activeElement))) continue;
      row.remove();
      rows.delete(id);
    }
    /** @type {HTMLElement | null} */
    let below = null;
    const arrivals = [];
    for (const wait of waits.toReversed()) {
      let row = rows.get(keyOf(wait));
      if (!row) {
        rows.set(keyOf(wait), (row = rowOf(wait)));
        if (isHeld) arrivals.unshift(row);
        else list.insertBefore(row, below);
      }
      below = row;
    }
    list.append(...arrivals);
    count.textContent = waits.length ? `${counted(waits.length, "item")}, longest wait first` : "";
    search.hidden = all.length === 0 && !search.value;
    const isEmpty = rows.size === 0 && live.connection === "online";
    fill(empty, [isEmpty && (search.value ? emptyState("Nothing matches") : howToConnect())]);
  }

  const drawSoon = () => (frame ||= requestAnimationFrame(draw));
  onLive((event) => event.type !== "draft" && drawSoon(), signal);
  list.onmouseleave = drawSoon;
  list.addEventListener("focusout", drawSoon);
  draw();
  const heading = el("div", "list-heading", el("h1", "", "Inbox"), count, search);
  const keys = { ...listKeys(list, search), a: () => openWith("a"), r: () => openWith("r") };
  return { element: el("div", "list", heading, list, empty), keys };
}
