// Changes a field's text under a person who may be typing in it.

const CONTEXT = 64;

/** How many characters are the same around a place in each text. A text's ends count as line breaks.
 * @param {string} a @param {number} inA @param {string} b @param {number} inB */
function likeness(a, inA, b, inB) {
  const isSame = (/** @type {number} */ step) =>
    (a[inA + step] ?? "\n") === (b[inB + step] ?? "\n");
  let [before, after] = [0, 0];
  while (before < CONTEXT && before <= inA && isSame(-before - 1)) before++;
  while (after < CONTEXT && inA + after <= a.length && isSame(after)) after++;
  return before + after;
}

/** The place in `text` that is most like one in `old`. @param {string} old @param {number} place @param {string} text */
function placeIn(old, place, text) {
  // Among equals, it is the nearest to where the place would be after a single change.
  const expected = text.startsWith(old.slice(0, place)) ? place : place + text.length - old.length;
  let best = Math.max(expected, 0);
  let most = likeness(old, place, text, best);
  for (let at = 0; at <= text.length && most < 2 * CONTEXT; at++) {
    const alike = likeness(old, place, text, at);
    if (alike > most || (alike === most && Math.abs(at - expected) < Math.abs(best - expected)))
      [best, most] = [at, alike];
  }
  return best;
}

/** Keeps the caret among the same words. @param {HTMLTextAreaElement} field @param {string} raw */
export function setText(field, raw) {
  // A field spells every line end as LF.
  const text = raw.replace(/\r\n?/g, "\n");
  const { value, selectionStart, selectionEnd, selectionDirection, scrollTop } = field;
  if (value === text) return;
  field.value = text;
  const [start, end] = [selectionStart, selectionEnd].map((place) => placeIn(value, place, text));
  // Typing replaces a selection, so it must not come to hold other words.
  const isIntact = text.slice(start, end) === value.slice(selectionStart, selectionEnd);
  field.setSelectionRange(isIntact ? start : end, end, selectionDirection);
  field.scrollTop = scrollTop;
}
