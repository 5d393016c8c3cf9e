// Which pending items and sessions a search finds. The daemon says, and is asked again as they change.
import { RETRY_MS, call, isRefusal, latestOnly, messageOf } from "../server/api.js";
import { el, emptyState } from "../frame/dom.js";
import { drawWhenLive, isFreshStart, onLive } from "../server/live.js";

/** @import { Row, Session } from "../types.js" */

const GATHER_MS = 150;

export class LiveSearch extends EventTarget {
  typed = "";
  /** The search that `finds` answers for. */
  foundFor = "";
  problem = "";
  #requestIds = new Set();
  #refs = new Set();
  #inTurn = latestOnly();
  #timer = 0;

  /** @param {AbortSignal} [signal] */
  constructor(signal) {
    super();
    onLive((event) => {
      const isNews = isFreshStart(event) || event.type === "item" || event.type === "session";
      if (isNews && this.typed) this.#loadIn(GATHER_MS);
    }, signal);
    signal?.addEventListener("abort", () => (this.typed = ""));
  }

  /** @param {Row | Session} record */
  finds(record) {
    if (!this.foundFor) return true;
    return "ref" in record ? this.#refs.has(record.ref) : this.#requestIds.has(record.requestId);
  }

  /** Never rejects. @param {string} typed */
  search(typed = this.typed) {
    this.typed = typed.trim();
    clearTimeout(this.#timer);
    this.#timer = 0;
    return this.#inTurn(() => this.#load(this.typed));
  }

  /** What to show in place of the rows, or under them. @param {number} count of the rows */
  remark(count) {
    if (this.problem) return el("p", "problem", this.problem);
    return !count && this.foundFor ? emptyState("Nothing matches") : undefined;
  }

  /** Draws after any news. Rows hold still for it, but not for the person's new search.
   * @param {(isCareful: boolean) => void} draw @param {AbortSignal} signal */
  follow(draw, signal) {
    let drawnFor = this.foundFor;
    const redraw = () => draw(drawnFor === (drawnFor = this.foundFor));
    this.addEventListener("change", redraw, { signal });
    drawWhenLive(redraw, signal);
    redraw();
  }

  /** @param {number} delay */
  #loadIn(delay) {
    this.#timer ||= setTimeout(() => this.search(), delay);
  }

  /** @param {string} search */
  async #load(search) {
    try {
      const found = search ? await call("matches", { search }) : undefined;
      [this.#requestIds, this.#refs] = [new Set(found?.requestIds), new Set(found?.refs)];
      this.problem = "";
      // No event tells that the index has caught up.
      if (found?.indexing) this.#loadIn(RETRY_MS);
    } catch (error) {
      if (search !== this.foundFor) [this.#requestIds, this.#refs] = [new Set(), new Set()];
      this.problem = `Not searched: ${messageOf(error)}.`;
      if (!isRefusal(error)) this.#loadIn(RETRY_MS);
    }
    this.foundFor = search;
    this.dispatchEvent(new Event("change"));
  }
}
