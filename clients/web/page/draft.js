// A plan's unsent review, kept in step with the daemon's copy.
import { call, idOf, identityOf, isGone, messageOf } from "./api.js";
import { dropBackup, keepBackup, saveLeftovers } from "./draft_backup.js";
import { isSame, normalised, rebased, without } from "./draft_value.js";
import { isFreshStart, onLive } from "./live.js";

/** @import { DraftValue, LineComment, Row, SavedDraft } from "./types.js" */

const SAVE_MS = 400;
const RETRY_MS = 5000;
// The daemon merges a save from a stale version, and keeps the edit that it displaces.
const STALE_VERSION = 0;

/** Change the fields, then call `touch`. It fires "change". */
export class Draft extends EventTarget {
  feedback = "";
  /** @type {LineComment[]} */
  comments = [];
  /** @type {string | undefined} */
  editedPlan;
  /** Why the last call failed. */
  problem = "";
  isSaved = true;
  isBackedUp = false;
  /** Its plan was deleted, or another has its id, so there is nowhere to save it. */
  isPlanGone = false;
  /** How often another window's changes have been taken in. */
  changesFromElsewhere = 0;
  /** @type {SavedDraft} */
  #base = { version: 0, draft: {} };
  /** @type {Promise<unknown>} */
  #calls = Promise.resolve();
  #timer = 0;

  /** @param {Row} plan */
  constructor(plan) {
    super();
    this.id = idOf(plan);
  }

  get value() {
    return normalised(this);
  }

  get displacedEdits() {
    return this.#base.displacedEdits ?? [];
  }

  touch() {
    this.isSaved = false;
    this.#syncIn(SAVE_MS);
    this.dispatchEvent(new Event("change"));
  }

  /** Takes out what was sent or discarded, and keeps what another window has added since. @param {DraftValue} part */
  remove(part) {
    Object.assign(this, without(this, part));
    this.touch();
    return this.sync();
  }

  /** Puts another edit in place of this one, which joins the displaced. @param {string} editedPlan */
  replaceEdit(editedPlan) {
    return this.inTurn(() => {
      this.editedPlan = editedPlan;
      this.#base.version = STALE_VERSION;
      return this.#exchange();
    });
  }

  /** Drops nothing if another edit has been displaced that the person has not seen. */
  dropDisplaced() {
    const seen = [this.editedPlan, ...this.displacedEdits];
    return this.inTurn(async () => {
      await this.#exchange();
      if (this.displacedEdits.every((text) => seen.includes(text))) await this.#exchange(true);
    });
  }

  /** Saves what has changed, and takes in what other UIs saved. Never rejects. */
  sync() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.isSaved) this.#backUp();
    return this.inTurn(() => this.#exchange());
  }

  /**
   * Runs calls after the saves so far and before any later one. The server keeps no order.
   * @template T @param {() => Promise<T>} work
   */
  inTurn(work) {
    const done = this.#calls.then(work);
    this.#calls = Promise.allSettled([done]);
    return done;
  }

  /** @param {number} version that someone, perhaps this page, has saved */
  async catchUp(version) {
    await this.#calls;
    if (version > this.#base.version) await this.sync();
  }

  /** @param {number} delay */
  #syncIn(delay) {
    this.#timer ||= setTimeout(() => this.sync(), delay);
  }

  #backUp() {
    this.isBackedUp = keepBackup(this.id, this.#base.version, this.value);
  }

  /** @param {true} [dropDisplaced] */
  async #exchange(dropDisplaced) {
    const { id, value: sent } = this;
    const { version: baseVersion, draft: base } = this.#base;
    try {
      this.#base = await (isSame(sent, base) && !dropDisplaced
        ? call("draft.get", id)
        : call("draft.save", { ...id, baseVersion, draft: sent, dropDisplaced }));
      const theirs = this.#base.draft;
      const merged = rebased(base, sent, this, theirs);
      if (!isSame(merged, this)) this.changesFromElsewhere++;
      Object.assign(this, merged, { problem: "", isPlanGone: false });
      // Another window's edit came while one was being typed here.
      const ours = [base, sent, this].map(({ editedPlan }) => editedPlan);
      if (theirs.editedPlan && !ours.includes(theirs.editedPlan))
        this.#base.version = STALE_VERSION;
    } catch (error) {
      this.problem = messageOf(error);
      this.isPlanGone = isGone(error);
    }
    this.isSaved = isSame(this, this.#base.draft);
    if (this.isSaved || this.isPlanGone) {
      dropBackup(id);
    } else {
      this.#backUp();
      this.#syncIn(this.problem ? RETRY_MS : SAVE_MS);
    }
    this.dispatchEvent(new Event("change"));
  }
}

/** A draft outlives its view, which may close before it is saved. @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {Row} plan */
export async function openDraft(plan) {
  await saveLeftovers();
  const draft = drafts.get(identityOf(plan)) ?? new Draft(plan);
  drafts.set(identityOf(plan), draft);
  await draft.sync();
  return draft;
}

export function keepDraftsSaved() {
  const unsaved = () => [...drafts.values()].filter((draft) => !draft.isSaved && !draft.isPlanGone);
  const saveNow = () => unsaved().forEach((draft) => draft.sync());
  onLive((event) => {
    if (event.type === "draft") {
      const { requestId, version } = event.saved;
      for (const draft of drafts.values())
        if (draft.id.requestId === requestId) draft.catchUp(version);
    }
    if (!isFreshStart(event)) return;
    saveNow();
    saveLeftovers();
  });
  document.addEventListener("visibilitychange", saveNow);
  addEventListener("pagehide", saveNow);
  addEventListener("beforeunload", (event) => {
    saveNow();
    if (unsaved().some((draft) => !draft.isBackedUp)) event.preventDefault();
  });
}
