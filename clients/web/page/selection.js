// Which lines of the plan the browser's text selection is in.
import { linesOf, spanning } from "./unit.js";

/** @import { LineRange } from "./types.js" */

const QUOTE_MAX = 400;

/** A long phrase is named by its two ends. @param {string} words */
function shortened(words) {
  const letters = [...words.trim().replace(/\s+/g, " ")];
  if (letters.length > QUOTE_MAX)
    letters.splice(QUOTE_MAX / 4, letters.length - QUOTE_MAX / 2, " … ");
  return letters.join("");
}

/** @param {Node} node @returns {LineRange | undefined} */
function linesAt({ parentElement }) {
  const holder = parentElement?.closest(".card, .unit");
  return holder instanceof HTMLElement && !holder.matches(".card") ? linesOf(holder) : undefined;
}

/** It has no `lines` if it is only of removed text. @param {HTMLElement} content */
export function selectionIn(content) {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  if (!range.intersectsNode(content)) return undefined;
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  if (content.contains(range.startContainer)) walker.currentNode = range.startContainer;
  /** @type {LineRange | undefined} */
  let lines;
  for (let node = /** @type {Node | null} */ (walker.currentNode); node; node = walker.nextNode()) {
    if (range.comparePoint(node, 0) > 0) break;
    if (!(node instanceof Text) || !range.intersectsNode(node)) continue;
    // A triple click ends at the very start of the next block.
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    const here = from < to ? linesAt(node) : undefined;
    if (here) lines = spanning(lines ?? here, here);
  }
  if (!lines && !range.startContainer.parentElement?.closest(".line.del")) return undefined;
  return { lines, quote: shortened(selection.toString()), box: range.getBoundingClientRect() };
}
