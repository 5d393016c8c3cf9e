// What stands above the answer panel of a question or a permission prompt.
import { el, fill } from "../frame/dom.js";
import { partFields } from "./form_fields.js";

/** @import { Review } from "./review.js" */
/** @import { Body, Item, Part } from "../types.js" */

/** @type {Record<string, string>} */
const LOOKS = { "+": "added", "-": "removed", "@": "quiet", file: "file" };
/** Each costs an element. */
const DOTTED_SPACES_MAX = 20_000;

/** @param {NonNullable<Item["detail"]>} detail */
export function detailLines(detail) {
  // A command's spaces get a dot, since one where the line wraps would not show.
  let dotsLeft = detail.some(({ mark }) => mark) ? 0 : DOTTED_SPACES_MAX;
  const dotted = (/** @type {string} */ text) =>
    text
      .split(/( )/)
      .map((piece) => (piece === " " && dotsLeft-- > 0 ? el("span", "space", piece) : piece));
  const lines = el("pre", "detail");
  fill(
    lines,
    detail.map(({ text, mark }) => {
      const line = el("div", LOOKS[mark] ?? "");
      fill(line, text && dotsLeft > 0 ? dotted(text) : [text || " "]);
      return line;
    }),
  );
  return lines;
}

/** @param {Review} review @returns {Body} */
export function detailBody(review) {
  const element = el("section", "panel");
  // A preview lasts only while the daemon runs and the item waits.
  review.watchFor(
    () => review.textChanges,
    () => fill(element, [el("h2", "", review.item.tool), detailLines(review.item.detail ?? [])]),
  );
  return { element, isEndOutOfSight: () => element.getBoundingClientRect().bottom > innerHeight };
}

/** A question's parts are in its form while it waits, and here afterwards.
 * @param {Review} review @returns {Body} */
export function givenAnswersBody(review) {
  const element = el("section", "panel parts");
  /** @param {Part} part @param {number} index */
  function given(part, index) {
    const { element, choices, words } = partFields({ ...part, freeText: false }, `given-${index}`);
    for (const { input, chosen } of choices) input.checked = chosen;
    Object.assign(words, { value: part.words ?? "", ariaLabel: "The answer that was given" });
    return Object.assign(element, { disabled: true });
  }
  review.watchFor(
    () => [review.isOpen, review.item.state],
    () => {
      element.hidden = review.isOpen;
      fill(element, review.isOpen ? [] : review.item.form.parts.map(given));
    },
  );
  return { element };
}
