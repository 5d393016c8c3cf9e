// An item's unsent answer. It sends its changes, and the daemon joins them with those of
// other windows. It takes the daemon's copy only while it has nothing unsaved. The draft of a turn
// that has been deleted goes on as that of its session's next turn.
import { call, idOf, identityOf, isGone, isRefusal, messageOf, saveDraft } from "../server/api.js";
import { keepBackup, saveLeftovers } from "./draft_backup.js";
import {
  hasNotes,
  isSame,
  normalised,
  typedTexts,
  withSameObjects,
  without,
} from "./draft_value.js";
import { isFreshStart, live, nextTurnOf, onLive } from "../server/live.js";

/** @import { DraftChange, TurnPlace } from "../server/api.js" */
/** @import { DraftValue, LineComment, Row, SavedDraft } from "../types.js" */

const SAVE_MS = 400;
const RETRY_MS = 5000;

/** An input method loses its unfinished word if the field's text is set. */
let isComposing = false;

/** @param {Row} row @returns {TurnPlace | undefined} */
const turnPlaceOf = ({ conversation, requestId, sessionKey, createdAt }) =>
  conversation ? { requestId, sessionKey, createdAt } : undefined;

/** Change the fields, then call `touch`. It fires "change". */
export class Draft extends EventTarget {
  feedback = "";
  /** @type {LineComment[]} */
  comments = [];
  /** @type {string | undefined} */
  editedPlan;
  /** @type {string | undefined} */
  choice;
  /** A question's own words, by their part's index. @type {Record<string, string>} */
  texts = {};
  /** The marks of the files that have been read. @type {Record<string, boolean>} */
  read = {};
  /** Why the last call failed. */
  problem = "";
  /** The daemon will not take it as it is. */
  isRefused = false;
  isBackedUp = false;
  /** Its item was deleted, or another has its id, so there is nowhere to save it. */
  isItemGone = false;
  /** How often another window's changes have been taken in. */
  changesFromElsewhere = 0;
  /** @type {SavedDraft} */
  #saved;
  /** What the next change is made from. @type {DraftValue} */
  #base = {};
  /** A save that has had no reply. It is sent again as it was. @type {DraftChange | undefined} */
  #unconfirmed;
  #writer = crypto.randomUUID();
  #serial = 0;
  /** @type {Promise<unknown>} */
  #calls = Promise.resolve();
  #timer = 0;

  /** @param {Row} item @param {SavedDraft} saved */
  constructor(item, saved) {
    super();
    this.id = idOf(item);
    this.turn = turnPlaceOf(item);
    this.#saved = saved;
    this.#takeSaved();
  }

  get value() {
    return normalised(this);
  }

  get isSaved() {
    return !this.#unconfirmed && isSame(this, this.#base);
  }

  /** Whether its changes can still be saved somewhere. */
  get hasPlace() {
    return !this.isItemGone || Boolean(this.turn);
  }

  /** @returns {string} */
  get status() {
    const { isSaved, value } = this;
    // A choice alone is not worth a word.
    if (isSaved && !typedTexts(value).length && value.editedPlan === undefined) return "";
    if (!this.hasPlace) return "Draft not saved";
    if (isSaved) return "Draft saved";
    if (!this.problem) return "Saving…";
    return this.isBackedUp ? "Draft kept in this browser" : "Draft not saved";
  }

  get stored() {
    return this.#saved.draft;
  }

  get displacedEdits() {
    return this.#saved.displacedEdits ?? [];
  }

  touch() {
    this.#syncIn(SAVE_MS);
    this.dispatchEvent(new Event("change"));
  }

  /** Takes out what was sent or discarded, and keeps what another window has added since. @param {DraftValue} part */
  remove(part) {
    const rest = without(this, part);
    if (isSame(rest, this)) return undefined;
    Object.assign(this, rest);
    this.touch();
    return this.sync();
  }

