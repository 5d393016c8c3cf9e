// Where a person was in a view, for Back, a reload or another tab of the plan. It goes by what was
// at the top, since rows come and go, and what is out of sight has only a guessed height.

const UNDER_BARS = 56;

/** The first of some elements, in their order, that is not above the window. @param {HTMLElement[]} elements */
export function firstInSight(elements) {
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle].getBoundingClientRect().bottom > UNDER_BARS) high = middle;
    else low = middle + 1;
  }
  return elements.at(low);
}

/** @param {Element} element */
export const topOf = (element) => element.getBoundingClientRect().top;

/** Scrolls until an element is as far down as it was. @param {Element | undefined} element @param {number} top */
export function scrollBack(element, top) {
  if (!element) return;
  const scroll = () => element.isConnected && scrollBy(0, topOf(element) - top);
  scroll();
  // What has come into sight gets its real height in the next frame.
  requestAnimationFrame(() => (scroll(), requestAnimationFrame(scroll)));
}

/** A browser's own End stops short, where what is out of sight has only a guessed height. */
export function scrollToEnd(steadyFrames = 0) {
  const height = document.documentElement.scrollHeight;
  scrollTo(0, height);
  if (steadyFrames < 3)
    requestAnimationFrame(() =>
      scrollToEnd(height === document.documentElement.scrollHeight ? steadyFrames + 1 : 0),
    );
}

/** Names this entry of the browser's history, which keeps its name through a reload. */
export function currentVisit() {
  if (!history.state?.visit) history.replaceState({ visit: crypto.randomUUID() }, "");
  return `place ${history.state.visit}`;
}
