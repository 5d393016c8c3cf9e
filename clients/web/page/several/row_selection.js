// Selecting rows of the inbox, to answer them at once. It answers nothing by itself.
import { go } from "../frame/address.js";
import { button, buttonRow, el, setLabel, showHint } from "../frame/dom.js";
import { remember } from "../frame/tab_storage.js";
import { Watched } from "../frame/watched.js";
import { call, idOf, identityOf, messageOf } from "../server/api.js";
import { live } from "../server/live.js";

/** @import { Row, Session } from "../types.js" */

/** @typedef {(Row | Session) & {selection?: "on" | "off" | "barred"}} Marked */

export const SELECTION_KEY = "selection";

export class RowSelection extends Watched {
  isOn = false;
  /** By their identity, so that an item which takes one's id is not selected. @type {Map<string, Row>} */
  #rows = new Map();
  /** What the inbox lists now. @type {Row[]} */
  #listed = [];
  #count = el("strong");
  #alike = button("All like it", () => this.#addAlike());
  #review = button("Answer…", () => this.review(), "accent");
  toggle = button("Select", () => this.#setOn(!this.isOn));
  bar = el("div", "selection-bar", this.#count, buttonRow(this.#alike, this.#review));
  keys = {
    x: () => this.#flipFocused(),
    Escape: () => this.#setOn(false),
  };

  /** Drops what has ended, and gives the records with how each is to be drawn.
   * @param {(Row | Session)[]} waits @returns {Marked[]} */
  mark(waits) {
    this.#listed = waits.flatMap((wait) => ("ref" in wait ? [] : wait));
    for (const [key, { requestId }] of this.#rows) {
      const row = live.pending.get(requestId);
      if (!row || identityOf(row) !== key) this.#rows.delete(key);
    }
    const { size } = this.#rows;
    setLabel(this.toggle, this.isOn ? "Cancel" : "Select");
    setLabel(this.#count, size ? `${size} selected` : "Select some rows");
    this.toggle.hidden = !this.isOn && this.#listed.filter((row) => row.canJoin).length < 2;
    this.bar.hidden = !this.isOn;
    this.#alike.disabled = this.#review.disabled = !size;
    if (!this.isOn) return waits;
    return waits.map((wait) => ({
      ...wait,
      selection:
        "ref" in wait || !this.#fits(wait)
          ? "barred"
          : this.#rows.has(identityOf(wait))
            ? "on"
            : "off",
    }));
  }

  /** While rows are being selected, a press selects one and does not open it. @param {Marked} wait @param {HTMLElement} row */
  offer(wait, row) {
    if (!wait.selection) return row;
    row.role = "checkbox";
    row.ariaChecked = String(wait.selection === "on");
    row.classList.toggle("barred", wait.selection === "barred");
    row.onclick = (event) => (event.preventDefault(), this.#flip(wait));
    return row;
  }

  review() {
    if (!this.#rows.size) return;
    remember(SELECTION_KEY, [...this.#rows.values()].map(idOf));
    go("#/several");
  }

  get #first() {
    return this.#rows.values().next().value;
  }

  /** @param {Row} row */
  #fits(row) {
    return row.canJoin && row.kind === (this.#first ?? row).kind;
  }

  /** @param {boolean} isOn */
  #setOn(isOn) {
    this.isOn = isOn;
    this.#rows.clear();
    this.changed();
  }

  /** @param {Row | Session} wait */
  #flip(wait) {
    if ("ref" in wait || !this.#fits(wait))
      return showHint(
        "Turns go together, and so do permission prompts that ask the very same thing.",
      );
    this.isOn = true;
    if (!this.#rows.delete(identityOf(wait))) this.#rows.set(identityOf(wait), wait);
    this.changed();
  }

  #flipFocused() {
    const key = document.activeElement?.closest(".row")?.getAttribute("data-key");
    const row = this.#listed.find((one) => identityOf(one) === key);
    if (row) this.#flip(row);
  }

  /** Of the rows that were listed at the press, those in the same group that ask the same. */
  async #addAlike() {
    const [first, listed] = [this.#first, this.#listed];
    if (!first) return;
    try {
      const alike = new Set((await call("alike", idOf(first))).requestIds);
      if (first !== this.#first) return;
      for (const row of listed)
        if (
          alike.has(row.requestId) &&
          row.group === first.group &&
          !this.#rows.has(identityOf(row))
        )
          this.#rows.set(identityOf(row), row);
      this.changed();
    } catch (error) {
      showHint(`Not selected: ${messageOf(error)}.`);
    }
  }
}
