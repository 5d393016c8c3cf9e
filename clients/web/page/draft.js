// A plan's unsent review, kept in step with the daemon's copy.
import { call, messageOf } from "./api.js";
import { saveLeftovers, shelve, unshelve } from "./draft_shelf.js";
import { isSame, normalised, rebased } from "./draft_value.js";
import { isFreshStart, onLive } from "./live.js";

/** @import { DraftValue, LineComment } from "./types.js" */

const SAVE_MS = 400;
const RETRY_MS = 5000;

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
  isShelved = false;
  /** @type {{version: number, draft: DraftValue}} */
  #base = { version: 0, draft: {} };
  #calls = Promise.resolve();
  #timer = 0;

  /** @param {string} requestId */
  constructor(requestId) {
    super();
    this.requestId = requestId;
  }

  get value() {
    return normalised(this);
  }

  touch() {
    this.isSaved = false;
    this.#syncIn(SAVE_MS);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} [editedPlan] an edit to keep */
  clear(editedPlan) {
    Object.assign(this, { feedback: "", comments: [], editedPlan });
    this.touch();
    return this.sync();
  }

  /** Saves what has changed, and takes in what other UIs saved. Never rejects. */
  sync() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.isSaved) this.#shelve();
    return (this.#calls = this.#calls.then(() => this.#exchange()));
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

  #shelve() {
    this.isShelved = shelve(this.requestId, this.#base.version, this.value);
  }

  async #exchange() {
    const { requestId, value: sent } = this;
    const { version: baseVersion, draft: base } = this.#base;
    try {
      this.#base = await (isSame(sent, base)
        ? call("draft.get", { requestId })
        : call("draft.save", { requestId, baseVersion, draft: sent }));
      Object.assign(this, rebased(base, sent, this, this.#base.draft), { problem: "" });
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.isSaved = isSame(this, this.#base.draft);
    if (this.isSaved) {
      unshelve(requestId);
    } else {
      this.#shelve();
      this.#syncIn(this.problem ? RETRY_MS : SAVE_MS);
    }
    this.dispatchEvent(new Event("change"));
  }
}

/** A draft outlives its view, which may close before it is saved. @type {Map<string, Draft>} */
const drafts = new Map();

/** @param {string} requestId */
export async function openDraft(requestId) {
  await saveLeftovers();
  const draft = drafts.get(requestId) ?? new Draft(requestId);
  drafts.set(requestId, draft);
  await draft.sync();
  return draft;
}

export function keepDraftsSaved() {
  const saveNow = () => drafts.forEach((draft) => draft.isSaved || draft.sync());
  onLive((event) => {
    if (event.type === "draft") drafts.get(event.saved.requestId)?.catchUp(event.saved.version);
    if (!isFreshStart(event)) return;
    saveNow();
    saveLeftovers();
  });
  document.addEventListener("visibilitychange", saveNow);
  addEventListener("pagehide", saveNow);
  addEventListener("beforeunload", (event) => {
    saveNow();
    if ([...drafts.values()].some((draft) => !draft.isSaved && !draft.isShelved)) {
      event.preventDefault();
    }
  });
}
