import { go } from "../frame/address.js";
import { identityOf } from "../server/api.js";
import { emptyState, counted, el, fill } from "../frame/dom.js";
import { liveList } from "./live_list.js";
import { countByGroup, inboxInOrder, inboxSearch } from "./queue.js";
import { itemRow, terminalRow } from "./rows.js";
import { startButton, whyNoSession } from "./sessions.js";
import { live, onLive } from "../server/live.js";
import { RowSelection } from "../several/row_selection.js";
import { pressOnArrival } from "../frame/shortcuts.js";

/** @import { Row, Session, View } from "../types.js" */

function nothingWaits() {
  const working = [...live.sessions.values()].filter(({ state }) => state === "working").length;
  return emptyState(
    "Nothing is waiting",
    el("p", "", "Plans, questions, permission prompts and the end of each turn come here."),
    ...(live.sessions.size
      ? [
          el(
            "a",
            { href: "#/sessions" },
            `${counted(live.sessions.size, "session")}, ${working} working`,
          ),
        ]
      : whyNoSession()),
  );
}

/** @param {(Row | Session)[]} waits */
function about(waits) {
  const counts = countByGroup(waits);
  if (counts.waiting === waits.length)
    return `${counted(waits.length, "item")}, longest wait first`;
  return Object.entries(counts)
    .flatMap(([group, count]) => (count ? `${count} ${group}` : []))
    .join(", ");
}

/** Opens the item, other than a plan, that has the focus, and presses the key there. @param {string} key */
function openWith(key) {
  const address = document.activeElement?.closest("a.row:not(.ended)")?.getAttribute("href");
  if (!address || !/^#\/(item|turn)\//.test(address)) return;
  pressOnArrival(address, key);
  go(address);
}

/** @param {AbortSignal} signal */
function problemList(signal) {
  const list = el("div", { className: "problems", role: "status" });
  const lines = () => live.problems.map((line) => el("p", "", line));
  fill(list, lines());
  onLive((event) => "problems" in event && fill(list, lines()), signal);
  return list;
}

/** @param {AbortSignal} signal @returns {Promise<View>} */
export async function inboxView(signal) {
  const selection = new RowSelection(signal);
  const view = await liveList(
    {
      title: "Inbox",
      path: "#/",
      actions: [selection.toggle, startButton()],
      about,
      records: () => selection.mark(inboxInOrder()),
      keyOf: (wait) => ("ref" in wait ? `${wait.ref} ${wait.createdAt}` : identityOf(wait)),
      draw: (wait) =>
        selection.offer(
          wait,
          "ref" in wait ? terminalRow(wait) : itemRow(wait, wait.address, false),
        ),
      drawEmpty: nothingWaits,
    },
    inboxSearch,
    signal,
  );
  selection.watch(view.redraw);
  view.element.prepend(problemList(signal));
  view.element.append(selection.bar);
  /** @param {string} key */
  const begin = (key) => () => (selection.isOn ? selection.review() : openWith(key));
  const keys = { ...view.keys, ...selection.keys, a: begin("a"), r: begin("r") };
  return { ...view, title: "", keys };
}
