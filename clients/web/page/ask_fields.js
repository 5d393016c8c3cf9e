// Draws the form of clients/view/ask_form.h. The server turns what is picked into an answer.
import { el } from "./dom.js";
import { labelled } from "./form_fields.js";

/** @import { AskPart, Pick } from "./types.js" */

/**
 * @param {AskPart} part
 * @param {number} index
 * @param {Pick | undefined} start what it starts with, if not the preset
 */
export function partFields(part, index, start) {
  const inputs = part.choices.map((choice, place) =>
    el("input", {
      type: part.multiple ? "checkbox" : "radio",
      name: `part-${index}`,
      checked: start ? start.chosen.includes(place) : choice.preset,
    }),
  );
  const words = el("textarea", {
    rows: 1,
    value: start?.text ?? "",
    hidden: !part.freeText && !start?.text,
    ariaLabel: "Your own answer",
    placeholder: inputs.length ? "Or answer in your own words" : "Your answer",
  });
  if (!part.multiple) {
    // A choice is sent in place of the words, which stay for a change of mind.
    words.oninput = words.onclick = () => {
      if (words.value.trim()) inputs.forEach((input) => (input.checked = false));
    };
  }
  const element = el(
    "fieldset",
    "choices part",
    part.header && el("span", "part-header", part.header),
    part.text && el("p", "part-text", part.text),
    part.multiple && el("p", "quiet", "Pick any number."),
    ...part.choices.map((choice, place) => labelled(inputs[place], choice)),
    words,
  );
  /** @returns {Pick} */
  const pick = () => ({
    chosen: inputs.flatMap((input, place) => (input.checked ? [place] : [])),
    text: words.value,
  });
  return {
    element,
    words,
    pick,
    isMultiple: part.multiple,
    isFilled: () => pick().chosen.length > 0 || words.value.trim() !== "",
    /** Gives whether a choice has this key. @param {string} key */
    press(key) {
      const input = inputs[part.choices.findIndex((choice) => choice.key === key)];
      input?.click();
      return Boolean(input);
    },
  };
}
