import { fill } from "./dom.js";

/** Something that a view follows, for as long as that view is shown. */
export class Watched extends EventTarget {
  /** @param {AbortSignal} signal */
  constructor(signal) {
    super();
    this.signal = signal;
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** Calls `update` now, and after every change. @param {() => void} update */
  watch(update, signal = this.signal) {
    this.addEventListener("change", update, { signal });
    update();
  }

  /** Calls `draw` now, and when what `read` gives has changed. @param {() => unknown} read @param {() => void} draw */
  watchFor(read, draw, signal = this.signal) {
    let drawn = "";
    this.watch(() => {
      const state = JSON.stringify([read()]);
      if (state === drawn) return;
      drawn = state;
      draw();
    }, signal);
  }

  /** Fills an element with what `draw` gives, and again when that differs by more than an age.
   * @param {HTMLElement} element @param {() => import("./dom.js").Child[]} draw */
  keepFilled(element, draw) {
    const markup = () =>
      draw().map((child) => (child instanceof Element ? child.outerHTML : child));
    const ageless = () =>
      markup()
        .join()
        .replace(/[^<>]*<\/time>/g, "");
    this.watchFor(ageless, () => fill(element, draw()));
    return element;
  }
}
