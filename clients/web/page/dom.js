/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties or just a class
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  if (typeof properties !== "string") Object.assign(element, properties);
  else if (properties) element.className = properties;
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
}

/** @param {string} label @param {() => void} act @param {string} [look] */
export function button(label, act, look = "") {
  return el("button", { type: "button", className: look, onclick: () => act() }, label);
}

/** @param {() => string} text */
export function copyButton(text) {
  const element = button(
    "Copy",
    () =>
      navigator.clipboard.writeText(text()).then(
        () => (element.textContent = "Copied"),
        () => (element.textContent = "The browser refused"),
      ),
    "copy",
  );
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} heading @param {Child[]} children */
export function emptyState(heading, ...children) {
  return el("div", "empty-state", el("h2", "", heading), ...children);
}

/** Replaces a field's text and keeps the caret. @param {HTMLTextAreaElement} field @param {string} text */
export function setText(field, text) {
  if (field.value === text) return;
  const { selectionStart, selectionEnd } = field;
  const shift = field.value ? Math.max(text.indexOf(field.value), 0) : 0;
  field.value = text;
  field.setSelectionRange(selectionStart + shift, selectionEnd + shift);
}
