// What stands above an item of any kind.
import { age } from "./age.js";
import { el } from "./dom.js";
import { originOf } from "./rows.js";

/** @import { Item } from "./types.js" */

/** @param {Item} item */
export function itemFacts(item) {
  return el(
    "span",
    { className: "facts", title: item.cwd },
    ...originOf(item),
    item.model && el("span", "", item.model),
    item.viaAgentSocket && el("span", "", "by the agent socket"),
    el("span", "", age(item.createdAt)),
  );
}

/** One line, which opens to the whole prompt. @param {{prompt: string}} record */
export const promptLine = ({ prompt }) =>
  prompt &&
  el("details", "asked-for", el("summary", "", el("span", "quiet", "Your prompt: "), prompt));
