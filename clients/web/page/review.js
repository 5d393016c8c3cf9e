// One revision under review. A newer revision is another Review. Its text changes only to an edit that was approved.
import { revisionsOf } from "./address.js";
import { inDoubt } from "./answer_button.js";
import {
  CallError,
  call,
  idOf,
  isGone,
  latestOnly,
  messageOf,
  statusOf,
  wasTurnedDown,
} from "./api.js";
import { openDraft } from "./draft.js";
import { saveLeftovers } from "./draft_backup.js";
import { hasRemarks, isSame } from "./draft_value.js";
import { isFreshStart, onLive } from "./live.js";

/** @import { Draft } from "./draft.js" */
/** @import { AnswerParams, DraftValue, Plan, PlanText, Row } from "./types.js" */

const EARLIER_DRAFTS_MAX = 10;

/** @param {string} what @param {unknown} error */
function failureOf(what, error) {
  if (statusOf(error) === 409) {
    return `${what} was not taken, and nothing was approved: another plan has taken this plan's id.`;
  }
  return `${what} was not ${wasTurnedDown(error) ? "taken" : "confirmed"}: ${messageOf(error)}.`;
}

export class Review extends EventTarget {
  /** Newest first. @type {Row[]} */
  revisions = [];
  /** The nearest earlier revision with a draft that was never sent. @type {{row: Row, hasRemarks: boolean, hasEdit: boolean} | undefined} */
  unsentOn;
  /** The edit whose differences from the plan are on the screen. @type {string | undefined} */
  editOnScreen;
  /** The edit that the person wrote here, or chose to look at. @type {string | undefined} */
  #knownEdit;
  isDeleted = false;
  isSending = false;
  problem = "";
  /** An answer whose reply did not come. Nothing more is sent until the plan's state is known. @type {{sent: DraftValue, cause: string} | undefined} */
  doubt;
  #inTurn = latestOnly();

  /** @param {string} requestId @param {AbortSignal} signal */
  static async open(requestId, signal) {
    await saveLeftovers();
    const { plan, text, saved } = await call("open", { requestId, withDraft: true });
    const review = new Review(plan, text, await openDraft(plan, saved), signal);
    // The plan can be read meanwhile, and the buttons take longer than this to settle.
    review.refresh();
    return review;
  }

