// What an approval grants.
import { el } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Offer } from "./types.js" */

/** @param {HTMLInputElement} input @param {string} name @param {string} note @param {Child} [badge] */
const choice = (input, name, note, badge) =>
  el(
    "label",
    "choice",
    input,
    el("span", "", el("span", "choice-name", name, badge), el("span", "quiet", note)),
  );

/** @param {Offer} offer */
export function approvalChoices({ actions, recommended, canDefer }) {
  const names = actions.map(({ name }) => name);
  let action =
    [recommended, "interactive"].find((name) => name && names.includes(name)) ?? names[0];
  const autoApprove = el("input", { type: "checkbox" });
  const defer = el("input", { type: "checkbox", checked: canDefer });

  /** @param {string} name */
  function select(name) {
    action = name;
    autoApprove.disabled = defer.disabled = name === "exit_only";
  }

  const radios = actions.map(({ name, note }) => {
    const radio = el("input", {
      type: "radio",
      name: "action",
      value: name,
      checked: name === action,
    });
    radio.onchange = () => select(name);
    const badge = name === recommended && el("span", "badge tone-accent", "recommended");
    return choice(radio, name.replace("_", " "), note, badge);
  });
  select(action);

  const element = el(
    "fieldset",
    "choices",
    el("legend", "", "If you approve"),
    ...radios,
    el("hr"),
    choice(autoApprove, "Auto-approve edits", "Later edits need no confirmation."),
    canDefer &&
      choice(defer, "Defer implementation", "Start a fresh turn, on the session's own model."),
  );
  const response = () => ({
    approved: true,
    selectedAction: action,
    autoApproveEdits: (autoApprove.checked && !autoApprove.disabled) || undefined,
    // Never left out where it is offered: Copilot then defers.
    deferImplementation: canDefer && !defer.disabled ? defer.checked : undefined,
  });
  return { element, response };
}
