// The message that a reply with comments makes, as the agent will get it.
import { el, fill } from "../frame/dom.js";
import { hasNotes } from "../drafts/draft_value.js";
import { call, idOf, isRefusal, messageOf } from "../server/api.js";
import { Loader, RETRY_MS } from "../server/loader.js";

/** @import { Review } from "../item/review.js" */
/** @import { LineComment } from "../types.js" */

const TYPING_MS = 200;

/** @param {Review} review @param {WeakSet<LineComment>} seen gains the comments that it shows */
export function wholeReply(review, seen) {
  const { draft } = review;
  const inside = el("div");
  const summary = el("summary", "quiet", "Your whole reply, as the agent will get it");
  const element = el("details", "whole-reply", summary, inside);
  const loader = new Loader(load, review.signal);
  let isAskedFor = false;

  async function load() {
    if (!element.open) return;
    const [{ feedback, comments }, shown] = [draft.value, [...draft.comments]];
    if (!hasNotes(draft.value)) return fill(inside, [el("p", "quiet", "It is empty.")]);
    try {
      const picks = { accepts: true, feedback, comments };
      const { text } = await call("wholeReply", { ...idOf(review.item), picks });
      fill(inside, [el("pre", "panel", text)]);
      if (element.open) for (const comment of shown) seen.add(comment);
    } catch (error) {
      fill(inside, [el("p", "problem", `It cannot be made: ${messageOf(error)}.`)]);
      if (!isRefusal(error)) loader.after(RETRY_MS);
    }
    if (isAskedFor) element.scrollIntoView({ block: "nearest" });
    isAskedFor = false;
    review.changed();
  }

  element.ontoggle = () => loader.now();
  review.watchFor(
    () => [draft.value, draft.changesFromElsewhere],
    () => element.open && loader.afterPause(TYPING_MS),
  );
  const { expectsWork } = review.item;
  review.watch(() => {
    const takesReply = review.isOpen && !review.item.form.whyNoYes;
    element.hidden = !takesReply || !(expectsWork || draft.comments.length);
  });
  return {
    element,
    show() {
      isAskedFor = element.open = true;
      loader.now();
    },
  };
}
