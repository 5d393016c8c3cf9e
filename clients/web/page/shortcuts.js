import { byId } from "./dom.js";

/** @import { Keys } from "./types.js" */

const MAY_REPEAT = ["j", "k", "J", "K", "]", "}", "ArrowDown", "ArrowUp"];
const PROSE_PAUSE_MS = 1000;

let proseAt = -Infinity;

/** Whether a character that is no shortcut has just been typed outside a field. */
export const isAmidProse = () => performance.now() - proseAt < PROSE_PAUSE_MS;

/** @type {{address: string, key: string} | undefined} */
let onArrival;

/** @param {string} address @param {string} key to press once that view is on the screen */
export function pressOnArrival(address, key) {
  onArrival = { address, key };
}

/** @param {Keys} [keys] of the view that has just been shown */
export function arriveAt(keys) {
  if (onArrival?.address === location.hash) keys?.[onArrival.key]?.();
  onArrival = undefined;
}

/** @param {() => Keys} currentKeys */
export function listenForShortcuts(currentKeys) {
  const help = /** @type {HTMLDialogElement} */ (byId("help"));
  const showHelp = () => help.showModal();
  byId("show-help").onclick = showHelp;
  byId("close-help").onclick = () => help.close();
  help.onclick = ({ target }) => target === help && help.close();

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (help.open || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (
      target instanceof HTMLElement &&
      target.matches("textarea, select, [type=search], [type=url]")
    ) {
      if (key === "Escape") target.blur();
      return;
    }
    const act = key === "?" ? showHelp : currentKeys()[key];
    if (!act && /^\S$/u.test(key)) proseAt = performance.now();
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || MAY_REPEAT.includes(key)) act();
  });
}
