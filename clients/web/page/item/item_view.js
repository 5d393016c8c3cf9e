// The page of one item, of any kind. It shows that item, whatever happens in the inbox.
import { answerPanel } from "./answer_panel.js";
import { button, el } from "../frame/dom.js";
import { itemHeader } from "./item_header.js";
import { jumpButton } from "../frame/jump.js";
import { KINDS } from "./kinds.js";
import { notices } from "./notices.js";
import { openNextItem } from "../lists/queue.js";
import { stateBadge } from "../lists/rows.js";

/** @import { Review } from "./review.js" */
/** @import { View } from "../types.js" */

/** A message with more lines or characters may well be longer than a screen. */
const [SHORT_LINES, SHORT_CHARACTERS] = [24, 1000];

/** @param {string} text */
const isLong = (text) => text.length > SHORT_CHARACTERS || text.split("\n").length > SHORT_LINES;

/** The form may be far below the text; this bar leads there. @param {Review} review @param {() => void} jump */
function jumpBar(review, jump) {
  return review.keepFilled(el("div", "jump-bar"), () => [
    stateBadge(review.item),
    button(review.isOpen ? "Answer" : "See how it ended", jump, "accent"),
  ]);
}

/** @param {Review} review @param {HTMLElement} [sequel] to stand under how it ended @returns {View} */
export function itemView(review, sequel) {
  const kind = KINDS[review.item.kind];
  const body = kind.body(review);
  const panel = answerPanel(review, kind, body);
  const news = notices(review, kind.noun, () => body.showDisplacedEdits?.());
  const aftermath = el("div", "aftermath", news, sequel);
  const side = el("div", "side guarded", aftermath, panel.element, body.wholeReply);
  if (kind.panel === "beside" || isLong(review.text.source))
    body.element.append(jumpBar(review, () => side.scrollIntoView()));
  if (review.item.expectsWork) body.work?.append(jumpBar(review, () => side.scrollIntoView()));
  const toPane = jumpButton(review.item);
  const header = itemHeader(review, toPane, kind.panel === "beside");
  const element = el("div", `review panel-${kind.panel}`, header);
  // The work comes last, so that nothing moves when its diff arrives.
  if (body.work) element.append(el("div", "talk", body.element, side), body.work);
  else element.append(body.element, side);
  review.watchFor(
    () => [review.item.notice, review.textChanges, review.draft.changesFromElsewhere],
    () => (side.dataset.meaning = crypto.randomUUID()),
  );
  review.watch(() => {
    if (element.inert && !review.isSending && !review.isOpen)
      aftermath.scrollIntoView({ block: "nearest" });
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
