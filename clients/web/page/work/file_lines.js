// The rows of one file's diff, in one column or two, and the quotes of its lines.
import { el, fill } from "../frame/dom.js";
import { diffRow, splitLines } from "../plan/lines.js";
import { PASSAGES_IN_CHUNK, asPassage } from "../plan/passage.js";

/** @import { FileLines, LineRange, WorkFile } from "../types.js" */
/** @import { Drawing } from "./diff_view.js" */

export const ROW_HEIGHT = 22;

/** For each row of a split view, the indexes of its old and its new line; -1 for none. @param {string} marks */
function splitRows(marks) {
  const rows = [];
  for (const { 0: run, index } of marks.matchAll(/-+\+*|\++|./g)) {
    const added = run.includes("+") ? run.length - run.indexOf("+") : 0;
    const removed = run[0] === "-" ? run.length - added : 0;
    if (!added && !removed) rows.push([index]);
    for (let at = 0; at < Math.max(added, removed); at++)
      rows.push([at < removed ? index + at : -1, at < added ? index + removed + at : -1]);
  }
  return rows;
}

/** @param {WorkFile} file @param {FileLines} lines @param {Drawing} drawing */
export function fileLines({ path }, lines, { work, isSplit, part, decorate }) {
  const { marks, olds, news, partners, raw = {}, notes = {} } = lines;
  const texts = splitLines(lines.text);
  const rows = isSplit ? splitRows(marks) : Array.from(marks, (_, index) => [index]);
  /** By a line's index, the row that a card goes under. @type {HTMLElement[]} */
  const drawn = [];

  /** @param {HTMLElement} element @param {number} index */
  function asLine(element, index) {
    if (news[index]) asPassage(element, news[index]);
    element.classList.add("passage");
    Object.assign(element.dataset, { path }, olds[index] && { old: olds[index] });
    return element;
  }

  /** @param {number[]} row @param {import("./decorations.js").Line[]} shown gains its lines */
  function drawRow(row, shown) {
    const [index] = row;
    if (row.length === 1 && !olds[index] && !news[index]) {
      shown.push({ mark: "@" });
      return [
        el("div", marks[index] === "@" ? "line hunk" : "line stray", el("code", "", texts[index])),
      ];
    }
    /** @param {number} at @param {string} mark whose side it is coloured with */
    function half(at, mark = marks[at]) {
      const line = diffRow(marks[at], olds[at], news[at], [texts[at]]);
      const partner = partners[at] === at ? undefined : texts[partners[at]];
      shown.push({ mark, element: line.lastElementChild ?? undefined, partner });
      return line;
    }
    const element = !isSplit
      ? asLine(half(index), index)
      : row.length === 1
        ? asLine(el("div", "pair", half(index, "-"), half(index, "+")), index)
        : el(
            "div",
            "pair",
            ...row.map((at) => (at < 0 ? el("div", "no-line") : asLine(half(at), at))),
          );
    for (const at of row) if (at >= 0) drawn[at] = element;
    const below = row.map((at) => el("div", "line-note", notes[at]));
    if (!row.some((at) => notes[at])) return [element];
    return [element, el("div", row.length > 1 ? "pair" : "", ...below)];
  }

  const parts = Array.from({ length: Math.ceil(rows.length / PASSAGES_IN_CHUNK) }, (_, at) => {
    const own = rows.slice(at * PASSAGES_IN_CHUNK, (at + 1) * PASSAGES_IN_CHUNK);
    const made = part(own.length * ROW_HEIGHT, (element) => {
      /** @type {import("./decorations.js").Line[]} */
      const shown = [];
      fill(
        element,
        own.flatMap((row) => drawRow(row, shown)),
      );
      element.classList.add("rows-of-diff");
      decorate(element, path, shown);
    });
    return { ...made, own };
  });
  const element = el("div", isSplit ? "lines diff split" : "lines diff");
  fill(
    element,
    parts.map((one) => one.element),
  );
  // Room for the longest line number.
  const last = Math.max(olds.findLast(Boolean) ?? 0, news.findLast(Boolean) ?? 0);
  element.style.setProperty("--digits", `${Math.max(String(last).length, 3)}`);

  /** The indexes of a range's lines. There are none unless the diff has both its ends. @param {LineRange} range */
  function indexesOf({ startLine, endLine, side }) {
    const numbers = side === "old" ? olds : news;
    const [from, to] = [numbers.indexOf(startLine), numbers.indexOf(endLine)];
    const indexes = [];
    for (let at = from; from >= 0 && at <= to; at++) if (numbers[at]) indexes.push(at);
    return { indexes, numbers };
  }

  return {
    element,
    drawFirst: parts[0].draw,

    /** As proto/items/quote.h has it. It is made here so that a comment has it in an outage too. @param {LineRange} range */
    quoteOf(range) {
      const { indexes, numbers } = indexesOf(range);
      const gapBefore = (/** @type {number} */ at) =>
        at && numbers[indexes[at]] > numbers[indexes[at - 1]] + 1 ? work.quoteGap : "";
      return indexes.map((index, at) => `${gapBefore(at)}${raw[index] ?? texts[index]}\n`).join("");
    },

    /** Draws a range's lines, and gives the row of its last. @param {LineRange} range @returns {HTMLElement | undefined} */
    reach(range) {
      const { indexes } = indexesOf(range);
      const wanted = new Set(indexes.filter((index) => !drawn[index]));
      for (const { own, draw } of wanted.size ? parts : [])
        if (own.some((row) => row.some((index) => wanted.has(index)))) draw();
      return drawn[indexes[indexes.length - 1]];
    },
  };
}
