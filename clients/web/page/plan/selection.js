// Which lines the browser's text selection is in.
import { rangeOver } from "./passage.js";

const QUOTE_MAX = 400;

/** A long phrase is named by its two ends. @param {string} words */
function shortened(words) {
  const letters = [...words.replace(/[\s␣]+/g, " ").trim()];
  if (letters.length > QUOTE_MAX)
    letters.splice(QUOTE_MAX / 4, letters.length - QUOTE_MAX / 2, " … ");
  return letters.join("");
}

/** The text nodes that a range touches, each with its part of the range. @param {HTMLElement} content @param {Range} range */
function piecesIn(content, range) {
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  if (content.contains(range.startContainer)) walker.currentNode = range.startContainer;
  const pieces = [];
  for (let node = /** @type {Node | null} */ (walker.currentNode); node; node = walker.nextNode()) {
    if (range.comparePoint(node, 0) > 0) break;
    if (!(node instanceof Text) || !node.parentElement || !range.intersectsNode(node)) continue;
    // A triple click ends at the very start of the next block.
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    if (from < to) pieces.push({ element: node.parentElement, text: node.data.slice(from, to) });
  }
  return pieces;
}

/** The words in the lines that `selector` matches, without the page's own.
 * @param {ReturnType<typeof piecesIn>} pieces @param {string} selector */
function wordsIn(pieces, selector) {
  /** @type {HTMLElement[]} */
  const holders = [];
  let [words, gap] = ["", ""];
  /** @type {Element | null} */
  let lastCell = null;
  for (const { element, text } of pieces) {
    if (element.matches(".fold") && words) gap = " … ";
    const holder = element.closest(selector);
    if (!(holder instanceof HTMLElement)) continue;
    const cell = element.closest("td, th") ?? holder;
    const isApart = cell !== lastCell || element.closest("br + *");
    words += (gap || (isApart ? " " : "")) + (element.dataset.written ?? text);
    [lastCell, gap] = [cell, ""];
    holders.push(holder);
  }
  return { holders, words };
}

/** It has no `lines` if it is only of a plan's removed text. @param {HTMLElement} content */
export function selectionIn(content) {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  if (!range.intersectsNode(content)) return undefined;
  const pieces = piecesIn(content, range);
  const own = wordsIn(pieces, ".passage");
  const { holders, words } = own.holders.length ? own : wordsIn(pieces, ".line.del");
  if (!holders.length) return undefined;
  const lines = own.holders.length ? rangeOver(holders) : undefined;
  return { lines, quote: shortened(words), box: range.getBoundingClientRect() };
}
