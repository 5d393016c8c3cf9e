// One item under review, of any kind. A plan's newer revision is another Review. Its text changes
// only to an edit that was approved.
import { revisionsOf } from "../frame/address.js";
import {
  CallError,
  call,
  idOf,
  isGone,
  messageOf,
  statusOf,
  wasTurnedDown,
} from "../server/api.js";
import { openDraft } from "../drafts/draft.js";
import { saveLeftovers } from "../drafts/draft_backup.js";
import { hasNotes } from "../drafts/draft_value.js";
import { Watched } from "../frame/watched.js";
import { isFreshStart, nextTurnOf, onLive } from "../server/live.js";
import { Loader, RETRY_MS } from "../server/loader.js";

/** @import { Draft } from "../drafts/draft.js" */
/** @import { Form, Item, Picks, PlanText, Row } from "../types.js" */

const EARLIER_DRAFTS_MAX = 10;
const RESUMING = "Resuming";

/** @param {string} what @param {unknown} error */
export function failureOf(what, error) {
  if (what === RESUMING && wasTurnedDown(error)) return `Not resumed: ${messageOf(error)}.`;
  if (statusOf(error) === 404) return `${what} was not taken: the item had already ended.`;
  if (statusOf(error) === 409) {
    return `${what} was not taken, and nothing was approved: another item has taken this item's id.`;
  }
  return `${what} was not ${wasTurnedDown(error) ? "taken" : "confirmed"}: ${messageOf(error)}.`;
}

/** @param {{success: boolean}} result of a call that ends an item */
function requireSuccess({ success }) {
  if (!success) throw new CallError("the item had already ended", 410);
}

/** @param {Row} item as it was shown @param {Picks} picks */
export const sendAnswer = (item, picks) =>
  call("answer", { ...idOf(item), picks }).then(requireSuccess);

export class Review extends Watched {
  /** Newest first. @type {Row[]} */
  revisions = [];
  /** The nearest earlier revision with a draft that was never sent. @type {{row: Row, hasNotes: boolean, hasEdit: boolean} | undefined} */
  unsentOn;
  /** The edit whose differences from the plan are on the screen. @type {string | undefined} */
  editOnScreen;
  /** The edit that the person wrote here, or chose to look at. @type {string | undefined} */
  #knownEdit;
  /** Set once the daemon cannot give the item, with its words unless the item was deleted. @type {{cause?: string} | undefined} */
  gone;
  /** How often the text that is to be approved has changed under the person. */
  textChanges = 0;
  isSending = false;
  wasResumed = false;
  problem = "";
  /** An answer whose reply did not come. Nothing more is sent until the item's state is known. @type {{picks: Picks, cause: string} | undefined} */
  doubt;
  #loader;

  /** @param {string} requestId @param {AbortSignal} signal */
  static async open(requestId, signal) {
    await saveLeftovers();
    const { item, text, saved } = await call("open", { requestId, withDraft: true });
    const review = new Review(item, text, await openDraft(item, saved), signal);
    // The item can be read meanwhile, and the buttons take longer than this to settle.
    review.#loader.now();
    return review;
  }

  /** @param {Item} item @param {PlanText} text @param {Draft} draft @param {AbortSignal} signal */
  constructor(item, text, draft, signal) {
    super(signal);
    this.item = item;
    this.text = text;
    this.draft = draft;
    this.#loader = new Loader(() => this.#load());
    this.#knownEdit = this.edit;
    draft.addEventListener("change", () => this.changed(), { signal });
    onLive((event) => {
      const ids = [item, ...this.revisions].map(({ requestId }) => requestId);
      const isDeletion =
        event.type === "deleted" && event.deleted.requestIds.some((id) => ids.includes(id));
      if (event.type === "deleted" && event.deleted.requestIds.includes(item.requestId))
        this.gone = {};
      if (isFreshStart(event) || isDeletion) draft.sync();
      const isOurs = event.type === "item" && event.item.address === item.address;
      if (isOurs && item.kind === "turn" && !event.item.pending) this.#noteEnding(event.item);
      const isEarlierDraft =
        event.type === "draft" &&
        event.draft.requestId !== item.requestId &&
        ids.includes(event.draft.requestId);
      if (isOurs || isEarlierDraft || isDeletion || isFreshStart(event)) this.#loader.now();
      if (event.type !== "draft") this.changed();
    }, signal);
  }

