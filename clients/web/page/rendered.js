// Draws the server's flat blocks as nested, semantic elements.
import { el } from "./dom.js";
import { UNITS_IN_STRETCH, asUnit, gutter } from "./unit.js";

/** @import { Block, Nesting, Span } from "./types.js" */

/** The bits of span_style. A link is never an anchor: its target follows as text. */
const STYLES = /** @type {const} */ ([
  [4, "code", ""],
  [1, "strong", ""],
  [2, "em", ""],
  [8, "del", ""],
  [16, "span", "link"],
  [32, "span", "target"],
  [64, "span", "html"],
]);
// Further indentation could push text out of sight.
const INDENTS_MAX = 8;
const HEADINGS = /** @type {const} */ (["h1", "h2", "h3", "h4", "h5", "h6"]);

/** @param {HTMLElement} parent @param {Span[]} spans */
function withSpans(parent, spans) {
  for (const { line, text, style } of spans) {
    /** @type {HTMLElement | undefined} */
    let styled = text === "\n" ? el("br") : undefined;
    for (const [bit, tag, look] of STYLES) if (style & bit) styled = el(tag, look, styled ?? text);
    styled ??= el("span", "", text);
    styled.dataset.line = String(line);
    parent.append(styled);
  }
  return parent;
}

/** @param {Block & {kind: "table"}} block */
function tableOf({ rows, align }) {
  const [head, body] = [el("thead"), el("tbody")];
  rows.forEach(({ line, cells }, index) => {
    const row = asUnit(el("tr"), line);
    cells.forEach((spans, column) => {
      const cell = el(index ? "td" : "th", `align-${align[column]}`, !column && gutter(line));
      row.append(withSpans(cell, spans));
    });
    (index ? body : head).append(row);
  });
  return el("div", "table", el("table", "", head, body));
}

/** @param {Block} block @param {Node} [checkbox] */
function elementOf(block, checkbox) {
  const { start, end } = block;
  switch (block.kind) {
    case "heading":
    case "paragraph": {
      const tag = block.kind === "heading" ? HEADINGS[block.level - 1] : "p";
      return asUnit(withSpans(el(tag, "", gutter(start), checkbox), block.spans), start, end);
    }
    case "table":
      return el("div", "", checkbox, tableOf(block));
    case "rule":
      return asUnit(el("div", "", gutter(start), checkbox, el("hr")), start, end);
    default: {
      const pre = el("pre", block.kind, block.info && el("span", "info", block.info));
      for (const { line, text } of block.lines) {
        pre.append(asUnit(el("code", "", gutter(line), text), line));
      }
      return el("div", "", checkbox, pre);
    }
  }
}

/** Adds a quote or a list item, and gives it. @param {HTMLElement} parent @param {Nesting} nesting */
function openIn(parent, { quote, marker = "", task }) {
  if (quote) return parent.appendChild(el("blockquote"));
  const number = parseInt(marker);
  const tag = Number.isNaN(number) ? "ul" : "ol";
  const last = parent.lastElementChild;
  const list = last?.localName === tag ? last : parent.appendChild(el(tag));
  const item = list.appendChild(el("li", task === undefined ? "" : "task"));
  if (tag === "ol") item.value = number;
  return item;
}

/** @param {Block[]} blocks */
export function renderedPlan(blocks) {
  const root = el("article", "rendered");
  /** @type {HTMLElement[]} */
  let open = [];
  let stretchEnd = 0;
  for (const [index, block] of blocks.entries()) {
    const mayBreak = !index || !block.nest.length || block.nest[0].first;
    if (index >= stretchEnd && mayBreak) {
      open = [root.appendChild(el("div", "stretch"))];
      stretchEnd = index + UNITS_IN_STRETCH;
    }
    block.nest.forEach((nesting, depth) => {
      const tag = nesting.quote ? "blockquote" : "li";
      if (open[depth + 1]?.localName === tag && !nesting.first) return;
      open.splice(depth + 1, Infinity, openIn(open[depth], nesting));
      if (depth === INDENTS_MAX - 1) open[depth + 1].classList.add("deepest");
    });
    open.length = block.nest.length + 1;
    const task = block.nest.findLast(({ first, task }) => first && task !== undefined);
    const checkbox = task && el("input", { type: "checkbox", checked: task.task, disabled: true });
    const element = elementOf(block, checkbox);
    if (block.gap) element.classList.add("gap");
    open[block.nest.length].append(element);
  }
  return root;
}
