// The one guard against slips. It sees all input before any control or shortcut does.
//
// - A control inside `.guarded` takes no input for a moment after it has appeared, moved or changed
//   its meaning. That meaning is its label, its `data-off`, and the `data-meaning` around it.
// - Text is never a command: keys do nothing amid prose, and none answers straight after a letter.
import { showHint } from "./dom.js";

// Longer than a double click.
const MOMENT_MS = 600;
const PROSE_PAUSE_MS = 1000;
const CONTROLS = ".guarded :is(button, label)";
const FIELDS = "textarea, select, [type=search], [type=url], [type=text]";

/** @type {WeakMap<Element, {box: DOMRect, scroll: number, meaning: string, since: number}>} */
const seen = new WeakMap();
/** What the person's own typing or picking changes is no surprise to them. */
let isOwnChange = false;
let timer = 0;
let [letterAt, proseAt] = [-Infinity, -Infinity];

/** @param {EventTarget | null} target @param {string} selector */
const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {DOMRect} a @param {DOMRect} b */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** A sticky control follows only a part of a scroll. @param {DOMRect} was @param {DOMRect} box @param {number} scrolled */
function hasMoved(was, box, scrolled) {
  const rise = was.top - box.top;
  const isScroll = rise > Math.min(scrolled, 0) - 2 && rise < Math.max(scrolled, 0) + 2;
  return !isScroll || Math.abs(was.left - box.left) >= 2 || !was.width !== !box.width;
}

/** @param {Element} control */
const timeLeft = (control) =>
  (seen.get(control)?.since ?? Infinity) + MOMENT_MS - performance.now();

/**
 * Notes where each control is, and what it means. Scrolling is the person's own doing, unless a
 * press has just caused it. That press may also have uncovered a control.
 * @param {{control: Element | null, box?: DOMRect}} [press]
 */
function look(press) {
  let soonest = Infinity;
  for (const control of document.querySelectorAll(CONTROLS)) {
    const panel = /** @type {HTMLElement} */ (control.closest(".guarded"));
    const [box, scroll] = [control.getBoundingClientRect(), scrollY + panel.scrollTop];
    const isOff = control.hasAttribute("data-off");
    const meaning = [control.textContent, isOff, panel.dataset.meaning, document.hidden].join();
    const was = seen.get(control);
    const isSame =
      was?.meaning === meaning &&
      !hasMoved(was.box, box, press ? 0 : scroll - was.scroll) &&
      !(press?.box && press.control !== control && overlap(press.box, box));
    const since = was && (isSame || isOwnChange) ? was.since : performance.now();
    seen.set(control, { box, scroll, meaning, since });
    const left = timeLeft(control);
    if (left > 0) soonest = Math.min(soonest, left);
    (control.querySelector("input") ?? control).ariaDisabled = String(isOff || left > 0);
  }
  clearTimeout(timer);
  if (soonest < Infinity) timer = setTimeout(() => look(), soonest + 1);
}

/** Whether input would count there now. @param {EventTarget | null} target */
export function takesInput(target) {
  const control = around(target, CONTROLS);
  if (!control) return true;
  look();
  return timeLeft(control) <= 0 && !control.hasAttribute("data-off");
}

function guardPresses() {
  let beganTooSoon = false;
  /** @type {Parameters<typeof look>[0]} */
  let press;
  addEventListener(
    "pointerdown",
    ({ target }) => ((beganTooSoon = !takesInput(target)), endText()),
    true,
  );
  addEventListener(
    "click",
    (event) => {
      const { target, detail: clicks } = event;
      const control = around(target, CONTROLS);
      if (control && (!takesInput(control) || clicks > 1 || (clicks && beganTooSoon))) {
        event.preventDefault();
        return event.stopPropagation();
      }
      look();
      press = { control, box: around(target, "button, a")?.getBoundingClientRect() };
    },
    true,
  );
  addEventListener("click", () => look(press));
  addEventListener("input", ({ bubbles }) => (look(), (isOwnChange = bubbles)), true);
  addEventListener("input", () => (look(), (isOwnChange = false)));
  for (const type of ["scroll", "resize", "visibilitychange"])
    addEventListener(type, () => look(), true);
  new MutationObserver(() => look()).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden", "open", "data-off", "data-meaning"],
  });
}

function endText() {
  letterAt = proseAt = -Infinity;
}

/**
 * What a key would do where it was pressed: begin an answer, pick a choice, move, or anything else.
 * @typedef {{act: () => void, role?: "answers" | "picks" | "moves"}} Command
 */

/** @param {(event: KeyboardEvent) => Command | undefined} commandFor @param {() => void} onText */
function guardKeys(commandFor, onText) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { key, target } = event;
    const now = performance.now();
    const isLetter = [...key].length === 1;
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.isComposing) return;
    const leavesSearch = ["Enter", "ArrowDown"].includes(key) && around(target, "[type=search]");
    if (key === "Escape" || key === "Tab" || leavesSearch) endText();
    const field = around(target, FIELDS);
    if (field instanceof HTMLElement) {
      // The field may go while the person types on.
      if (hasModifier) endText();
      else if (isLetter) letterAt = proseAt = now;
      if (key === "Escape") field.blur();
      return;
    }
    if (hasModifier) return;

    const command = commandFor(event);
    const control = around(target, CONTROLS);
    const presses = control && (key === "Enter" || key === " ");
    if (command || (presses && event.repeat)) event.preventDefault();
    if (event.repeat)
      return command?.role === "moves" && now - proseAt >= PROSE_PAUSE_MS && command.act();
    const isText =
      ((isLetter || presses) && now - proseAt < PROSE_PAUSE_MS) ||
      ((command?.role === "answers" || presses) && now - letterAt < MOMENT_MS) ||
      (isLetter && !command && key !== " ");
    if (isLetter && command?.role !== "answers" && command?.role !== "picks") letterAt = now;
    if (!isText) return command?.act();
    proseAt = now;
    event.preventDefault();
    onText();
    if (control && target instanceof HTMLElement) target.blur();
    showHint("No field has the focus, so that text does nothing.", PROSE_PAUSE_MS);
  }
  addEventListener("keydown", onKey, true);
}

/**
 * @param {(event: KeyboardEvent) => Command | undefined} commandFor
 * @param {() => void} onText when keys turn out to be text
 */
export function startGuard(commandFor, onText) {
  guardPresses();
  guardKeys(commandFor, onText);
}
