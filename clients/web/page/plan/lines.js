// A plan's source, and diffs.
import { sentCard } from "./comment_card.js";
import { button, counted, el } from "../frame/dom.js";
import { PASSAGES_IN_CHUNK, asPassage, gutter } from "./passage.js";

/** @import { Diff, LineComment } from "../types.js" */

const LINES_AT_ONCE = 10_000;
const SHORTEST_FOLD = 4;

/** @param {string} text */
export const splitLines = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);

/**
 * Draws the rows from `from` up to `to`. What is folded, or past the first ten thousand, waits
 * behind a button, which fires "unfold" once it has drawn more.
 * @param {(index: number) => Node[]} drawRow
 * @param {(index: number) => number} lineAt the plan's last line up to a row, or 0
 * @param {number} from
 * @param {number} to
 * @param {(index: number) => boolean} isFolded
 */
function drawRows(drawRow, lineAt, from, to, isFolded = () => false) {
  const rows = new DocumentFragment();
  let chunk = rows.appendChild(el("div", "chunk"));
  for (let index = from, drawn = 0; index < to;) {
    const start = index;
    const isFull = drawn >= LINES_AT_ONCE;
    let end = isFull ? to : start;
    while (end < to && isFolded(end)) end++;
    if (!isFull && end - start < SHORTEST_FOLD) {
      chunk.append(...drawRow(index++));
      if (++drawn % PASSAGES_IN_CHUNK === 0) chunk = rows.appendChild(el("div", "chunk"));
      continue;
    }
    const unfold = () => {
      const { parentElement } = fold;
      fold.replaceWith(drawRows(drawRow, lineAt, start, end, isFull ? isFolded : undefined));
      parentElement?.dispatchEvent(new Event("unfold", { bubbles: true }));
    };
    const label = `Show ${counted(end - start, isFull ? "more line" : "unchanged line")}`;
    const fold = chunk.appendChild(button(label, unfold, "fold"));
    fold.classList.toggle("unchanged", !isFull);
    Object.assign(fold.dataset, { start: lineAt(start - 1) + 1, end: lineAt(end - 1) });
    index = end;
  }
  return rows;
}

/** @param {string} source */
export function sourceLines(source) {
  const lines = splitLines(source);
  const drawRow = (/** @type {number} */ index) => [
    asPassage(el("div", "line", gutter(index + 1), el("code", "", lines[index])), index + 1),
  ];
  return el(
    "div",
    "lines",
    drawRows(drawRow, (index) => index + 1, 0, lines.length),
  );
}

/** @param {string[]} pieces of which every second one has changed */
export const markedWords = (pieces) =>
  pieces.map((piece, at) => (at % 2 ? el("mark", "", piece) : piece));

/** @param {string} mark @param {number} old @param {number} fresh @param {string[]} pieces */
export function diffRow(mark, old, fresh, pieces) {
  const tag = mark === "+" ? "ins" : mark === "-" ? "del" : "code";
  const text = el(tag, "", ...markedWords(pieces));
  return el("div", `line ${tag}`, gutter(old, "old-gutter"), gutter(fresh), text);
}

/** A flag for each line number that a comment is on. @param {LineComment[]} comments @param {string[]} lines */
function coverage(comments, lines) {
  const covered = new Uint8Array(lines.length + 1);
  for (const { startLine, endLine } of comments) covered.fill(1, startLine, endLine + 1);
  return covered;
}

/**
 * @param {Diff} diff
 * @param {{comments?: LineComment[], label?: string, unfolded?: LineComment[]}} [options]
 *   `comments` are on the old text, and the lines of `unfolded` on the new
 */
export function diffLines(diff, { comments = [], label = "", unfolded = [] } = {}) {
  const { marks } = diff;
  const [before, after] = [splitLines(diff.before), splitLines(diff.after)];
  const [olds, news] = [new Uint32Array(marks.length), new Uint32Array(marks.length)];
  for (let index = 0, old = 0, fresh = 0; index < marks.length; index++) {
    if (marks[index] !== "+") olds[index] = ++old;
    if (marks[index] !== "-") news[index] = ++fresh;
  }
  const [oldCommented, newCommented] = [coverage(comments, before), coverage(unfolded, after)];

  /** @param {number} index */
  function drawRow(index) {
    const [old, fresh, mark] = [olds[index], news[index], marks[index]];
    const text = fresh ? after[fresh - 1] : before[old - 1];
    const row = diffRow(mark, old, fresh, diff.words[index] ?? [text]);
    if (fresh) asPassage(row, fresh);
    const under = comments.filter(({ endLine }) => endLine === old);
    return [row, ...under.map((comment) => sentCard(comment, label))];
  }

  const isFolded = (/** @type {number} */ index) =>
    marks[index] === "." && !oldCommented[olds[index]] && !newCommented[news[index]];
  const lineAt = (/** @type {number} */ index) =>
    news.subarray(0, index + 1).findLast(Boolean) ?? 0;
  const notice = diff.notice && el("p", "strip", diff.notice);
  return el("div", "lines diff", notice, drawRows(drawRow, lineAt, 0, marks.length, isFolded));
}

/** @param {{added?: number, removed?: number}} counts */
export const diffCounts = ({ added = 0, removed = 0 }) =>
  el("span", "counts", el("span", "added", `+${added}`), el("span", "removed", `−${removed}`));
