// Draws the server's flat blocks as nested, semantic elements.
import { el } from "../frame/dom.js";
import { PASSAGES_IN_CHUNK, asPassage, gutter } from "./passage.js";

/** @import { Block, Nesting, Span } from "../types.js" */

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
const [TASK, BREAK, ALERT] = [128, 256, 512];
/** With more, each row flows over as many lines as it needs. */
const GRID_COLUMNS_MAX = 12;
/** @type {Record<string, string>} */
const ALERT_TONES = { warning: "warning", caution: "bad" };
const HEADINGS = /** @type {const} */ (["h1", "h2", "h3", "h4", "h5", "h6"]);

/** @param {string} tag such as "[!WARNING]" */
const alertKind = (tag) => tag.slice(2, -1).toLowerCase();

/** @param {Block} block */
function alertOpenedBy(block) {
  const [first] = block.kind === "paragraph" ? block.spans : [];
  return first && first.style & ALERT ? alertKind(first.text) : "";
}

/** @param {Span} span */
function spanOf({ text, style }) {
  if (style & TASK) {
    const checked = text !== "[ ]";
    return el("input", {
      type: "checkbox",
      checked,
      disabled: true,
      ariaLabel: checked ? "Done" : "To do",
    });
  }
  if (style & BREAK) return el("br");
  if (style & ALERT) {
    const label = el("span", `alert ${alertKind(text)}`, alertKind(text));
    label.dataset.written = text;
    return label;
  }
  /** @type {HTMLElement | undefined} */
  let styled;
  for (const [bit, tag, look] of STYLES) if (style & bit) styled = el(tag, look, styled ?? text);
  return styled ?? el("span", "", text);
}

/** @param {Block & {kind: "table"}} block */
function tableOf({ rows, align }) {
  const [head, body] = [el("thead"), el("tbody")];
  const headings = rows[0].cells.map((spans) =>
    spans
      .map(({ text }) => text)
      .join("")
      .slice(0, 60),
  );
  rows.forEach(({ line, cells }, index) => {
    const row = asPassage(el("tr"), line);
    cells.forEach((spans, column) => {
      const cell = el(index ? "td" : "th", `align-${align[column]}`, ...spans.map(spanOf));
      // On a phone each row is a block, and the stylesheet puts this in front of the cell.
      cell.dataset.heading = headings[column];
      row.append(cell);
    });
    row.firstElementChild?.prepend(gutter(line));
    (index ? body : head).append(row);
  });
  const table = el(
    "table",
    align.length > GRID_COLUMNS_MAX ? "flowing" : align.length > 2 ? "stacking" : "",
    head,
    body,
  );
  table.style.setProperty("--columns", `${align.length}`);
  return table;
}

/** @param {Block} block */
function elementOf(block) {
  const { start, end } = block;
  switch (block.kind) {
    case "heading":
    case "paragraph": {
      const tag = block.kind === "heading" ? HEADINGS[block.level - 1] : "p";
      return asPassage(el(tag, "", gutter(start), ...block.spans.map(spanOf)), start, end);
    }
    case "table":
      return tableOf(block);
    case "rule":
      return asPassage(el("div", "", gutter(start), el("hr")), start, end);
    default: {
      const pre = el("pre", block.kind, block.info && el("span", "info", block.info));
      for (const { line, text } of block.lines) {
        pre.append(asPassage(el("code", "", gutter(line), text), line));
      }
      return pre;
    }
  }
}

/**
 * Adds a quote or a list item, and gives the element for what is inside it. The marker is the
 * plan's own text, since a browser would number the items its own way.
 * @param {HTMLElement} parent
 * @param {Nesting} nesting
 * @param {string} alert the kind that a quote is, if any
 */
function openIn(parent, { marker, first }, alert) {
  const inside = el("div");
  const drawn = el("span", first ? "marker" : "marker repeated", marker);
  if (marker === ">") {
    parent.append(
      el("blockquote", alert && `alert-box tone-${ALERT_TONES[alert] ?? "accent"}`, drawn, inside),
    );
  } else {
    const tag = /\d/.test(marker) ? "ol" : "ul";
    const last = parent.lastElementChild;
    const list = last?.localName === tag ? last : parent.appendChild(el(tag));
    list.append(el("li", "", drawn, inside));
  }
  return inside;
}

/** @param {Block[]} blocks */
export function renderedPlan(blocks) {
  const root = el("article", "rendered");
  /** The chunk, and then the inside of each container. @type {HTMLElement[]} */
  let open = [];
  /** The kind of alert that each container is, if any. @type {string[]} */
  const alerts = [];
  for (const [index, block] of blocks.entries()) {
    if (index % PASSAGES_IN_CHUNK === 0) open = [root.appendChild(el("div", "chunk"))];
    /** The outermost element that this block adds. @type {HTMLElement | null} */
    let added = null;
    for (const [depth, nesting] of block.nest.entries()) {
      if (nesting.opens)
        alerts[depth] = depth + 1 === block.nest.length ? alertOpenedBy(block) : "";
      // Each line of a plain quote has its own marker. An alert is one box.
      const isNew = alerts[depth] ? nesting.opens : nesting.first;
      if (open[depth + 1] && !isNew) continue;
      open.splice(depth + 1, Infinity, openIn(open[depth], nesting, alerts[depth]));
      added ??= open[depth + 1].parentElement;
    }
    open.length = block.nest.length + 1;
    const element = open[block.nest.length].appendChild(elementOf(block));
    if (block.gap) (added ?? element).classList.add("gap");
  }
  return root;
}
