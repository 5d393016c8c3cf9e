// A list that comes from the daemon a page at a time, and stays true to it.
import { isRefusal, messageOf } from "../server/api.js";
import { button, el, emptyState, fill } from "../frame/dom.js";
import { listView } from "./list_view.js";
import { isFreshStart, onLive } from "../server/live.js";
import { Loader, RETRY_MS } from "../server/loader.js";
import { withParents } from "./rows.js";

/** @import { List } from "./list_view.js" */
/** @import { LiveEvent, Origin, Place } from "../types.js" */

const PAGE = 100;
const NEWCOMERS_MAX = 1000;
const TYPING_MS = 150;

/**
 * It calls `onShown` only while no search hides any row.
 * @template T
 * @typedef {List<T> & {
 *   about: string, olderLabel: string, outdatedBy: LiveEvent["type"],
 *   fetchPage: (query: {search?: string, cursor?: string}) =>
 *     Promise<{records: T[], nextCursor?: string, indexing?: boolean}>,
 * }} PagedList
 */

/** @template {Origin} T @param {PagedList<T>} list @param {AbortSignal} signal @param {Place} [place] */
export async function pagedList(list, signal, place) {
  let wanted = Math.max(place?.count ?? 0, PAGE);
  /** The search that the rows are for. @type {string | undefined} */
  let shownFor;
  /** @type {T[]} */
  let shown = [];
  const loader = new Loader(() => loadRows().catch(showFailure), signal);
  const { view, rows, search, about, footer } = listView(
    { ...list, onShown: (records) => shownFor || list.onShown?.(records) },
    signal,
    () => ((wanted = PAGE), loader.afterPause(TYPING_MS)),
    () => loader.now(),
  );
  about.textContent = list.about;

  /** From the first page on, since any row may have changed. */
  async function loadRows() {
    const typed = search.value.trim();
    const isWanted = () => typed === search.value.trim() && !signal.aborted;
    let page = await list.fetchPage({ search: typed || undefined });
    const { records } = page;
    const isSameSearch = typed === shownFor;
    const oldest = isSameSearch ? shown.at(-1) : undefined;
    // What arrives at the top must push no row out at the bottom. That row may be gone, though.
    const lacksOldest = () =>
      oldest &&
      records.length < shown.length + NEWCOMERS_MAX &&
      !records.map(list.keyOf).includes(list.keyOf(oldest));
    while (page.nextCursor && (records.length < wanted || lacksOldest()) && isWanted()) {
      page = await list.fetchPage({ search: typed || undefined, cursor: page.nextCursor });
      records.push(...page.records);
    }
    if (!isWanted()) return;
    [shownFor, shown] = [typed, records];
    rows.update(withParents(records), isSameSearch);
    const showOlder = () => ((wanted = records.length + PAGE), loader.now());
    fill(footer, [
      !records.length && (typed ? emptyState("Nothing matches") : list.drawEmpty()),
      page.indexing && el("p", "quiet", "The newest items are still being indexed."),
      page.nextCursor && button(list.olderLabel, showOlder),
    ]);
    // No event tells that the index has caught up.
    if (page.indexing) loader.after(RETRY_MS);
  }

  /** @param {unknown} error */
  function showFailure(error) {
    const isSameSearch = shownFor === search.value.trim();
    if (!isSameSearch) rows.update([], false);
    const problem = el("p", "problem", `Not loaded: ${messageOf(error)}.`);
    fill(footer, [problem, (isSameSearch && footer.querySelector("button")) ?? false]);
    if (!isRefusal(error)) loader.after(RETRY_MS);
  }

  // A hidden tab need not keep up: its stream starts afresh when it is shown.
  onLive((event) => {
    const isOutdated = isFreshStart(event) || ["deleted", list.outdatedBy].includes(event.type);
    if (isOutdated && !document.hidden) loader.after(TYPING_MS);
  }, signal);
  await loader.now();
  return view;
}
