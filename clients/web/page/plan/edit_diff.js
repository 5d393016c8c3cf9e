// A text field cannot show hidden characters, so every edit comes with the server's safe diff.
import { call, idOf, messageOf } from "../server/api.js";
import { el, fill } from "../frame/dom.js";
import { diffCounts, diffLines } from "./lines.js";

/** @import { Row } from "../types.js" */

/**
 * Gives whether it is shown. With no `editedPlan`, it shows the edit that was approved.
 * @param {HTMLElement} place @param {Row} plan @param {string} [editedPlan]
 */
export async function showEditDiff(place, plan, editedPlan, isWanted = () => true) {
  try {
    const diff = await call("compare", { ...idOf(plan), editedPlan });
    if (!isWanted()) return false;
    const title = el("strong", "", "Changes to the agent's text");
    fill(place, [el("div", "strip", title, diffCounts(diff)), diffLines(diff)]);
    return true;
  } catch (error) {
    fill(place, [el("p", "strip problem", `The changes cannot be shown: ${messageOf(error)}.`)]);
    return false;
  }
}
