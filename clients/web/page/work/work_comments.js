// Where the comments on a turn's work stand: under their lines, or else apart, with their quote.
import { el, setLabel } from "../frame/dom.js";
import { sentCard } from "../plan/comment_card.js";
import { placeComments, putUnder } from "../plan/comment_placement.js";
import { call } from "../server/api.js";
import { Loader, RETRY_MS } from "../server/loader.js";

/** @import { Review } from "../item/review.js" */
/** @import { LineComment, LineRange, Work } from "../types.js" */
/** @import { fileSection } from "./file_section.js" */

/**
 * @typedef {object} Files
 * @property {HTMLElement} content
 * @property {HTMLElement} above for comments on files that the diff lacks
 * @property {(path?: string) => ReturnType<typeof fileSection> | undefined} sectionOf
 */

/** Gives a function that shows a card with its file and its quote. @param {AbortSignal} signal */
function quoter(signal) {
  /** A draft has only the raw texts. @type {Map<LineComment, (shown: LineComment) => void>} */
  const waiting = new Map();
  const loader = new Loader(async () => {
    const asked = [...waiting.keys()];
    const found = await call("shownComments", { comments: asked }).catch(() =>
      loader.after(RETRY_MS),
    );
    for (const [at, shown] of found?.comments.entries() ?? []) {
      waiting.get(asked[at])?.(shown);
      waiting.delete(asked[at]);
    }
  }, signal);

  /** @param {LineComment} comment @param {HTMLElement} card @param {string} [why] it stands apart */
  return (comment, card, why) => {
    const [name, quote] = [el("span", "file-name", "…"), el("pre", "quote")];
    /** @param {LineComment} shown */
    function show({ shownPath = "", shownQuote = "" }) {
      setLabel(name, shownPath);
      setLabel(quote, shownQuote);
    }
    if (comment.shownPath) show(comment);
    else (waiting.set(comment, show), loader.now());
    return el("div", "card-row quoted", el("p", "quiet", name, why && ` · ${why}`), quote, card);
  };
}

/** @param {Work["earlier"][number]} comment */
function earlierCard(comment) {
  if (comment.changed === undefined) return sentCard(comment, "your last reply");
  return comment.changed
    ? sentCard(comment, "your last reply · lines changed", "good")
    : sentCard(comment, "your last reply · lines not changed", "warning");
}

/**
 * Gives the function that starts a comment.
 * @param {Files} files @param {Work} work @param {Review} review
 * @param {WeakSet<LineComment>} seen @param {AbortSignal} signal
 */
export function placeWorkComments({ content, above, sectionOf }, work, review, seen, signal) {
  const withQuote = quoter(signal);
  /** @type {WeakSet<LineComment>} */
  const apart = new WeakSet();
  /** @type {WeakMap<Element, LineComment>} */
  const commentIn = new WeakMap();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const comment = commentIn.get(target);
      if (!comment || !isIntersecting) continue;
      seen.add(comment);
      observer.unobserve(target);
    }
    review.changed();
  });
  signal.addEventListener("abort", () => observer.disconnect());

  /** @param {LineComment} comment */
  function rowOf(comment) {
    const { side, ofTurn, quote, path } = comment;
    const lines = sectionOf(path)?.lines;
    if (side === "old" && work.hasBoth && Boolean(ofTurn) !== work.ofTurn) return undefined;
    return quote === undefined || quote === lines?.quoteOf(comment)
      ? lines?.reach(comment)
      : undefined;
  }

  for (const comment of work.earlier) {
    const { line = 0, path } = comment;
    const section = sectionOf(path);
    const row = line > 0 && section?.lines?.reach({ startLine: line, endLine: line });
    const card = earlierCard(comment);
    section?.open();
    if (!row) (section?.head ?? above).append(withQuote(comment, card));
    else putUnder(row, comment.changed ? withQuote(comment, card, "as it was") : card);
  }

  /** @type {import("../plan/comment_placement.js").Placer} */
  function place(cards) {
    for (const [comment, card] of cards) {
      const [section, row] = [sectionOf(comment.path), rowOf(comment)];
      const why = work.files.some(({ lines }) => lines)
        ? "not in this diff as you saw it"
        : undefined;
      section?.open();
      if (row) putUnder(row, card);
      else (section?.head ?? above).append(withQuote(comment, card, why));
      if (!row) apart.add(comment);
      commentIn.set(card, comment);
      observer.observe(card);
    }
  }

  const start = placeComments(content, review, signal, place, (comment) => !apart.has(comment));
  /** @param {LineRange} range @param {string} [opening] */
  return (range, opening) => {
    const quote = sectionOf(range.path)?.lines?.quoteOf(range);
    start({ ...range, ofTurn: work.ofTurn || undefined, quote }, opening);
  };
}
