import { identityOf } from "./api.js";
import { emptyState, counted, el, fill } from "./dom.js";
import { live, longestWaitFirst, onLive } from "./live.js";
import { listKeys, planRow, searchField } from "./rows.js";

/** @import { Row, View } from "./types.js" */

const howToConnect = () =>
  emptyState(
    "No plan is waiting",
    el("p", "", "Plans appear here the moment that an agent asks. To connect your agents, run:"),
    el("pre", "", "planlatch setup"),
    el("p", "", "Or send a plan from any script:"),
    el("pre", "", "planlatch request < plan.md"),
  );

/** @param {Row} plan @param {string[]} words */
function matches({ title, project, agent, host }, words) {
  const text = `${title} ${project} ${agent} ${host}`.toLowerCase();
  return words.every((word) => text.includes(word));
}

/** @param {AbortSignal} signal @returns {View} */
export function inboxView(signal) {
  const search = searchField("Filter by title, project, agent or host", () => draw());
  const list = el("div", "rows");
  const count = el("span", "quiet");
  const empty = el("div");
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  let frame = 0;

  function draw() {
    frame = 0;
    const words = search.value.toLowerCase().split(/\s+/);
    const plans = longestWaitFirst().filter((plan) => matches(plan, words));
    const wanted = new Set(plans.map(identityOf));
    const pending = new Set([...live.pending.values()].map(identityOf));
    // Nothing moves under the pointer: an ended plan keeps its place until the pointer leaves.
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
    for (const plan of plans.toReversed()) {
      let row = rows.get(identityOf(plan));
      if (!row) {
        rows.set(identityOf(plan), (row = planRow(plan, plan.address, false)));
        if (isHeld) arrivals.unshift(row);
        else list.insertBefore(row, below);
      }
      below = row;
    }
    list.append(...arrivals);
    count.textContent = plans.length ? `${counted(plans.length, "plan")}, longest wait first` : "";
    search.hidden = live.pending.size === 0 && !search.value;
    const isEmpty = rows.size === 0 && live.connection === "online";
    fill(empty, [isEmpty && (search.value ? emptyState("No plan matches") : howToConnect())]);
  }

  const drawSoon = () => (frame ||= requestAnimationFrame(draw));
  onLive((event) => event.type !== "draft" && drawSoon(), signal);
  list.onmouseleave = drawSoon;
  list.addEventListener("focusout", drawSoon);
  draw();
  const heading = el("div", "list-heading", el("h1", "", "Inbox"), count, search);
  return { element: el("div", "list", heading, list, empty), keys: listKeys(list, search) };
}
