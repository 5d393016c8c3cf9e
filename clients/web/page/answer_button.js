// A button that only a deliberate press sets off.
import { el } from "./dom.js";

// Longer than a double click.
const SETTLE_MS = 600;

/** @param {string} cause of a reply that did not come */
export const inDoubt = (cause) =>
  `Your answer was not confirmed: ${cause}. The page will say whether it arrived, once it can.`;

/**
 * Takes the keys between a shortcut and Enter. `press` gives whether the key is one of the form's.
 * @typedef {{press: (key: string) => boolean, undo: () => void}} FormKeys
 */

/**
 * @param {string} look
 * @param {() => void} act
 * @param {() => FormKeys} [startKeys]
 */
export function answerButton(look, act, startKeys) {
  const element = el("button", { type: "button", className: look });
  let isAllowed = false;
  let isSettled = false;
  let cameByShortcut = false;
  /** @type {FormKeys | undefined} */
  let formKeys;
  let timer = 0;
  const update = () => (element.ariaDisabled = String(!isAllowed || !isSettled));

  element.onclick = ({ detail: clicks }) => {
    if (isAllowed && isSettled && clicks <= 1) act();
  };
  element.onkeydown = (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat;
    if (cameByShortcut && isPlain && formKeys?.press(event.key)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    // Prose typed outside a field may hold the shortcut and then a space.
    const isStray = cameByShortcut && !["Enter", "Tab", "Shift"].includes(event.key);
    if (isStray || event.repeat) event.preventDefault();
    if (!isStray || event.repeat) return;
    formKeys?.undo();
    element.blur();
  };
  element.onblur = () => (cameByShortcut = false);

  return {
    element,
    /** @param {string} label @param {boolean} allowed */
    set(label, allowed) {
      if (element.textContent !== label) element.textContent = label;
      isAllowed = allowed;
      update();
    },
    /** Ignores presses for a moment, because what it answers has only just appeared. */
    settle() {
      isSettled = false;
      update();
      clearTimeout(timer);
      timer = setTimeout(() => {
        isSettled = true;
        update();
      }, SETTLE_MS);
    },
    focusByShortcut() {
      element.focus();
      formKeys = startKeys?.();
      cameByShortcut = document.activeElement === element;
    },
  };
}
