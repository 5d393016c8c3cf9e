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

/** A browser takes text that is still to come only if it is told during the click. @param {string | Promise<string>} text */
async function copy(text) {
  if (typeof text === "string") return navigator.clipboard.writeText(text);
  const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}

/** A button whose label then says how its work went.
 * @param {string} label @param {() => Promise<string>} work @param {string} look */
export function reportingButton(label, work, look) {
  const element = button(label, async () => (element.textContent = await work()), look);
  return element;
}

/** @param {() => string | Promise<string>} text */
export function copyButton(text) {
  const failure = (/** @type {Error} */ error) =>
    error instanceof DOMException ? "The browser refused" : `Not copied: ${error.message}`;
  return reportingButton("Copy", () => copy(text()).then(() => "Copied", failure), "copy");
}

/** @param {Element} element @param {string} text */
export function setLabel(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

let hintTimer = 0;

/** Shows a sentence for a while, wherever the page is scrolled to. @param {string} text */
export function showHint(text, milliseconds = 5000) {
  setLabel(byId("hint"), text);
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => setLabel(byId("hint"), ""), milliseconds);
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

/** @param {Child[]} children */
export const buttonRow = (...children) => el("div", "buttons", ...children);
