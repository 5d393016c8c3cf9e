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
  #list;

  /** @param {import("./list_view.js").List<T>} list @param {AbortSignal} signal */
  constructor(list, signal) {
    this.#list = list;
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

  /** @param {string} key @param {T} record */
  #rowFor(key, record) {
    const [old, shows] = [this.#rows.get(key), JSON.stringify(record)];
    if (old?.shows === shows) return old.element;
    const element = this.#list.draw(record);
    element.dataset.key = key;
    this.#rows.set(key, { element, shows });
    const hadFocus = old?.element.contains(document.activeElement);
    old?.element.replaceWith(element);
    if (hadFocus) element.focus({ preventScroll: true });
    return element;
  }

  /**
   * A row whose record has gone is struck out for as long as it has to stay. New ones at the end move nothing.
   * @param {T[]} records @param {boolean} isNews and not what the person asked for, such as a search
   */
  update(records, isNews = true) {
    this.#records = records;
    const isHeld = isNews && this.#isHeld;
    const anchor = isNews && scrollY > 0 ? firstInSight(this.#children) : undefined;
    const [anchorKey, top] = [anchor?.dataset.key ?? "", anchor ? topOf(anchor) : 0];
    const keys = records.map(this.#list.keyOf);
    const hasRow = (/** @type {string} */ key) => this.#rows.has(key);
    const wanted = new Set(keys);
    for (const [key, { element }] of this.#rows) {
      element.classList.toggle("ended", !wanted.has(key));
      if (wanted.has(key) || isHeld || (isNews && element === document.activeElement)) continue;
      element.remove();
      this.#rows.delete(key);
    }
    const staying = this.#children.filter((row) => !row.matches(".ended"));
    const reorders =
      !isHeld && keys.filter(hasRow).some((key, index) => key !== staying[index].dataset.key);
    const focused = this.element.querySelector(":focus");
    const lastShown = keys.findLastIndex(hasRow);
    /** @type {Element | null} */
    let below = null;
    for (let index = records.length; index-- > 0;) {
      const isNew = !hasRow(keys[index]);
      if (isNew && isHeld && index < lastShown) continue;
      const row = this.#rowFor(keys[index], records[index]);
      if (isNew || reorders) this.element.insertBefore(row, below);
      below = row;
    }
    if (reorders && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    const stayed = this.#rows.get(anchorKey)?.element;
    if (stayed && topOf(stayed) !== top) scrollBy(0, topOf(stayed) - top);
    const shown = records.filter((_, index) => hasRow(keys[index]));
    const held = records.length - shown.length;
    if (held)
      this.element.dataset.held = `${counted(held, "new row")} will show when you move away`;
    else delete this.element.dataset.held;
    if (!document.hidden) this.#list.onShown?.(shown);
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
