// Draws the form of clients/view/form.h, which alone says what may be picked and what that sends.
import { el } from "./dom.js";

/** @import { FormKeys } from "./answer_button.js" */
/** @import { Child } from "./dom.js" */
/** @import { Form, FormField } from "./types.js" */

/** @param {HTMLInputElement} input @param {Omit<FormField, "name">} field @param {Child} [badge] */
export const labelled = (input, { label, note, key }, badge) =>
  el(
    "label",
    "choice",
    input,
    el("span", "", el("span", "choice-name", label, badge), el("span", "quiet", note)),
    el("kbd", { ariaHidden: "true" }, key),
  );

/** @param {Form} form @param {(choice: string | undefined) => void} onChange with the draft's `choice` */
export function formFields(form, onChange) {
  const choices = form.choices.map((choice) => ({
    ...choice,
    input: el("input", {
      type: "radio",
      name: "action",
      value: choice.name,
      checked: choice.preset,
    }),
  }));
  const toggles = form.toggles.map((toggle) => ({
    ...toggle,
    input: el("input", { type: "checkbox", checked: toggle.preset }),
  }));
  const chosen = () => choices.find(({ input }) => input.checked);

  function enableToggles() {
    for (const { name, input } of toggles) input.disabled = !chosen()?.toggles.includes(name);
  }

  const recommended = () => el("span", "badge tone-accent", "recommended");
  const element = el(
    "fieldset",
    "choices",
    el("legend", "", "If you approve"),
    ...choices.map((choice) => labelled(choice.input, choice, choice.recommended && recommended())),
    toggles.length > 0 && el("hr"),
    ...toggles.map((toggle) => labelled(toggle.input, toggle)),
  );
  const fields = [...choices, ...toggles];
  function update() {
    const names = fields.filter(({ input }) => input.checked).map(({ name }) => name);
    onChange(
      fields.every(({ input, preset }) => input.checked === preset) ? undefined : names.join(","),
    );
  }
  element.onchange = update;

  return {
    element,
    /** @param {string | undefined} choice */
    show(choice) {
      const names = choice?.split(",");
      for (const { input, name, preset } of fields) input.checked = names?.includes(name) ?? preset;
      enableToggles();
    },
    unusualAction: () => (chosen()?.preset ? undefined : chosen()?.label),
    /** What an approval sends, once a choice is picked. */
    approval() {
      const choice = chosen();
      const isOn = (/** @type {string} */ name) =>
        toggles.some((toggle) => toggle.name === name && toggle.input.checked);
      return choice?.answers[choice.toggles.filter(isOn).join(",")];
    },
    /** @returns {FormKeys} */
    startKeys() {
      const before = fields.map(({ input }) => input.checked);
      return {
        press(key) {
          const field = fields.find((field) => field.key === key);
          field?.input.click();
          return Boolean(field);
        },
        undo() {
          fields.forEach(({ input }, index) => (input.checked = before[index]));
          update();
        },
      };
    },
  };
}
