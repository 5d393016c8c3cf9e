// The ways to look at a plan.
import { identityOf } from "../server/api.js";
import { colourCode } from "./colours.js";
import { displacedEdits } from "./displaced_edits.js";
import { el, fill } from "../frame/dom.js";
import { approvedEditTab, editTab } from "./edit.js";
import { PICKER_KEYS, linePicker } from "./line_picker.js";
import { diffCounts, diffLines, sourceLines } from "./lines.js";
import { firstInSight, scrollBack, topOf } from "../frame/place.js";
import { tabBar } from "../frame/tab_bar.js";
import { renderedPlan } from "./rendered.js";
import { stateBadge } from "../lists/rows.js";
import { linesOf, passagesIn } from "./passage.js";

/** @import { Review } from "../item/review.js" */
/** @import { Keys, Place, View } from "../types.js" */

/** @typedef {(review: Review, signal: AbortSignal) => View} Tab */

const [PLAN, SOURCE, CHANGES, EDIT] = [0, 1, 2, 3];

/** @type {Tab} */
const sourceTab = (review, signal) => linePicker(sourceLines(review.text.source), review, signal);

/** @type {Tab} */
function planTab(review, signal) {
  const { blocks, source } = review.text;
  if (blocks?.length) {
    const rendered = renderedPlan(blocks);
    colourCode(rendered, signal);
    return linePicker(rendered, review, signal);
  }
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
  const { item: plan, diff, name, comments, feedback } = review.text.previous;
  const unfolded = [...review.draft.comments, ...review.item.answer.comments];
  const lines = diffLines(diff, { comments, label: name, unfolded });
  const tab = linePicker(lines, review, signal);
  const isSame = diff.added + diff.removed === 0;
  const title = el("strong", "", `${isSame ? "No changes" : "Changes"} since ${name}`);
  const since = [
    el("p", "", title, stateBadge(plan)),
    plan.summary !== review.item.summary && el("p", "quiet", `Its title was “${plan.summary}”.`),
    feedback && el("blockquote", "", feedback),
  ];
  tab.element.prepend(el("div", "since", ...since));
  return tab;
}

/** @type {Tab} */
function editingTab(review, signal) {
  const tab = review.item.answer.edited ? approvedEditTab(review) : editTab(review, signal);
  return { element: el("div", "", tab.element, displacedEdits(review, signal)) };
}

/** @param {Review} review */
export function planTabs(review) {
  const tabs = [planTab, sourceTab, changesTab, editingTab];
  const {
    element: bar,
    buttons,
    current,
    select,
  } = tabBar(["Plan", "Source", "Changes", "Edit"], show);
  const [changes, edit] = [buttons[CHANGES], buttons[EDIT]];
  const panel = el("div", { role: "tabpanel" });
  let shown = new AbortController();
  /** @type {Keys} */
  let tabKeys = {};

  /** @returns {Place} */
  function place() {
    const passage = scrollY > panel.offsetTop ? firstInSight(passagesIn(panel)) : undefined;
    return {
      focus: identityOf(review.item),
      tab: current(),
      at: passage?.dataset.start,
      top: passage && topOf(passage),
    };
  }

  /** @param {Place} place */
  function scrollToLine({ at, top = 0 }) {
    if (at)
      scrollBack(
        passagesIn(panel).find((passage) => linesOf(passage).endLine >= Number(at)),
        top,
      );
  }

  /** @param {number} index */
  function show(index) {
    if (buttons[index].hidden || index === current()) return;
    const before = place();
    shown.abort();
    shown = new AbortController();
    const tab = tabs[index](review, shown.signal);
    select(index);
    tabKeys = tab.keys ?? {};
    panel.replaceChildren(tab.element);
    if (before.at) panel.scrollIntoView();
    if (index <= SOURCE) scrollToLine(before);
    if (index === EDIT || review.edit === undefined) review.acknowledgeEdit();
    else review.changed();
  }

  const isEdited = () => review.edit !== undefined || review.item.answer.edited;
  changes.hidden = !review.text.previous;
  review.watch(() => {
    const hasEdits = isEdited() || review.displacedEdits.length > 0;
    edit.hidden = !hasEdits && !(review.isOpen && review.item.canEdit);
    edit.classList.toggle("marked", hasEdits);
  });
  review.watchFor(
    () => review.item.answer.edited,
    () => {
      const { previous } = review.text;
      fill(changes, ["Changes", previous && diffCounts(previous.diff)]);
      if (!review.item.answer.edited) return;
      edit.ariaSelected = "false";
      show(EDIT);
    },
  );
  review.signal.addEventListener("abort", () => shown.abort());
  show(isEdited() ? EDIT : review.isOpen && review.text.previous?.wasRead ? CHANGES : PLAN);

  /** @type {Keys} */
  const keys = {
    v: () => show(PLAN),
    s: () => show(SOURCE),
    d: () => show(CHANGES),
    E() {
      show(EDIT);
      if (current() === EDIT) panel.querySelector("textarea")?.focus();
    },
  };
  for (const key of PICKER_KEYS) keys[key] = () => tabKeys[key]?.();
  const { previousProblem } = review.text;
  const unread =
    previousProblem &&
    el(
      "p",
      "panel problem",
      `An earlier revision could not be read: ${previousProblem}. Reload to see what has changed since.`,
    );
  return {
    element: el("div", "", unread, bar, panel),
    keys,
    place,
    /** A session's address may lead to another revision by now. @param {Place} earlier */
    goTo(earlier) {
      if (earlier.focus !== identityOf(review.item)) return;
      if (!isEdited()) show(earlier.tab ?? PLAN);
      scrollToLine(earlier);
    },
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