  /** @param {Plan} plan @param {PlanText} text @param {Draft} draft @param {AbortSignal} signal */
  constructor(plan, text, draft, signal) {
    super();
    this.plan = plan;
    this.text = text;
    this.draft = draft;
    this.signal = signal;
    this.#knownEdit = this.edit;
    draft.addEventListener("change", () => this.changed(), { signal });
    onLive((event) => {
      const ids = [plan, ...this.revisions].map(({ requestId }) => requestId);
      const isDeletion =
        event.type === "deleted" && event.deleted.requestIds.some((id) => ids.includes(id));
      if (isFreshStart(event) || isDeletion) draft.sync();
      const isOurs = event.type === "plan" && event.plan.address === plan.address;
      const isEarlierDraft =
        event.type === "draft" &&
        event.saved.requestId !== plan.requestId &&
        ids.includes(event.saved.requestId);
      if (isOurs || isEarlierDraft || isDeletion || isFreshStart(event)) this.refresh();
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

  /** Another window has made, changed or discarded the edit, and the person may not have noticed. */
  get hasUnknownEdit() {
    return this.edit !== this.#knownEdit;
  }

  /** Whether the text that an approval would send is the one that the person has before them. */
  get showsWhatIsApproved() {
    return !this.hasUnknownEdit && this.edit === this.editOnScreen;
  }

  get displacedEdits() {
    return this.draft.displacedEdits.filter((text) => text !== this.edit);
  }

  acknowledgeEdit() {
    this.#knownEdit = this.edit;
    this.changed();
  }

  /** Typing into another window's edit does not acknowledge it. @param {string | undefined} text */
  setEdit(text) {
    if (!this.hasUnknownEdit) this.#knownEdit = text;
    this.draft.editedPlan = text;
    this.draft.touch();
  }

  /** @param {string} text one of the displaced edits */
  async restoreEdit(text) {
    await this.draft.sync();
    this.#knownEdit = text;
    await this.draft.replaceEdit(text);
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

  refresh() {
    return this.#inTurn(() => this.#load());
  }

  async #load() {
    try {
      const { doubt } = this;
      const [plan, revisions] = await Promise.all([
        call("plan", idOf(this.plan)),
        revisionsOf(this.plan),
      ]);
      const unsentOn = plan.pending ? await this.#findUnsent(revisions) : undefined;
      const isNewlyEdited = plan.answer.edited && !this.plan.answer.edited;
      const { text } = isNewlyEdited ? await call("open", idOf(plan)) : this;
      // The same text may have been deleted and sent again.
      this.isDeleted = plan.createdAt !== this.plan.createdAt;
      if (!this.isDeleted) Object.assign(this, { plan, text, revisions, unsentOn });
      if (doubt) this.#endDoubt(doubt);
      // The reply may have been lost, or another window may have sent this draft.
      if (!this.plan.pending && !this.isSending) this.draft.remove(this.plan.answer.raw);
    } catch (error) {
      // Anything else is an outage, whose end brings another refresh.
      if (isGone(error)) this.isDeleted = true;
    }
    this.changed();
  }

  /** @param {{sent: DraftValue, cause: string}} doubt */
  #endDoubt({ sent, cause }) {
    this.doubt = undefined;
    if (this.plan.pending) this.problem = `Your answer did not arrive: ${cause}. Send it again.`;
    else
      this.problem = isSame(sent, this.plan.answer.raw)
        ? ""
        : "Your answer was not taken: the plan had already ended.";
  }

  /** @param {Row[]} revisions */
  async #findUnsent(revisions) {
    const earlier = revisions.filter(({ revision }) => revision < this.plan.revision);
    for (const row of earlier.slice(0, EARLIER_DRAFTS_MAX)) {
      const saved = await call("draft.get", { requestId: row.requestId }).catch(() => undefined);
      const found = {
        row,
        hasRemarks: hasRemarks(saved?.draft ?? {}),
        hasEdit: Boolean(saved?.draft.editedPlan),
      };
      if (found.hasRemarks || found.hasEdit) return found;
    }
  }

  /** Sends the draft as it is at the press, whatever arrives while it waits. @param {AnswerParams} params */
  answer(params) {
    const { feedback, comments } = this.draft.value;
    const editedPlan = params.response.approved ? this.edit : undefined;
    const answer = {
      ...idOf(this.plan),
      createdAt: this.plan.createdAt,
      ...params,
      response: { ...params.response, feedback },
      comments,
      editedPlan,
    };
    return this.#send(async () => {
      const sent = { feedback, comments, editedPlan };
      const { success } = await this.draft
        .inTurn(() => call("answer", answer))
        .catch((error) => {
          if (!wasTurnedDown(error)) this.doubt = { sent, cause: messageOf(error) };
          throw error;
        });
      if (!success) throw new CallError("the plan had already ended", 410);
      await this.draft.remove(sent);
    }, "Your answer");
  }

  handBack() {
    return this.#send(async () => {
      await call("ask.handBack", idOf(this.plan));
    }, "Handing it back");
  }

  /** Moves one revision's remarks to another. @param {Row} from @param {Row} into */
  carry(from, into) {
    return this.#send(async () => {
      await this.draft.sync();
      const params = {
        from: from.requestId,
        fromDigest: from.digest,
        into: into.requestId,
        intoDigest: into.digest,
      };
      await this.draft.inTurn(() => call("draft.carry", params));
      await this.draft.sync();
    }, "Carrying the draft");
  }

  /** Gives whether it worked. @param {() => Promise<void>} work @param {string} what */
  async #send(work, what) {
    if (this.isSending) return false;
    Object.assign(this, { isSending: true, problem: "" });
    const done = work().catch(
      (error) => (this.problem = this.doubt ? inDoubt(this.doubt.cause) : failureOf(what, error)),
    );
    this.changed();
    await done;
    this.isSending = !this.problem;
    this.changed();
    await this.refresh();
    this.isSending = false;
    this.changed();
    return !this.problem;
  }
}