  /** Puts another edit in place of this one, which joins the displaced. @param {string} editedPlan */
  replaceEdit(editedPlan) {
    return this.inTurn(() => {
      this.editedPlan = editedPlan;
      this.#base = { ...this.#base, editedPlan: undefined };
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
    this.#backUp();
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
    if (version > this.#saved.version) await this.sync();
  }

  /** @param {number} delay */
  #syncIn(delay) {
    this.#timer ||= setTimeout(() => this.sync(), delay);
  }

  /** @returns {DraftChange} */
  #nextChange() {
    const [writer, serial, baseVersion] = [this.#writer, this.#serial + 1, this.#saved.version];
    const { id, turn, value: draft } = this;
    return { ...id, baseVersion, base: this.#base, draft, writer, serial, turn };
  }

  #backUp() {
    const changes = [this.#unconfirmed ?? [], isSame(this, this.#base) ? [] : this.#nextChange()];
    const isKept = keepBackup(this.#writer, this.hasPlace ? changes.flat() : []);
    this.isBackedUp = isKept && (this.isItemGone ? this.hasPlace : !this.isRefused);
  }

  /** @param {DraftChange} change */
  async #send(change) {
    try {
      this.#saved = await saveDraft(change);
      this.#unconfirmed = undefined;
    } catch (error) {
      if (isRefusal(error)) [this.#base, this.#unconfirmed] = [change.base, undefined];
      throw error;
    }
  }

  /** @param {true} [dropDisplaced] */
  async #sendChanges(dropDisplaced) {
    // So that all that is typed in an outage arrives as one change.
    if (live.connection.endsWith("away"))
      throw new Error(`the ${live.connection.replace(" ", " is ")}`);
    if (this.#unconfirmed) await this.#send(this.#unconfirmed);
    if (this.isSaved && !dropDisplaced) return;
    const change = (this.#unconfirmed = { ...this.#nextChange(), dropDisplaced });
    [this.#base, this.#serial] = [change.draft, change.serial];
    this.#backUp();
    await this.#send(change);
  }

  #takeSaved() {
    const {
      feedback = "",
      comments = [],
      editedPlan,
      choice,
      texts = {},
      read = {},
    } = this.#saved.draft;
    if (!isSame(this, this.#saved.draft)) this.changesFromElsewhere++;
    this.comments = withSameObjects(this.comments, comments);
    Object.assign(this, { feedback, editedPlan, choice, texts, read });
    this.#base = this.value;
  }

  /** @param {true} [dropDisplaced] @returns {Promise<void>} */
  async #exchange(dropDisplaced) {
    try {
      if (this.isSaved && !dropDisplaced) this.#saved = await call("draft.get", this.id);
      else await this.#sendChanges(dropDisplaced);
      if (this.isSaved && !isComposing) this.#takeSaved();
      Object.assign(this, { problem: "", isItemGone: false, isRefused: false });
    } catch (error) {
      const next = isGone(error) && this.turn && hasNotes(this) && nextTurnOf(this.turn);
      if (next && next.createdAt > (this.turn?.createdAt ?? 0)) {
        [this.id, this.turn] = [idOf(next), turnPlaceOf(next)];
        return this.#exchange();
      }
      Object.assign(this, {
        problem: messageOf(error),
        isItemGone: isGone(error),
        isRefused: isRefusal(error),
      });
    }
    this.#backUp();
    if (!this.isSaved && !this.isItemGone) this.#syncIn(this.problem ? RETRY_MS : SAVE_MS);
    this.dispatchEvent(new Event("change"));
  }
}

/** A draft outlives its view, which may close before it is saved. @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {Row} item @param {SavedDraft} saved a moment ago */
export async function openDraft(item, saved) {
  const known = drafts.get(identityOf(item));
  const draft = known ?? new Draft(item, saved);
  drafts.set(identityOf(item), draft);
  const synced = draft.sync();
  if (known) await synced;
  return draft;
}

const unsaved = () => [...drafts.values()].filter((draft) => !draft.isSaved && draft.hasPlace);

export const hasUnsavedDraft = () => unsaved().some((draft) => !draft.isItemGone);

export function keepDraftsSaved() {
  const saveNow = () => unsaved().forEach((draft) => draft.sync());
  onLive((event) => {
    if (event.type === "draft") {
      const { requestId, version } = event.draft;
      for (const draft of drafts.values())
        if (draft.id.requestId === requestId) draft.catchUp(version);
    }
    if (event.type === "item" && event.item.conversation && event.item.pending)
      for (const draft of drafts.values())
        if (hasNotes(draft) && draft.turn?.sessionKey === event.item.sessionKey) draft.sync();
    if (!isFreshStart(event)) return;
    saveNow();
    saveLeftovers();
  });
  addEventListener("compositionstart", () => (isComposing = true));
  addEventListener("compositionend", () => {
    isComposing = false;
    for (const draft of drafts.values()) if (!isSame(draft, draft.stored)) draft.touch();
  });
  document.addEventListener("visibilitychange", saveNow);
  addEventListener("pagehide", saveNow);
  addEventListener("beforeunload", (event) => {
    saveNow();
    if (unsaved().some((draft) => !draft.isBackedUp)) event.preventDefault();
  });
}