  /** A turn that got no reply is deleted as it ends, so it cannot be read again. @param {Row} row */
  #noteEnding({ digest, state, tone, ending = "" }) {
    if (digest === this.item.digest && this.item.pending)
      this.item = { ...this.item, pending: false, state, tone, ending };
  }

  /** Where a turn's agent has gone, its yes resumes the session. @returns {Form} */
  get form() {
    const { form, canResume } = this.item;
    if (!canResume) return form;
    const wordsLabel = "A prompt to resume with, if you like";
    const yes = "Resume with this prompt";
    return { ...form, yes, yesIfBlank: "Resume", wordsLabel, whyNoYes: undefined };
  }

  get isOpen() {
    return this.item.pending && !this.gone;
  }

  /** What an approval would send in place of the agent's text. */
  get edit() {
    return this.item.canEdit ? this.draft.editedPlan : undefined;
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
    if (this.item.conversation) return nextTurnOf(this.item);
    const [newest] = this.revisions;
    return newest && newest.revision > this.item.revision ? newest : undefined;
  }

  async #load() {
    const { doubt } = this;
    try {
      const [item, revisions] = await Promise.all([
        call("item", { ...idOf(this.item), picks: doubt?.picks }),
        revisionsOf(this.item),
      ]);
      const unsentOn = item.pending ? await this.#findUnsent(revisions) : undefined;
      const isNewlyEdited = item.answer.edited && !this.item.answer.edited;
      const { text } = isNewlyEdited ? await call("open", idOf(item)) : this;
      // The same text may have been deleted and sent again.
      this.gone = item.createdAt === this.item.createdAt ? undefined : {};
      if (JSON.stringify(item.detail) !== JSON.stringify(this.item.detail)) this.textChanges++;
      // This read may have begun before a turn's ending was told.
      const isStale = item.kind === "turn" && item.pending && !this.item.pending;
      if (!this.gone && !isStale) Object.assign(this, { item, text, revisions, unsentOn });
      if (doubt) this.#endDoubt(doubt);
      // The reply may have been lost, or another window may have sent this draft.
      if (this.item.answer.raw) this.draft.remove(this.item.answer.raw);
    } catch (error) {
      if (statusOf(error) === 409) this.gone = {};
      else if (isGone(error)) this.gone ??= { cause: messageOf(error) };
      else if (!this.signal.aborted) this.#loader.after(RETRY_MS);
      if (doubt && isGone(error) && this.item.kind === "turn") this.#endDoubt(doubt);
    }
    this.changed();
  }

  /** @param {{picks: Picks, cause: string}} doubt */
  #endDoubt({ picks, cause }) {
    this.doubt = undefined;
    const isDismissal = this.item.kind === "turn" && !picks.accepts;
    if (this.isOpen) this.problem = `Your answer did not arrive: ${cause}. Send it again.`;
    else if (this.item.hasThesePicks || isDismissal) this.problem = "";
    else this.problem = "Your answer was not taken: the item had already ended.";
  }

  /** @param {Row[]} revisions */
  async #findUnsent(revisions) {
    const earlier = revisions.filter(({ revision }) => revision < this.item.revision);
    for (const row of earlier.slice(0, EARLIER_DRAFTS_MAX)) {
      const saved = await call("draft.get", { requestId: row.requestId }).catch(() => undefined);
      const draft = saved?.draft ?? {};
      const found = { row, hasNotes: hasNotes(draft), hasEdit: Boolean(draft.editedPlan) };
      if (found.hasNotes || found.hasEdit) return found;
    }
  }

  /** Sends what the form held at the press, whatever arrives while it waits. @param {Picks} picks */
  answer(picks) {
    const resumes = picks.accepts && this.item.canResume;
    const deliver = async () => {
      if (!resumes) return sendAnswer(this.item, picks);
      await call("resume", { ...idOf(this.item), prompt: picks.feedback });
      this.wasResumed = true;
    };
    return this.#send(
      async () => {
        await this.draft.inTurn(deliver).catch((error) => {
          // A turn that has been resumed ends as dismissed.
          const sought = resumes ? { accepts: false } : picks;
          if (!wasTurnedDown(error)) this.doubt = { picks: sought, cause: messageOf(error) };
          throw error;
        });
        // Own words that a choice replaced were not sent. The refresh takes out the others.
        await this.draft.remove({ ...picks, texts: {} });
      },
      resumes ? RESUMING : "Your answer",
    );
  }

  handBack() {
    const handBack = () => call("handBack", idOf(this.item)).then(requireSuccess);
    return this.#send(handBack, "Handing it back");
  }

  /** Moves one revision's feedback and comments to another. @param {Row} from @param {Row} into */
  moveDraft(from, into) {
    return this.#send(async () => {
      await this.draft.sync();
      await this.draft.inTurn(() => call("draft.move", { from: idOf(from), into: idOf(into) }));
      await this.draft.sync();
    }, "Carrying the draft");
  }

  /** Gives whether it worked. @param {() => Promise<void>} work @param {string} what */
  async #send(work, what) {
    if (this.isSending) return false;
    Object.assign(this, { isSending: true, problem: "" });
    const done = work().catch((error) => {
      this.problem = failureOf(what, error);
      if (this.doubt) this.problem += " The page will say whether it arrived, once it can.";
    });
    this.changed();
    await done;
    this.isSending = !this.problem;
    this.changed();
    await this.#loader.now();
    this.isSending = false;
    this.changed();
    return !this.problem;
  }
}
