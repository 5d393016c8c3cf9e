// What each key does. The guard decides whether it counts.
import { startGuard } from "./guard.js";
import { addHelp } from "./help.js";
import { scrollToEnd } from "./place.js";

/** @import { Command } from "./guard.js" */
/** @import { Keys } from "../types.js" */

/** @param {string} key @returns {Command["role"]} */
function roleOf(key) {
  if (/^[aArR]$/.test(key)) return "answers";
  if (/^\d$/.test(key)) return "picks";
  return /^([jkJK\]}.,]|ArrowDown|ArrowUp)$/.test(key) ? "moves" : undefined;
}

/** An answer that a key has begun, and that Enter sends. @type {{keys: Keys, cancel: () => void} | undefined} */
let begun;
/** @type {{address: string, key: string} | undefined} */
let onArrival;

/** Until the button loses the focus, only these keys and Enter count. Any other cancels.
 * @param {HTMLElement} button @param {Keys} keys @param {() => void} undo */
export function beginAnswer(button, keys, undo) {
  button.focus();
  if (document.activeElement !== button) return false;
  begun = { keys, cancel: () => (undo(), button.blur()) };
  button.addEventListener("blur", () => (begun = undefined), { once: true });
  return true;
}

export function cancelAnswer() {
  const answer = begun;
  begun = onArrival = undefined;
  answer?.cancel();
}

/** @param {string} address @param {string} key to press once that view is on the screen */
export function pressOnArrival(address, key) {
  onArrival = { address, key };
}

/** @param {Keys} [keys] of the view that has just been shown */
export function arriveAt(keys) {
  const key = onArrival?.address === location.hash ? onArrival.key : "";
  begun = onArrival = undefined;
  keys?.[key]?.();
}

/** @param {() => Keys} currentKeys */
export function listenForShortcuts(currentKeys) {
  const help = addHelp();

  /** @param {KeyboardEvent} event @returns {Command | undefined} */
  function commandFor({ key, repeat }) {
    if (help.open || key === "Shift") return undefined;
    if (!repeat) onArrival = undefined;
    if (begun) {
      if (key === "Enter" || key === "Tab") return undefined;
      if (begun.keys[key]) return { act: begun.keys[key], role: "picks" };
      // A character cancels by turning out to be text.
      return /^\S$/u.test(key) ? undefined : { act: cancelAnswer };
    }
    const act = { "?": () => help.showModal(), End: scrollToEnd, ...currentKeys() }[key];
    return act && { act, role: roleOf(key) };
  }
  startGuard(commandFor, cancelAnswer);
}
