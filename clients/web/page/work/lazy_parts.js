// Draws a long diff a part at a time: what is near the window first, and then some of the rest.
import { el } from "../frame/dom.js";

export const NEAR_SIGHT = { rootMargin: "1200px 0px" };
/** So that the browser's own search finds them. */
const PIXELS_DRAWN_UNASKED = 240_000;
const PAUSE_MS = 30;
const FIRST_PAUSE_MS = 500;

/** @typedef {{element: HTMLElement, draw: () => void}} Part */

/** Gives a function that makes a part, which has its guessed height until it is drawn. @param {AbortSignal} signal */
export function lazyParts(signal) {
  /** @type {Map<Element, Part>} */
  const waiting = new Map();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting) waiting.get(target)?.draw();
  }, NEAR_SIGHT);
  signal.addEventListener("abort", () => observer.disconnect());
  /** @type {Element | undefined} */
  let root;

  function drawUnasked() {
    const next = root?.querySelector(".undrawn");
    if (signal.aborted || !root || !next) return;
    if (next.getBoundingClientRect().top - root.getBoundingClientRect().top > PIXELS_DRAWN_UNASKED)
      return;
    waiting.get(next)?.draw();
    setTimeout(drawUnasked, PAUSE_MS);
  }

  /** @param {number} height @param {(element: HTMLElement) => void} fill @returns {Part} */
  function part(height, fill) {
    const element = el("div", "part-of-diff undrawn");
    element.style.setProperty("--height", `${height}px`);
    function draw() {
      if (!waiting.delete(element)) return;
      observer.unobserve(element);
      element.classList.remove("undrawn");
      fill(element);
    }
    waiting.set(element, { element, draw });
    observer.observe(element);
    return { element, draw };
  }

  /** @param {Element} element that has all the parts */
  function start(element) {
    root = element;
    setTimeout(drawUnasked, FIRST_PAUSE_MS);
  }
  return { part, start };
}
