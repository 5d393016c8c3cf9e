// A passage is an element that stands for lines of the plan, and can be commented on.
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

/** @param {HTMLElement} element @returns {LineRange} */
export const linesOf = ({ dataset }) => ({
  startLine: Number(dataset.start),
  endLine: Number(dataset.end),
});

/** @param {LineRange} a @param {LineRange} b @returns {LineRange} */
export const spanning = (a, b) => ({
  startLine: Math.min(a.startLine, b.startLine),
  endLine: Math.max(a.endLine, b.endLine),
});

/** @param {LineRange} a @param {LineRange} b */
export const overlap = (a, b) => a.startLine <= b.endLine && b.startLine <= a.endLine;

/** @param {HTMLElement} root */
export const passagesIn = (root) =>
  /** @type {HTMLElement[]} */ ([...root.getElementsByClassName("passage")]);

/** @param {LineRange} range */
export const nameOfLines = ({ startLine, endLine }) =>
  startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`;
