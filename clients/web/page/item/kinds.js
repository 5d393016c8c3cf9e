// How each kind of item shows its own text. The rest of its page, and its form, is the same for all.
import { detailBody, givenAnswersBody } from "./ask_bodies.js";
import { planTabs } from "../plan/tabs.js";
import { turnBody } from "../turn/turn_body.js";

/** @import { Review } from "./review.js" */
/** @import { Body, Item } from "../types.js" */

/**
 * @typedef {object} Kind
 * @property {string} noun
 * @property {"beside" | "below"} panel where the answer panel is, on a wide screen
 * @property {(review: Review) => Body} body
 */

/** @type {Record<Item["kind"], Kind>} */
export const KINDS = {
  plan: { noun: "plan", panel: "beside", body: planTabs },
  question: { noun: "question", panel: "below", body: givenAnswersBody },
  permission: { noun: "permission prompt", panel: "below", body: detailBody },
  turn: { noun: "turn", panel: "below", body: turnBody },
};
