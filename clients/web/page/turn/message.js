// What stands above the answer panel of a turn: its error, and the agent's whole last message.
import { el } from "../frame/dom.js";
import { sourceLines } from "../plan/lines.js";
import { renderedPlan } from "../plan/rendered.js";

/** @import { Item, PlanText } from "../types.js" */

/** @param {PlanText} text */
export const documentOf = ({ blocks, source }) =>
  blocks?.length ? renderedPlan(blocks) : sourceLines(source);

/** @param {Item} item @param {PlanText} text */
export function turnText({ error, title }, text) {
  const message = text.source.trim() && documentOf(text);
  return el(
    "div",
    "turn-text",
    error && error !== title && el("pre", "panel turn-error", error),
    message && el("div", "text-panel", message),
  );
}
