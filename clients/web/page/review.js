// One revision under review. Its text never changes: a newer revision is another Review.
import { revisionsAt } from "./address.js";
import { CallError, call, isNotFound, messageOf } from "./api.js";
import { openDraft } from "./draft.js";
import { hasRemarks } from "./draft_value.js";
import { isFreshStart, onLive } from "./live.js";

/** @import { Draft } from "./draft.js" */
/** @import { Plan, PlanText, Row } from "./types.js" */

const EARLIER_DRAFTS_MAX = 10;

export class Review extends EventTarget {
  /** Newest first. @type {Row[]} */
  revisions = [];
  /** The nearest earlier revision with remarks that were never sent. @type {Row | undefined} */
  unsentOn;
  /** The edit whose differences from the plan are on the screen. @type {string | undefined} */
  editOnScreen;
  isDeleted = false;
  isSending = false;
  problem = "";
  #refreshes = 0;

  /** @param {string} requestId @param {AbortSignal} signal */
  static async open(requestId, signal) {
    const { plan, text } = await call("open", { requestId });
    const review = new Review(plan, text, await openDraft(requestId), signal);
    await review.refresh();
    return review;
  }

  /** @param {Plan} plan @param {PlanText} text @param {Draft} draft @param {AbortSignal} signal */
  constructor(plan, text, draft, signal) {
    super();
    this.plan = plan;
    this.text = text;
    this.draft = draft;
    this.signal = signal;
    draft.addEventListener("change", () => this.changed(), { signal });
    onLive((event) => {
      if (isFreshStart(event)) draft.sync();
      const isOurs = event.type === "plan" && event.plan.address === plan.address;
      const isEarlierDraft =
        event.type === "draft" &&
        event.saved.requestId !== plan.requestId &&
        this.revisions.some(({ requestId }) => requestId === event.saved.requestId);
      if (isOurs || isEarlierDraft || isFreshStart(event)) this.refresh();
      if (event.type !== "draft") this.changed();
    }, signal);
  }

  get isOpen() {
    return this.plan.pending && !this.isDeleted;
  }

  /** What an approval would send in place of the agent's text. */
  get edit() {
    return this.plan.offer.canEdit ? this.draft.editedPlan : undefined;
  }

  get newer() {
    const [newest] = this.revisions;
    return newest && newest.revision > this.plan.revision ? newest : undefined;
  }

  changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** Calls `update` now, and after every change. @param {() => void} update */
  watch(update, signal = this.signal) {
    this.addEventListener("change", update, { signal });
    update();
  }

  /** Calls `draw` now, and when what `read` gives has changed. @param {() => unknown} read @param {() => void} draw */
  watchFor(read, draw, signal = this.signal) {
    let drawn = "";
    this.watch(() => {
      const state = JSON.stringify([read()]);
      if (state === drawn) return;
      drawn = state;
      draw();
    }, signal);
  }

  async refresh() {
    const turn = ++this.#refreshes;
    try {
      const plan = await call("plan", { requestId: this.plan.requestId });
      const revisions = await revisionsAt(plan.address);
      const unsentOn = plan.pending ? await this.#findUnsent(revisions) : undefined;
      if (turn !== this.#refreshes) return;
      this.isDeleted = plan.createdAt !== this.plan.createdAt;
      if (!this.isDeleted) Object.assign(this, { plan, revisions, unsentOn });
    } catch (error) {
      // Anything else is the link, whose return brings another refresh.
      if (isNotFound(error)) this.isDeleted = true;
    }
    this.changed();
  }

  /** @param {Row[]} revisions */
  async #findUnsent(revisions) {
    const earlier = revisions.filter(({ revision }) => revision < this.plan.revision);
    for (const row of earlier.slice(0, EARLIER_DRAFTS_MAX)) {
      const saved = await call("draft.get", { requestId: row.requestId }).catch(() => undefined);
      if (saved && hasRemarks(saved.draft)) return row;
    }
  }

  /** @param {{approved: boolean}} response */
  answer(response) {
    return this.#send(async () => {
      const { requestId, createdAt } = this.plan;
      const { feedback, comments } = this.draft.value;
      const editedPlan = response.approved ? this.edit : undefined;
      const answer = { response: { ...response, feedback }, comments, editedPlan };
      const { success } = await call("answer", { requestId, createdAt, ...answer });
      if (!success) throw new CallError("the plan had already ended", 409);
      await this.draft.clear(editedPlan === undefined ? this.draft.editedPlan : undefined);
    }, "Your answer");
  }

  /** Moves one revision's remarks to another. @param {Row} from @param {Row} into */
  carry(from, into) {
    return this.#send(async () => {
      await this.draft.sync();
      await call("draft.carry", { from: from.requestId, into: into.requestId });
      await this.draft.sync();
    }, "Carrying the draft");
  }

  /** Gives whether it worked. @param {() => Promise<void>} work @param {string} what */
  async #send(work, what) {
    if (this.isSending) return false;
    Object.assign(this, { isSending: true, problem: "" });
    const done = work().catch((error) => {
      const wasRefused = error instanceof CallError && error.status >= 400 && error.status < 500;
      this.problem = `${what} was not ${wasRefused ? "taken" : "confirmed"}: ${messageOf(error)}.`;
    });
    this.changed();
    await done;
    await this.refresh();
    this.isSending = false;
    this.changed();
    return !this.problem;
  }
}
