import { go } from "../frame/address.js";
import { identityOf } from "../server/api.js";
import { emptyState, counted, el } from "../frame/dom.js";
import { liveList } from "./live_list.js";
import { inboxSearch, longestWaitFirst } from "./queue.js";
import { itemRow, terminalRow } from "./rows.js";
import { pressOnArrival } from "../frame/shortcuts.js";

/** @import { View } from "../types.js" */

const howToConnect = () =>
  emptyState(
    "Nothing is waiting",
    el("p", "", "Plans, questions and permission prompts come here. To connect your agents, run:"),
    el("pre", "", "planlatch setup"),
    el("p", "", "Or send a plan from any script:"),
    el("pre", "", "planlatch request < plan.md"),
  );

/** Opens the question or permission prompt that has the focus, and presses the key there. @param {string} key */
function openWith(key) {
  const address = document.activeElement?.closest("a.row:not(.ended)")?.getAttribute("href");
  if (!address?.startsWith("#/item/")) return;
  pressOnArrival(address, key);
  go(address);
}

/** @param {AbortSignal} signal @returns {Promise<View>} */
export async function inboxView(signal) {
  const view = await liveList(
    {
      title: "Inbox",
      path: "#/",
      about: (count) => `${counted(count, "item")}, longest wait first`,
      records: longestWaitFirst,
      keyOf: (wait) => ("ref" in wait ? `${wait.ref} ${wait.createdAt}` : identityOf(wait)),
      draw: (wait) => ("ref" in wait ? terminalRow(wait) : itemRow(wait, wait.address, false)),
      drawEmpty: howToConnect,
    },
    inboxSearch,
    signal,
  );
  const keys = { ...view.keys, a: () => openWith("a"), r: () => openWith("r") };
  return { ...view, title: "", keys };
}
