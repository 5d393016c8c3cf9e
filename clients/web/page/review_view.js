import { go, pinnedAddress } from "./address.js";
import { answerForm } from "./answer_form.js";
import { button, el, fill } from "./dom.js";
import { itemFacts, promptLine } from "./item_header.js";
import { jumpButton } from "./jump.js";
import { notices } from "./notices.js";
import { openNextItem } from "./queue.js";
import { Review } from "./review.js";
import { stateBadge } from "./rows.js";
import { planTabs } from "./tabs.js";

/** @import { View } from "./types.js" */

/** @param {Review} review */
function revisionPicker({ plan, revisions }) {
  if (revisions.length < 2)
    return plan.revision > 1 && el("span", "badge", `revision ${plan.revision}`);
  const options = revisions.map((row) =>
    el(
      "option",
      {
        value: row.pending ? row.address : pinnedAddress(row),
        selected: row.requestId === plan.requestId,
      },
      `Revision ${row.revision} · ${row.state}`,
    ),
  );
  const picker = el("select", { ariaLabel: "Revision" }, ...options);
  picker.onchange = () => go(picker.value);
  return picker;
}

/** @param {Review} review @param {HTMLElement | undefined} toPane */
function header(review, toPane) {
  const { plan } = review;
  const facts = itemFacts(plan);
  const line = el("div", "byline");
  review.watchFor(
    () => [review.plan.state, review.revisions],
    () => fill(line, [stateBadge(review.plan), facts, toPane, revisionPicker(review)]),
  );
  const title = el("h1", "", plan.title, " ", el("span", "short-id", plan.shortId));
  const repeatsTitle = `${plan.summary}\n`.startsWith(`${plan.title}\n`);
  const rest = plan.summary.slice(repeatsTitle ? plan.title.length : 0).trim();
  const summary = rest && el("p", "summary", rest);
  return el("header", "review-header", title, line, promptLine(plan), summary);
}

/** On a narrow screen the form is below the plan; this bar leads there. @param {Review} review @param {() => void} jump */
function jumpBar(review, jump) {
  const element = el("div", "jump-bar");
  review.watchFor(
    () => [review.plan.state, review.isOpen],
    () =>
      fill(element, [
        stateBadge(review.plan),
        button(review.isOpen ? "Answer" : "See how it ended", jump, "accent"),
      ]),
  );
  return element;
}

/** @param {string} requestId @param {AbortSignal} signal @returns {Promise<View>} */
export async function reviewView(requestId, signal) {
  const review = await Review.open(requestId, signal);
  const tabs = planTabs(review);
  const form = answerForm(review, tabs.showWhatIsApproved);
  const side = el("div", "side", notices(review, tabs.showDisplacedEdits), form.element);
  const jump = () => {
    side.scrollIntoView();
    form.settle(); // the answer buttons land under the finger
  };
  tabs.element.append(jumpBar(review, jump));
  const toPane = jumpButton(review.plan);
  const element = el("div", "review", header(review, toPane), tabs.element, side);
  // What was typed while an answer is on its way would not be sent.
  review.watch(() => (element.inert = review.isSending));
  const keys = {
    ...tabs.keys,
    ...form.keys,
    n: () => openNextItem(review.plan),
    t: () => toPane?.click(),
  };
  return { element, title: review.plan.title, keys, place: tabs.place, goTo: tabs.goTo };
}
