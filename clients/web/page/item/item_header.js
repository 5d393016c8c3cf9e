// What stands above an item of any kind.
import { age } from "../frame/age.js";
import { el } from "../frame/dom.js";
import { originOf } from "../lists/rows.js";
import { addressOfSearch } from "../lists/search_box.js";

/** @import { Item } from "../types.js" */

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
          {
            className: "project",
            href: addressOfSearch(
              "#/history",
              `project:${/\s/.test(item.project) ? `"${item.project}"` : item.project}`,
            ),
          },
          item.project,
        ),
      ),
    ...originOf({ ...item, project: "" }),
    item.model && el("span", "", item.model),
    item.viaAgentSocket && el("span", "", "by the agent socket"),
    el("span", "", age(item.createdAt)),
  );
}

/** One line, which opens to the whole prompt. @param {{prompt: string}} record */
export const promptLine = ({ prompt }) =>
  prompt &&
  el("details", "asked-for", el("summary", "", el("span", "quiet", "Your prompt: "), prompt));
