// The plan that a turn's work is measured from, with what the person added as they approved it.
import { pinnedAddress } from "../frame/address.js";
import { el, fill } from "../frame/dom.js";
import { colourCode } from "../plan/colours.js";
import { sentCard } from "../plan/comment_card.js";
import { planPlacer } from "../plan/comment_placement.js";
import { showEditDiff } from "../plan/edit_diff.js";
import { stateBadge } from "../lists/rows.js";
import { call, isGone, messageOf } from "../server/api.js";
import { Loader, RETRY_MS } from "../server/loader.js";
import { documentOf } from "../turn/message.js";

/** @param {string} requestId @param {AbortSignal} signal */
export function approvedPlan(requestId, signal) {
  const element = el("div", "text-panel", el("p", "loading", "Loading…"));
  const loader = new Loader(async () => {
    try {
      const { item, text } = await call("open", { requestId });
      const { feedback, comments, edited } = item.answer;
      const [content, edit] = [documentOf(text), el("div")];
      const about = [
        el("p", "", el("a", { href: pinnedAddress(item) }, item.title), stateBadge(item)),
        feedback && el("blockquote", "", feedback),
        edited &&
          el("p", "quiet", "This is the plan as you edited it. Your changes are at its end."),
      ];
      fill(element, [el("div", "since", ...about), content, edit]);
      planPlacer(content)(comments.map((comment) => [comment, sentCard(comment, "your note")]));
      colourCode(content, signal);
      if (edited) await showEditDiff(edit, item);
    } catch (error) {
      fill(element, [el("p", "strip problem", `The plan cannot be shown: ${messageOf(error)}.`)]);
      if (!isGone(error)) loader.after(RETRY_MS);
    }
  }, signal);
  loader.now();
  return element;
}
