// What stands above the answer panel of a turn: its error, and the agent's whole last message.
import { el } from "../frame/dom.js";
import { colourCode } from "../plan/colours.js";
import { sourceLines } from "../plan/lines.js";
import { renderedPlan } from "../plan/rendered.js";

/** @import { Review } from "../item/review.js" */
/** @import { Body, Item, PlanText } from "../types.js" */

/** @param {Item} item @param {PlanText} text */
export function turnText({ error, title }, { blocks, source }) {
  const message = blocks?.length ? renderedPlan(blocks) : source.trim() && sourceLines(source);
  return el(
    "div",
    "turn-text",
    error && error !== title && el("pre", "panel turn-error", error),
    message && el("div", "text-panel", message),
  );
}

/** @param {Review} review @returns {Body} */
export function turnBody({ item, text, signal }) {
  const element = turnText(item, text);
  colourCode(element, signal);
  element.hidden = !element.firstChild;
  return { element };
}
