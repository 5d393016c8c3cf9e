// What stands above an item of any kind.
import { age } from "./age.js";
import { button, el } from "./dom.js";
import { originOf } from "./rows.js";
import { addressOfSearch } from "./search_box.js";

/** @import { Item } from "./types.js" */

/** @param {Item} item */
export function itemFacts(item) {
  return el(
    "span",
    { className: "facts", title: item.cwd },
    item.project &&
      el(
        "span",
        "",
        el(
          "a",
          { className: "project", href: addressOfSearch("#/history", `project:${item.project}`) },
          item.project,
        ),
      ),
    ...originOf({ ...item, project: "" }),
    item.model && el("span", "", item.model),
    item.viaAgentSocket && el("span", "", "by the agent socket"),
    el("span", "", age(item.createdAt)),
  );
}

/** @param {Item} item */
export const endedAt = (item) =>
  item.endedAt > 0 && el("p", "quiet", "Ended ", age(item.endedAt), ".");

/** What a pending item's agent wants known. @param {Item} item @param {() => void} handBack */
export const agentsNotice = ({ notice, canHandBack }, handBack) =>
  (notice || canHandBack) &&
  el(
    "section",
    "panel notice",
    el("p", "", notice),
    canHandBack && el("div", "buttons", button("Hand it back", handBack)),
  );

/** One line, which opens to the whole prompt. @param {{prompt: string}} record */
export const promptLine = ({ prompt }) =>
  prompt &&
  el("details", "asked-for", el("summary", "", el("span", "quiet", "Your prompt: "), prompt));
