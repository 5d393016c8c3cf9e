// A turn's work: it fetches the diff that the person picks, and shows it once that disturbs nothing.
import { button, el, fill, setLabel } from "../frame/dom.js";
import { recall, remember } from "../frame/tab_storage.js";
import { PICKER_KEYS } from "../plan/line_picker.js";
import { call, idOf, identityOf, messageOf } from "../server/api.js";
import { Loader, RETRY_MS } from "../server/loader.js";
import { diffView } from "./diff_view.js";

/** @import { Review } from "../item/review.js" */
/** @import { Keys, LineComment, Place, View, Work } from "../types.js" */

const SPLIT_KEY = "split view";
const isWide = () => matchMedia("(width > 900px)").matches;

/** @param {Review} review @param {WeakSet<LineComment>} seen gains the comments that come into sight @returns {View} */
export function workView(review, seen) {
  const [size, holder] = [el("span", "work-size"), el("div")];
  const renew = button("", () => fetchDiff(ofTurn), "accent");
  const diffButtons = [false, true].map((turn) =>
    button(turn ? "Last turn" : "Whole task", () => fetchDiff(turn), "plain"),
  );
  const split = button("Split", toggleSplit, "plain split-switch");
  const bar = el("div", "work-bar", size, renew, ...diffButtons, split);
  const element = el("section", { className: "work", ariaLabel: "The work" }, bar, holder);
  const loader = new Loader(load, review.signal);
  let [ofTurn, isSplit] = [false, Boolean(recall(SPLIT_KEY)) && isWide()];
  /** Whether the person is waiting for the diff that comes next. */
  let isAskedFor = false;
  /** @type {Work | undefined} */
  let work;
  /** @type {ReturnType<typeof diffView> | undefined} */
  let view;
  /** Where they were before a reload. @type {Place | undefined} */
  let earlier;
  let shown = new AbortController();
  review.signal.addEventListener("abort", () => shown.abort());

  /** Whether drawing anew would move lines or a comment from under the person. */
  const isInUse = () =>
    Boolean((work?.files.length && !work.partial) || holder.querySelector(".card:not(.sent)"));
  const isOutdated = () => review.item.work !== work?.version;

  /** @param {Work} next */
  function draw(next) {
    const before = view?.place() ?? earlier;
    shown.abort();
    shown = new AbortController();
    work = next;
    view = diffView(work, isSplit, review, seen, shown.signal);
    holder.replaceChildren(view.element);
    update();
    if (before) view.goTo(before);
  }

  async function load() {
    try {
      const next = await call("work", { ...idOf(review.item), ofTurn });
      if (!review.signal.aborted && (isAskedFor || !isInUse())) draw(next);
      isAskedFor = false;
    } catch (error) {
      const problem = `The work cannot be shown: ${messageOf(error)}.`;
      if (view) setLabel(size, problem);
      else fill(holder, [el("p", "panel problem", problem)]);
      if (!review.gone) loader.after(RETRY_MS);
    }
  }

  /** @param {boolean} turn */
  function fetchDiff(turn) {
    [ofTurn, isAskedFor] = [turn, true];
    loader.now();
  }

  function toggleSplit() {
    if (!work || split.hidden || !(isSplit || isWide())) return;
    remember(SPLIT_KEY, (isSplit = !isSplit));
    draw(work);
  }

  function update() {
    const start = work?.ofTurn ? "in the last turn" : work?.start;
    setLabel(size, work?.size ? `${work.size} · ${start}` : "");
    size.title = size.textContent ?? "";
    renew.hidden = !review.isOpen || !isOutdated() || !isInUse();
    setLabel(renew, work?.files.length ? "Show the newer diff" : "Show the diff");
    size.hidden = !renew.hidden;
    diffButtons.forEach((one, at) => {
      one.hidden = !work?.hasBoth || !review.isOpen || !renew.hidden;
      one.ariaPressed = String(work?.ofTurn === Boolean(at));
    });
    split.hidden = !work?.files.some(({ lines }) => lines);
    split.ariaPressed = String(isSplit);
    element.classList.toggle("has-files", Boolean(work?.files.length || work?.hasBoth));
  }

  const hasAny = () =>
    Boolean(review.item.work || review.draft.comments.length || review.item.answer.comments.length);
  review.watch(() => {
    element.hidden = !view && !hasAny();
    update();
  });
  review.watchFor(
    () => [review.item.work, hasAny()],
    () => hasAny() && !isInUse() && loader.now(),
  );

  /** @type {Keys} */
  const keys = { s: toggleSplit, d: () => diffButtons[0].hidden || fetchDiff(!work?.ofTurn) };
  for (const key of [...PICKER_KEYS, ".", ",", "m", "z"]) keys[key] = () => view?.keys[key]();
  return {
    element,
    keys,
    place: () => ({ ...view?.place(), focus: identityOf(review.item) }),
    goTo: (where) => void (where.focus === identityOf(review.item) && (earlier = where)),
  };
}
