// The ways to look at a plan.
import { displacedEdits } from "./displaced_edits.js";
import { button, el } from "./dom.js";
import { approvedEditTab, editTab } from "./edit.js";
import { linePicker } from "./line_picker.js";
import { diffCounts, diffLines, sourceLines } from "./lines.js";
import { renderedPlan } from "./rendered.js";
import { stateBadge } from "./rows.js";

/** @import { Review } from "./review.js" */
/** @import { Keys, View } from "./types.js" */

/** @typedef {(review: Review, signal: AbortSignal) => View} Tab */

const [PLAN, SOURCE, CHANGES, EDIT] = [0, 1, 2, 3];

/** @type {Tab} */
const sourceTab = (review, signal) => linePicker(sourceLines(review.text.source), review, signal);

/** @type {Tab} */
function planTab(review, signal) {
  const { blocks, source } = review.text;
  if (blocks?.length) return linePicker(renderedPlan(blocks), review, signal);
  const tab = sourceTab(review, signal);
  const why = source.trim()
    ? "This plan cannot be rendered, so it is shown as source."
    : "The agent sent a summary and no further text.";
  tab.element.prepend(el("p", "strip", why));
  return tab;
}

/** @type {Tab} */
function changesTab(review, signal) {
  if (!review.text.previous) return sourceTab(review, signal);
  const { plan, diff } = review.text.previous;
  const name = `revision ${plan.revision}`;
  const unfolded = [...review.draft.comments, ...review.plan.answer.comments];
  const lines = diffLines(diff, { comments: plan.answer.comments, label: name, unfolded });
  const tab = linePicker(lines, review, signal);
  const isSame = diff.added + diff.removed === 0;
  tab.element.prepend(
    el(
      "div",
      "since",
      el(
        "p",
        "",
        el("strong", "", `${isSame ? "No changes" : "Changes"} since ${name}`),
        stateBadge(plan),
      ),
      plan.summary !== review.plan.summary && el("p", "quiet", `Its title was “${plan.summary}”.`),
      plan.answer.feedback && el("blockquote", "", plan.answer.feedback),
    ),
  );
  return tab;
}

/** @type {Tab} */
function editingTab(review, signal) {
  const tab = review.plan.answer.edited ? approvedEditTab(review) : editTab(review, signal);
  return { element: el("div", "", tab.element, displacedEdits(review, signal)) };
}

/** @param {Review} review */
export function planTabs(review) {
  const tabs = [planTab, sourceTab, changesTab, editingTab];
  const buttons = ["Plan", "Source", "Changes", "Edit"].map((label, index) =>
    Object.assign(
      button(label, () => show(index)),
      { role: "tab" },
    ),
  );
  const [changes, edit] = [buttons[CHANGES], buttons[EDIT]];
  const panel = el("div", { role: "tabpanel" });
  let shown = new AbortController();
  /** @type {Keys} */
  let tabKeys = {};

  /** @param {number} index */
  function show(index) {
    if (buttons[index].hidden || buttons[index].ariaSelected === "true") return;
    shown.abort();
    shown = new AbortController();
    const tab = tabs[index](review, shown.signal);
    buttons.forEach((other, at) => (other.ariaSelected = String(at === index)));
    tabKeys = tab.keys ?? {};
    panel.replaceChildren(tab.element);
    if (scrollY > panel.offsetTop) panel.scrollIntoView();
    if (index === EDIT || review.edit === undefined) review.acknowledgeEdit();
    else review.changed();
  }

  const isEdited = () => review.edit !== undefined || review.plan.answer.edited;
  changes.hidden = !review.text.previous;
  if (review.text.previous) changes.append(diffCounts(review.text.previous.diff));
  review.watch(() => {
    const hasEdits = isEdited() || review.displacedEdits.length > 0;
    edit.hidden = !hasEdits && !(review.isOpen && review.plan.offer.canEdit);
    edit.classList.toggle("marked", hasEdits);
  });
  review.watchFor(
    () => review.plan.answer.edited,
    () => {
      if (!review.plan.answer.edited) return;
      edit.ariaSelected = "false";
      show(EDIT);
    },
  );
  review.signal.addEventListener("abort", () => shown.abort());
  show(isEdited() ? EDIT : PLAN);

  const bar = el("div", { className: "tabs", role: "tablist" }, ...buttons);
  /** @type {Keys} */
  const keys = {
    v: () => show(PLAN),
    s: () => show(SOURCE),
    d: () => show(CHANGES),
    e: () => show(EDIT),
  };
  for (const key of ["j", "k", "J", "K", "c", "Escape"]) keys[key] = () => tabKeys[key]?.();
  return {
    element: el("div", "plan", bar, panel),
    keys,
    showWhatIsApproved() {
      show(review.edit === undefined ? PLAN : EDIT);
      panel.scrollIntoView({ block: "nearest" });
      review.acknowledgeEdit();
    },
    showDisplacedEdits() {
      show(EDIT);
      panel.querySelector(".displaced")?.scrollIntoView({ block: "nearest" });
    },
  };
}
