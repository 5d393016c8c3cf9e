// One file of a turn's work: its heading, which folds it and marks it as read, and its lines.
import { el } from "../frame/dom.js";
import { diffCounts } from "../plan/lines.js";
import { ROW_HEIGHT, fileLines } from "./file_lines.js";

/** @import { Review } from "../item/review.js" */
/** @import { WorkFile } from "../types.js" */
/** @import { Drawing } from "./diff_view.js" */

const HEADING_HEIGHT = 45;

/** @param {WorkFile} file @param {Review} review */
export const isRead = ({ mark }, { draft }) => Boolean(mark && draft.read[mark]);

/** A guess. @param {WorkFile} file @param {Review} review */
export const heightOf = (file, review) =>
  HEADING_HEIGHT + (isRead(file, review) ? 0 : (file.lines?.marks.length ?? 0) * ROW_HEIGHT);

/** @param {WorkFile} file */
export const fileLabel = (file) => [
  el("span", `letter letter-${file.letter}`, file.letter),
  el(
    "span",
    "file-words",
    el(
      "span",
      "file-name",
      ...file.name.split("/").flatMap((part, at) => (at ? ["/", el("wbr"), part] : part)),
    ),
    file.facts && el("span", "quiet", file.facts),
    file.inPlan === false && el("span", "badge tone-warning", "not in the plan"),
    file.inPlan && el("span", "badge", "in the plan"),
  ),
  Boolean(file.added || file.removed) && diffCounts(file),
];

/** @param {WorkFile} file @param {Review} review @param {Drawing} drawing */
export function fileSection(file, review, drawing) {
  const { draft } = review;
  const lines = file.lines && fileLines(file, file.lines, drawing);
  const head = el("div", "apart");
  const body = el("div", "", head, lines?.element);
  const title = el(lines ? "button" : "div", "file-title plain", ...fileLabel(file));
  const box = el("input", { type: "checkbox", ariaLabel: `Read: ${file.name}` });
  const heading = el("header", "", title, file.mark && el("label", "read", box, "Read"));
  const element = el("section", "file", heading);
  let wasRead = isRead(file, review);

  /** Folded lines leave the page, so that no key picks them. @param {boolean} isOpen */
  function setOpen(isOpen) {
    if (lines) title.ariaExpanded = String(isOpen);
    if (!isOpen && lines) body.remove();
    else if (!body.parentNode) element.append(body);
  }

  /** A long file's heading sticks to the top, and must still be there once it is folded. @param {boolean} isOpen */
  function foldByHand(isOpen) {
    setOpen(isOpen);
    if (!isOpen) heading.scrollIntoView({ block: "nearest" });
  }

  function toggleRead() {
    if (!file.mark || !review.isOpen) return;
    wasRead = !wasRead;
    draft.read = { ...draft.read, [file.mark]: wasRead };
    draft.touch();
    // At once, since only the marks that a turn has as it ends go on to the next.
    draft.sync();
    foldByHand(!wasRead);
  }

  const toggleFold = () => foldByHand(!body.parentNode);
  title.onclick = toggleFold;
  box.onchange = toggleRead;
  setOpen(!wasRead);
  /** Another window's mark folds nothing here, since that would move the page. */
  function update() {
    box.checked = wasRead = isRead(file, review);
    box.disabled = !review.isOpen;
  }
  update();
  return { element, head, lines, update, toggleRead, toggleFold, open: () => setOpen(true) };
}
