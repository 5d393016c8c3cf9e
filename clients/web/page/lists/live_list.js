// A list of pending items or of sessions. The page has all their rows, so of a search the daemon
// says only which it finds, and is asked again as they change.
import { call, isRefusal, messageOf } from "../server/api.js";
import { el, emptyState, fill } from "../frame/dom.js";
import { listView } from "./list_view.js";
import { isFreshStart, live, onLive } from "../server/live.js";
import { Loader, RETRY_MS } from "../server/loader.js";
import { withParents } from "./rows.js";

/** @import { List } from "./list_view.js" */
/** @import { Origin, Row, Session } from "../types.js" */

const GATHER_MS = 150;

export class LiveSearch extends EventTarget {
  typed = "";
  /** The search that `finds` answers for. */
  foundFor = "";
  problem = "";
  /** @type {{requestIds: Set<string>, refs: Set<string>} | undefined} */
  #found;
  #loader;

  /** @param {AbortSignal} [signal] */
  constructor(signal) {
    super();
    this.#loader = new Loader(() => this.#load(this.typed), signal);
    onLive((event) => {
      const isNews = isFreshStart(event) || event.type === "item" || event.type === "session";
      if (isNews && this.typed) this.#loader.after(GATHER_MS);
    }, signal);
  }

  /** @param {Row | Session} record */
  finds(record) {
    if (!this.foundFor) return true;
    const found = this.#found;
    return "ref" in record ? found?.refs.has(record.ref) : found?.requestIds.has(record.requestId);
  }

  /** Never rejects. @param {string} typed */
  search(typed) {
    this.typed = typed.trim();
    return this.#loader.now();
  }

  /** @param {string} search */
  async #load(search) {
    try {
      const found = search ? await call("matches", { search }) : undefined;
      this.#found = { requestIds: new Set(found?.requestIds), refs: new Set(found?.refs) };
      this.problem = "";
      // No event tells that the index has caught up.
      if (found?.indexing) this.#loader.after(RETRY_MS);
    } catch (error) {
      if (search !== this.foundFor) this.#found = undefined;
      this.problem = `Not searched: ${messageOf(error)}.`;
      if (!isRefusal(error)) this.#loader.after(RETRY_MS);
    }
    this.foundFor = search;
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * @template {Origin} T
 * @param {List<T> & {records: () => T[], about: (records: T[]) => string}} list
 * @param {LiveSearch} found @param {AbortSignal} signal
 */
export async function liveList(list, found, signal) {
  /** @type {() => Promise<void>} */
  const find = () => found.search(search.value);
  const { view, rows, search, about, footer } = listView(list, signal, find, find);
  await find();
  let [drawnFor, frame] = [found.foundFor, 0];

  function draw() {
    frame = 0;
    if (signal.aborted) return;
    const records = list.records();
    // Rows hold still for news, but not for the person's new search.
    rows.update(withParents(records), drawnFor === found.foundFor);
    drawnFor = found.foundFor;
    about.textContent = records.length ? list.about(records) : "";
    search.hidden = !records.length && !search.value;
    const empty = () =>
      drawnFor ? emptyState("Nothing matches") : live.connection === "online" && list.drawEmpty();
    fill(footer, [found.problem ? el("p", "problem", found.problem) : !records.length && empty()]);
  }

  found.addEventListener("change", draw, { signal });
  onLive((event) => event.type !== "draft" && (frame ||= requestAnimationFrame(draw)), signal);
  draw();
  return { ...view, redraw: draw };
}
