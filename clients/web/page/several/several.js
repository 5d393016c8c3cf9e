// Items that get one answer. They are fixed when it opens, and each is answered by its own digest.
import { recall, remember } from "../frame/tab_storage.js";
import { Watched } from "../frame/watched.js";
import { failureOf, sendAnswer } from "../item/review.js";
import { call, idOf, isGone } from "../server/api.js";
import { isFreshStart, live, onLive } from "../server/live.js";
import { Loader, RETRY_MS } from "../server/loader.js";

/** @import { Id } from "../server/api.js" */
/** @import { Form, Item, Picks } from "../types.js" */

/** @typedef {{item: Item, isAlike: boolean, isOpen: boolean, problem: string}} Member */

const WORDS_KEY = "words for several";
// All tabs share six connections, and the event stream has one.
const CALLS_AT_ONCE = 3;

/** @template T @param {T[]} all @param {(one: T) => Promise<unknown>} work */
async function fewAtOnce(all, work) {
  const rest = all.values();
  const takeTurns = async () => {
    for (let next; !(next = rest.next()).done;) await work(next.value);
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, takeTurns));
}

/** Gives nothing for one that has gone. @template T @param {Promise<T>} reading */
const unlessGone = (reading) =>
  reading.catch((error) => (isGone(error) ? undefined : Promise.reject(error)));

/** The words belong to no one item, so this tab keeps them until they are sent. @param {() => void} onChange */
function localDraft(onChange) {
  return {
    feedback: String(recall(WORDS_KEY) ?? ""),
    choice: undefined,
    texts: {},
    status: "",
    problem: "",
    get value() {
      return { feedback: this.feedback || undefined };
    },
    touch() {
      remember(WORDS_KEY, this.feedback);
      onChange();
    },
  };
}

export class Several extends Watched {
  draft = localDraft(() => this.changed());
  isSending = false;
  problem = "";
  showsWhatIsApproved = true;
  edit = undefined;
  /** The daemon takes one answer for each item, so one that is in doubt can be sent again. */
  doubt = undefined;

  /** @param {Id[]} ids @param {AbortSignal} signal @returns {Promise<Several>} */
  static async open(ids, signal) {
    /** @type {Map<Id, Item | undefined>} */
    const read = new Map(ids.map((id) => [id, undefined]));
    await fewAtOnce(ids, async (id) => read.set(id, await unlessGone(call("item", id))));
    const items = [...read.values()].flatMap((item) => item ?? []);
    const first = items.find((item) => item.pending);
    const found = first && (await unlessGone(call("alike", idOf(first))));
    if (first && !found) return Several.open(ids, signal);
    const alike = new Set(found?.requestIds);
    const members = items.map((item) => {
      const isAlike = alike.has(item.requestId);
      return { item, isAlike: isAlike || !item.pending, isOpen: isAlike, problem: "" };
    });
    return new Several(members, signal);
  }

  /** @param {Member[]} members @param {AbortSignal} signal */
  constructor(members, signal) {
    super(signal);
    this.members = members;
    // One may have ended while the others were being read.
    const outdated = new Set(members.filter(({ item }) => !live.pending.has(item.requestId)));
    const loader = new Loader(async () => {
      const due = [...outdated];
      outdated.clear();
      await fewAtOnce(due, (member) =>
        this.#reread(member).catch(() => (outdated.add(member), loader.after(RETRY_MS))),
      );
      this.changed();
    }, signal);
    onLive((event) => {
      for (const member of members) {
        const row =
          event.type === "item" && event.item.requestId === member.item.requestId && event.item;
        if (row && !row.pending && row.digest === member.item.digest)
          Object.assign(member, { item: { ...member.item, ...row }, isOpen: false });
        if (row || isFreshStart(event) || event.type === "deleted") outdated.add(member);
      }
      if (outdated.size) loader.now();
      this.changed();
    }, signal);
    loader.now();
  }

  /** @param {Member} member */
  async #reread(member) {
    const item = await unlessGone(call("item", idOf(member.item)));
    const isSame = item?.createdAt === member.item.createdAt;
    if (item && isSame && (member.isOpen || !item.pending)) member.item = item;
    member.isOpen &&= isSame && member.item.pending;
  }

  get open() {
    return this.members.filter(({ isOpen }) => isOpen);
  }

  get isOpen() {
    return this.open.length > 0;
  }

  /** Those that a yes goes to. */
  get #accepting() {
    return this.open.filter(({ item }) => !item.form.whyNoYes);
  }

  /** It has no parts, so it offers no wider grant. @returns {Form} */
  get form() {
    const { form } = (this.open.at(0) ?? this.members[0]).item;
    const [yeses, no] = [this.#accepting.length, `${form.no} ${this.open.length}`];
    return {
      ...form,
      parts: [],
      yes: form.needsWords ? `${form.yes} to ${yeses}` : `${form.yes} ${yeses} once`,
      no,
      noWithWords: form.noWithWords.replace(form.no, no),
      whyNoYes: yeses ? undefined : form.whyNoYes,
      wordsLabel: "One message for all of them",
    };
  }

  /** @param {Picks} picks */
  async answer({ accepts, feedback }) {
    if (this.isSending) return;
    const members = accepts ? this.#accepting : this.open;
    Object.assign(this, { isSending: true, problem: "" });
    this.changed();
    await fewAtOnce(members, async (member) => {
      try {
        await sendAnswer(member.item, { accepts, feedback });
        Object.assign(member, { isOpen: false, problem: "" });
      } catch (error) {
        member.problem = failureOf("Your answer", error);
      }
    });
    const failures = members.filter(({ problem }) => problem).length;
    if (failures)
      this.problem = `${failures} of ${members.length} did not go through. Each says why, above.`;
    else if (feedback) this.draft.feedback = "";
    this.isSending = false;
    this.draft.touch();
  }
}
