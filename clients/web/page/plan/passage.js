// A passage is an element that stands for lines of a plan or of a file, and can be commented on.
import { el } from "../frame/dom.js";

/** @import { LineRange } from "../types.js" */

/** The browser lays out only the chunks that are in sight, which keeps a long plan quick. */
export const PASSAGES_IN_CHUNK = 100;

/** @template {HTMLElement} T @param {T} element @param {number} start @returns {T} */
export function asPassage(element, start, end = start) {
  element.classList.add("passage");
  element.dataset.start = String(start);
  element.dataset.end = String(end);
  return element;
}

/** The stylesheet draws the number, so that it is never part of a selection. @param {number} number */
export function gutter(number, look = "gutter") {
  const element = el("span", look);
  if (number) element.dataset.number = String(number);
  return element;
}

/** They are NaN for a side that the passage is not on.
 * @param {HTMLElement} element @param {LineRange["side"]} [side] @returns {LineRange} */
export function linesOf({ dataset: { start, end, old, path } }, side) {
  if (side === "old") return { startLine: Number(old), endLine: Number(old), path, side };
  return { startLine: Number(start), endLine: Number(end), path };
}

/** @param {LineRange} a @param {LineRange} b @returns {LineRange} */
const spanning = (a, b) => ({
  ...a,
  startLine: Math.min(a.startLine, b.startLine),
  endLine: Math.max(a.endLine, b.endLine),
});

/** @param {HTMLElement} line of a file's diff */
const isAdded = ({ dataset }) => !dataset.old;
/** @param {HTMLElement} line */
const isRemoved = ({ dataset }) => !dataset.start;

/**
 * The lines that a run of passages stands for. They are in the first one's file, and are old ones if
 * the run has removed lines and no added ones.
 * @param {HTMLElement[]} passages
 */
export function rangeOver(passages) {
  const own = passages.filter(({ dataset }) => dataset.path === passages[0].dataset.path);
  // A run down the left of two columns passes the added lines by.
  const ends = [own[0], own[own.length - 1]];
  const run = own[0].closest(".split") && ends.some(isRemoved) ? ends : own;
  const isOld = run.some(isRemoved) && !run.some(isAdded);
  return own
    .map((passage) => linesOf(passage, isOld ? "old" : undefined))
    .filter(({ startLine }) => startLine)
    .reduce(spanning);
}

/** @param {LineRange} range @param {HTMLElement} passage */
export function covers(range, passage) {
  if (range.path !== passage.dataset.path) return false;
  const { startLine, endLine } = linesOf(passage, range.side);
  return range.startLine <= endLine && startLine <= range.endLine;
}

/** @param {HTMLElement} root */
export const passagesIn = (root) =>
  /** @type {HTMLElement[]} */ ([...root.getElementsByClassName("passage")]);

/** @param {LineRange} range */
export const nameOfLines = ({ startLine, endLine, side }) =>
  (side === "old" ? "old " : "") +
  (startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`);
