// A list that comes from the daemon a page at a time, and stays true to it.
import { RETRY_MS, isRefusal, latestOnly, messageOf } from "../server/api.js";
import { button, el, emptyState, fill } from "../frame/dom.js";
import { isFreshStart, onLive } from "../server/live.js";
import { RowList } from "./row_list.js";
import { listKeys, withParents } from "./rows.js";
import { searchBox } from "./search_box.js";

/** @import { LiveEvent, Origin, Place, View } from "../types.js" */

const PAGE = 100;
const NEWCOMERS_MAX = 1000;
const TYPING_MS = 150;

/**
 * @template T
 * @typedef {object} Source
 * @property {string} title
 * @property {string} about
 * @property {string} path
 * @property {string} searchLabel
 * @property {string} olderLabel
 * @property {() => HTMLElement} drawEmpty
 * @property {(typed: string, cursor?: string) => Promise<{records: T[], nextCursor?: string, indexing?: boolean}>} fetchPage
 * @property {(record: T) => string} keyOf
 * @property {(record: T) => HTMLElement} draw
 * @property {(event: LiveEvent) => boolean} isOutdatedBy
 * @property {(records: T[]) => void} [onShown] with the rows on the page, while no search hides any
 */

/**
 * @template {Origin} T
 * @param {Source<T>} source @param {AbortSignal} signal @param {Place} [place]
 * @returns {Promise<View>}
 */
export async function pagedList(source, signal, place) {
  const rows = new RowList(
    source.keyOf,
    source.draw,
    signal,
    (shown) => shownFor || source.onShown?.(shown),
  );
  const footer = el("div", "list-footer");
  const inTurn = latestOnly();
  let wanted = Math.max(place?.count ?? 0, PAGE);
  /** The search that the rows are for. @type {string | undefined} */
  let shownFor;
  let lastKey = "";
  let shownCount = 0;
  let timer = 0;
  const search = searchBox(source.searchLabel, source.path, () => {
    wanted = PAGE;
    clearTimeout(timer);
    timer = setTimeout(load, TYPING_MS);
  });

  /** From the first page on, since any row may have changed. */
  async function loadRows() {
    const typed = search.value.trim();
    const isWanted = () => typed === search.value.trim() && !signal.aborted;
    let page = await source.fetchPage(typed);
    const { records } = page;
    // What arrives at the top must push no row out at the bottom. That row may be gone, though.
    const lacksOldest = () =>
      typed === shownFor &&
      records.length < shownCount + NEWCOMERS_MAX &&
      !records.some((record) => source.keyOf(record) === lastKey);
    while (page.nextCursor && (records.length < wanted || lacksOldest()) && isWanted()) {
      page = await source.fetchPage(typed, page.nextCursor);
      records.push(...page.records);
    }
    if (!isWanted()) return;
    const isSameSearch = typed === shownFor;
    shownFor = typed;
    rows.update(withParents(records), isSameSearch);
    const showOlder = () => ((wanted = records.length + PAGE), load());
    fill(footer, [
      !records.length && (typed ? emptyState("Nothing matches") : source.drawEmpty()),
      page.indexing && el("p", "quiet", "The newest items are still being indexed."),
      page.nextCursor && button(source.olderLabel, showOlder),
    ]);
    shownCount = records.length;
    lastKey = shownCount ? source.keyOf(records[shownCount - 1]) : "";
    // No event tells that the index has caught up.
    if (page.indexing) timer ||= setTimeout(load, RETRY_MS);
  }

  function load() {
    clearTimeout(timer);
    timer = 0;
    return inTurn(async () => {
      if (signal.aborted) return;
      await loadRows().catch((error) => {
        const isSameSearch = shownFor === search.value.trim();
        if (!isSameSearch) rows.show([]);
        const problem = el("p", "problem", `Not loaded: ${messageOf(error)}.`);
        fill(footer, [problem, (isSameSearch && footer.querySelector("button")) ?? false]);
        if (!isRefusal(error)) timer ||= setTimeout(load, RETRY_MS);
      });
    });
  }

  // A hidden tab need not keep up: its stream starts afresh when it is shown.
  onLive((event) => {
    const isOutdated =
      isFreshStart(event) || event.type === "deleted" || source.isOutdatedBy(event);
    if (isOutdated && !document.hidden) timer ||= setTimeout(load, TYPING_MS);
  }, signal);
  await load();
  const heading = el(
    "div",
    "list-heading",
    el("h1", "", source.title),
    el("span", "quiet", source.about),
    search,
  );
  return {
    element: el("div", "list", heading, rows.element, footer),
    title: source.title,
    keys: listKeys(rows.element, search, load),
    place: () => rows.place(),
    goTo: (place) => rows.goTo(place),
  };
}
