// The page of one item, of any kind. It shows that item, whatever happens in the inbox.
import { go, pinnedAddress } from "../frame/address.js";
import { answerPanel } from "./answer_panel.js";
import { button, el, fill } from "../frame/dom.js";
import { itemFacts, promptLine } from "./item_header.js";
import { jumpButton } from "../frame/jump.js";
import { KINDS } from "./kinds.js";
import { notices } from "./notices.js";
import { openNextItem } from "../lists/queue.js";
import { Review } from "./review.js";
import { stateBadge } from "../lists/rows.js";

/** @import { View } from "../types.js" */

/** @param {Review} review */
function revisionPicker({ item, revisions }) {
  if (revisions.length < 2)
    return item.revision > 1 && el("span", "badge", `revision ${item.revision}`);
  const options = revisions.map((row) =>
    el(
      "option",
      {
        value: row.pending ? row.address : pinnedAddress(row),
        selected: row.requestId === item.requestId,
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
  const { item } = review;
  const facts = itemFacts(item);
  const line = el("div", "byline");
  review.watchFor(
    () => [review.item.state, review.revisions],
    () => fill(line, [stateBadge(review.item), facts, toPane, revisionPicker(review)]),
  );
  const title = el("h1", "", item.title, " ", el("span", "short-id", item.shortId));
  const repeatsTitle = `${item.summary}\n`.startsWith(`${item.title}\n`);
  const rest = item.summary.slice(repeatsTitle ? item.title.length : 0).trim();
  const summary = KINDS[item.kind].panel === "beside" && rest && el("p", "summary", rest);
  return el("header", "review-header", title, line, promptLine(item), summary);
}

/** On a narrow screen the form is below the plan; this bar leads there. @param {Review} review @param {() => void} jump */
function jumpBar(review, jump) {
  const element = el("div", "jump-bar");
  review.watchFor(
    () => [review.item.state, review.isOpen],
    () =>
      fill(element, [
        stateBadge(review.item),
        button(review.isOpen ? "Answer" : "See how it ended", jump, "accent"),
      ]),
  );
  return element;
}

/** @param {string} requestId @param {AbortSignal} signal @returns {Promise<View>} */
export async function itemView(requestId, signal) {
  const review = await Review.open(requestId, signal);
  const kind = KINDS[review.item.kind];
  const body = kind.body(review);
  const panel = answerPanel(review, kind, body);
  const news = notices(review, kind.noun, () => body.showDisplacedEdits?.());
  const side = el("div", "side guarded", news, panel.element);
  if (kind.panel === "beside") body.element.append(jumpBar(review, () => side.scrollIntoView()));
  const toPane = jumpButton(review.item);
  const element = el(
    "div",
    `review panel-${kind.panel}`,
    header(review, toPane),
    body.element,
    side,
  );
  review.watchFor(
    () => [review.item.notice, review.textChanges, review.draft.changesFromElsewhere],
    () => (side.dataset.meaning = crypto.randomUUID()),
  );
  review.watch(() => {
    if (element.inert && !review.isSending && !review.isOpen)
      news.scrollIntoView({ block: "nearest" });
    // What was typed while an answer is on its way would not be sent.
    element.inert = review.isSending;
  });
  const keys = {
    ...body.keys,
    ...panel.keys,
    n: () => openNextItem(review.item),
    t: () => toPane?.click(),
  };
  return { element, title: review.item.title, keys, place: body.place, goTo: body.goTo };
}
