// A list whose rows follow its records. A row that has not changed stays the same element, and none
// moves under the pointer or a selection: that is put off until they have gone.
import { counted, el } from "../frame/dom.js";
import { firstInSight, scrollBack, topOf } from "../frame/place.js";

/** @import { Place } from "../types.js" */

/** @template T */
export class RowList {
  element = el("div", "rows");
  /** @type {Map<string, {element: HTMLElement, shows: string}>} */
  #rows = new Map();
  /** @type {T[]} */
  #records = [];
  #keyOf;
  #draw;
  #onShown;

  /**
   * @param {(record: T) => string} keyOf @param {(record: T) => HTMLElement} draw @param {AbortSignal} signal
   * @param {(records: T[]) => void} [onShown] with those that have a row, unless the tab is hidden
   */
  constructor(keyOf, draw, signal, onShown) {
    this.#onShown = onShown;
    this.#keyOf = keyOf;
    this.#draw = draw;
    let frame = 0;
    const catchUp = () =>
      (frame ||= requestAnimationFrame(() => ((frame = 0), this.update(this.#records))));
    this.element.onmouseleave = catchUp;
    this.element.addEventListener("focusout", catchUp);
    document.addEventListener("selectionchange", catchUp, { signal });
  }

  get #children() {
    return /** @type {HTMLElement[]} */ ([...this.element.children]);
  }

  get #isHeld() {
    const selection = getSelection();
    const isSelecting =
      !selection?.isCollapsed && this.element.contains(selection?.anchorNode ?? null);
    return isSelecting || (this.element.matches(":hover") && matchMedia("(hover)").matches);
  }

  /** @param {T} record */
  #rowFor(record) {
    const [key, shows] = [this.#keyOf(record), JSON.stringify(record)];
    const old = this.#rows.get(key);
    if (old?.shows === shows) return old.element;
    const element = this.#draw(record);
    element.dataset.key = key;
    this.#rows.set(key, { element, shows });
    const hadFocus = old?.element.contains(document.activeElement);
    old?.element.replaceWith(element);
    if (hadFocus) element.focus({ preventScroll: true });
    return element;
  }

  /** For what the person has asked for, such as a search. @param {T[]} records */
  show(records) {
    this.update(records, false);
  }

  /**
   * A row whose record has gone is struck out for as long as it has to stay. New ones at the end move nothing.
   * @param {T[]} records
   */
  update(records, isCareful = true) {
    this.#records = records;
    const isHeld = isCareful && this.#isHeld;
    const anchor = isCareful && scrollY > 0 ? firstInSight(this.#children) : undefined;
    const [anchorKey, top] = [anchor?.dataset.key ?? "", anchor ? topOf(anchor) : 0];
    const wanted = new Set(records.map(this.#keyOf));
    for (const [key, { element }] of this.#rows) {
      element.classList.toggle("ended", !wanted.has(key));
      if (wanted.has(key) || isHeld || (isCareful && element === document.activeElement)) continue;
      element.remove();
      this.#rows.delete(key);
    }
    const keptInOrder = records.map(this.#keyOf).filter((key) => this.#rows.has(key));
    const shownOrder = this.#children
      .map((row) => row.dataset.key ?? "")
      .filter((key) => wanted.has(key));
    const reorders = !isHeld && keptInOrder.some((key, index) => key !== shownOrder[index]);
    const focused = this.element.querySelector(":focus");
    const lastShown = records.findLastIndex((record) => this.#rows.has(this.#keyOf(record)));
    /** @type {Element | null} */
    let below = null;
    for (let index = records.length; index-- > 0;) {
      const isNew = !this.#rows.has(this.#keyOf(records[index]));
      if (isNew && isHeld && index < lastShown) continue;
      const row = this.#rowFor(records[index]);
      if (isNew || reorders) this.element.insertBefore(row, below);
      below = row;
    }
    if (reorders && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    const stayed = this.#rows.get(anchorKey)?.element;
    if (stayed && topOf(stayed) !== top) scrollBy(0, topOf(stayed) - top);
    const shown = records.filter((record) => this.#rows.has(this.#keyOf(record)));
    const held = records.length - shown.length;
    this.element.dataset.held = held
      ? `${counted(held, "new row")} will show when you move away`
      : "";
    if (!document.hidden) this.#onShown?.(shown);
  }

  /** @returns {Place} */
  place() {
    const rows = this.#children;
    const focused = rows.find((row) => row.contains(document.activeElement));
    const first = scrollY > 0 ? firstInSight(rows) : undefined;
    return {
      count: rows.length,
      at: first?.dataset.key,
      top: first && topOf(first),
      focus: focused?.dataset.key,
    };
  }

  /** @param {Place} place */
  goTo({ at = "", top = 0, focus = "" }) {
    this.#rows.get(focus)?.element.focus({ preventScroll: true });
    scrollBack(this.#rows.get(at)?.element, top);
  }
}
