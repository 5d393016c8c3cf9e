// One of a turn's diffs: what to know first, the list of its files, and each file.
import { counted, el, fill } from "../frame/dom.js";
import { firstInSight, scrollBack, topOf } from "../frame/place.js";
import { linePicker } from "../plan/line_picker.js";
import { decorator } from "./decorations.js";
import { fileLabel, fileSection, heightOf, isRead } from "./file_section.js";
import { lazyParts } from "./lazy_parts.js";
import { placeWorkComments } from "./work_comments.js";

/** @import { Review } from "../item/review.js" */
/** @import { LineComment, Place, Work } from "../types.js" */

/**
 * @typedef {{
 *   work: Work, isSplit: boolean, part: ReturnType<typeof lazyParts>["part"],
 *   decorate: ReturnType<typeof decorator>,
 * }} Drawing
 */

const FILES_IN_PART = 20;
const FILES_LISTED_UNASKED = 12;
const LIST_ROW_HEIGHT = 28;
/** Where a file's heading sticks, under the work's own bar. */
const UNDER_BAR = 44;

/** @param {number} count @param {Drawing["part"]} part @param {(index: number) => number} height @param {(index: number) => HTMLElement} draw */
const filesInParts = (count, part, height, draw) =>
  Array.from({ length: Math.ceil(count / FILES_IN_PART) }, (_, at) => {
    const first = at * FILES_IN_PART;
    const own = Array.from({ length: Math.min(FILES_IN_PART, count - first) }, (_, i) => first + i);
    return part(
      own.reduce((sum, index) => sum + height(index), 0),
      (element) => fill(element, own.map(draw)),
    );
  });

/** @param {Work} work @param {Review} review @param {(index: number) => void} goToFile @param {AbortSignal} signal */
function fileList({ files }, review, goToFile, signal) {
  const progress = el("span", "quiet");
  const element = el(
    "details",
    "file-list",
    el("summary", "", `List of ${counted(files.length, "file")}`, progress),
  );
  /** @type {Map<HTMLElement, number>} */
  const rows = new Map();
  /** @param {number} index */
  function drawRow(index) {
    const row = el(
      "button",
      { className: "file-title plain", onclick: () => goToFile(index) },
      ...fileLabel(files[index]),
    );
    row.classList.toggle("is-read", isRead(files[index], review));
    rows.set(row, index);
    return row;
  }
  const parts = filesInParts(files.length, lazyParts(signal).part, () => LIST_ROW_HEIGHT, drawRow);
  element.append(...parts.map((part) => part.element));
  element.open = files.length <= FILES_LISTED_UNASKED;
  parts[0].draw();
  review.watch(() => {
    const read = files.filter((file) => isRead(file, review)).length;
    if (progress.dataset.read === String(read)) return;
    progress.dataset.read = String(read);
    progress.textContent = read ? ` · ${read} read` : "";
    for (const [row, index] of rows) row.classList.toggle("is-read", isRead(files[index], review));
  }, signal);
  return element;
}

/** @param {Work} work */
function preface({ problem, notice, untouched }) {
  const paths = untouched.flatMap((path) => [" ", el("code", "", path)]);
  return [
    problem && el("p", "strip problem", `The diff cannot be shown: ${problem}.`),
    notice && el("p", "strip notice work-notice", notice),
    paths.length > 0 && el("p", "untouched", "Named by the plan, and not changed:", ...paths),
  ];
}

/**
 * @param {Work} work @param {boolean} isSplit @param {Review} review
 * @param {WeakSet<LineComment>} seen @param {AbortSignal} signal
 */
export function diffView(work, isSplit, review, seen, signal) {
  const { files } = work;
  const { part, start } = lazyParts(signal);
  const drawing = { work, isSplit, part, decorate: decorator(signal) };
  const indexOf = new Map(files.map(({ path }, index) => [path, index]));
  /** Those that are drawn. @type {Map<number, ReturnType<typeof fileSection>>} */
  const sections = new Map();
  const parts = filesInParts(
    files.length,
    part,
    (index) => heightOf(files[index], review),
    (index) => {
      const section = fileSection(files[index], review, drawing);
      sections.set(index, section);
      section.element.dataset.index = String(index);
      return section.element;
    },
  );

  /** @param {number} index */
  function sectionAt(index) {
    parts[Math.floor(index / FILES_IN_PART)]?.draw();
    return sections.get(index);
  }

  /** The file that keys act on, for as long as it is in sight. The page may be too short to bring it to the top. */
  let chosen = -1;

  /** @param {number} index */
  function goToFile(index, top = UNDER_BAR) {
    const section = sectionAt(index);
    if (!section) return;
    sections.get(chosen)?.element.classList.remove("chosen");
    chosen = index;
    section.element.classList.add("chosen");
    if (top === UNDER_BAR) section.lines?.drawFirst();
    scrollBack(section.element, top);
  }

  const fileAtTop = () =>
    firstInSight(/** @type {HTMLElement[]} */ ([...content.getElementsByClassName("file")]));

  /** The file of the picked line, or else the chosen one, or else the one at the top. */
  function current() {
    const inSight = [content.querySelector(".picked"), sections.get(chosen)?.element].find(
      (element) =>
        element &&
        element.getBoundingClientRect().bottom > 2 * UNDER_BAR &&
        topOf(element) < innerHeight,
    );
    const file = inSight?.closest(".file") ?? fileAtTop();
    return file instanceof HTMLElement ? Number(file.dataset.index) : 0;
  }

  const above = el("div", "apart");
  const hasList = files.length > 1 && files.some(({ lines }) => lines);
  const content = el(
    "div",
    "files",
    ...preface(work),
    hasList && fileList(work, review, goToFile, signal),
    above,
    ...parts.map(({ element }) => element),
  );
  sectionAt(0)?.lines?.drawFirst();
  start(content);
  review.watch(() => sections.forEach(({ update }) => update()), signal);
  const sectionOf = (path = "") => sectionAt(indexOf.get(path) ?? -1);
  const startComment = placeWorkComments({ content, above, sectionOf }, work, review, seen, signal);
  const picker = linePicker(content, review, signal, startComment);

  /** @param {number} step */
  function moveByFile(step) {
    const index = current();
    picker.keys?.Escape();
    goToFile(index + step);
  }
  return {
    element: picker.element,
    /** @type {import("../types.js").Keys} */
    keys: {
      ...picker.keys,
      ".": () => moveByFile(1),
      ",": () => moveByFile(-1),
      z() {
        sectionAt((chosen = current()))?.toggleFold();
      },
      m() {
        const index = current();
        picker.keys?.Escape();
        sectionAt(index)?.toggleRead();
        if (files[index] && isRead(files[index], review)) goToFile(index + 1);
      },
    },
    /** @returns {Place} */
    place() {
      const file = topOf(content) < 0 ? fileAtTop() : undefined;
      return file ? { at: files[Number(file.dataset.index)].path, top: topOf(file) } : {};
    },
    /** @param {Place} place */
    goTo: ({ at = "", top }) => goToFile(indexOf.get(at) ?? -1, top),
  };
}
