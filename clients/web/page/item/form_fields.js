// The parts of an answer form, of any kind of item: choices, and a field for the person's own words.
import { el } from "../frame/dom.js";
import { setText } from "./text_field.js";

/** @import { Choice, Part } from "../types.js" */

/** @param {HTMLInputElement} input @param {Choice} choice */
const labelled = (input, { label, note, key, recommended }) =>
  el(
    "label",
    "choice",
    input,
    el(
      "span",
      "",
      el(
        "span",
        "choice-name",
        label,
        recommended && el("span", "badge tone-accent", "recommended"),
      ),
      el("span", "quiet", note),
    ),
    el("kbd", { ariaHidden: "true" }, key),
  );

/** @param {Part} part @param {string} group a name for its inputs that no other part on the page has */
export function partFields(part, group) {
  const type = part.multiple ? "checkbox" : "radio";
  const choices = part.choices.map((choice) => ({
    ...choice,
    input: el("input", { type, name: group }),
  }));
  const words = el("textarea", {
    rows: 1,
    ariaLabel: "Your own answer",
    placeholder: choices.length ? "Or answer in your own words" : "Your answer",
  });
  const element = el(
    "fieldset",
    "choices part",
    part.legend && el("legend", "", part.legend),
    part.header && el("span", "part-header", part.header),
    part.text && el("p", "part-text", part.text),
    part.text && part.multiple && el("p", "quiet", "Pick any number."),
    ...choices.map((choice) => labelled(choice.input, choice)),
    (part.freeText || Boolean(part.words)) && words,
  );
  return { ...part, element, choices, words };
}

/**
 * What is picked is a draft's `choice`: the names of the choices, joined by commas. It is absent
 * for the preset.
 * @param {Part[]} form @param {(choice: string | undefined, texts: Record<string, string>) => void} onChange
 */
export function formFields(form, onChange) {
  const parts = form.map((part, index) => partFields(part, `part-${index}`));
  const choices = parts.flatMap((part) => part.choices);
  const picked = () => choices.filter(({ input }) => input.checked);
  const pickedNames = () =>
    choices.every(({ input, preset }) => input.checked === preset)
      ? undefined
      : picked()
          .map(({ name }) => name)
          .join();
  const ownWords = () =>
    Object.fromEntries(
      parts.flatMap(({ freeText, words }, index) => (freeText ? [[index, words.value]] : [])),
    );
  const element = el("div", "parts", ...parts.map((part) => part.element));
  const announce = () => element.dispatchEvent(new Event("input", { bubbles: true }));

  element.oninput = ({ target }) => {
    // In a part that takes one answer, words replace the choice. A later choice is sent in their place.
    const written = parts.find(({ words }) => words === target && words.value.trim());
    if (written && !written.multiple)
      for (const { input } of written.choices) input.checked = false;
    onChange(pickedNames(), ownWords());
  };
  for (const { words } of parts)
    words.onclick = () => words.dispatchEvent(new Event("input", { bubbles: true }));

  return {
    element,
    parts,
    /** @param {string | undefined} choice @param {Record<string, string>} texts @param {boolean} isOpen */
    show(choice, texts, isOpen) {
      const names = choice?.split(",");
      for (const { input, name, preset } of choices)
        input.checked = names?.includes(name) ?? preset;
      parts.forEach(({ element, words, choices, areToggles }, index) => {
        for (const { input, name } of areToggles ? choices : [])
          input.disabled = !picked().some(({ allows }) => allows?.includes(name));
        setText(words, texts[index] ?? "");
        element.hidden = !isOpen && !words.value && document.activeElement !== words;
      });
    },
    /** What a yes would send of the form, as it is on the screen. */
    picks: () => ({ choice: pickedNames(), texts: ownWords() }),
    afterYes: () => picked()[0]?.afterYes ?? "",
    firstEmpty: () =>
      parts.find(
        ({ areToggles, choices, words }) =>
          !areToggles && !choices.some(({ input }) => input.checked) && !words.value.trim(),
      ),
    /** Gives the function that puts back what is picked now. */
    undoer() {
      const before = picked();
      return () => {
        for (const choice of choices) choice.input.checked = before.includes(choice);
        announce();
      };
    },
  };
}
