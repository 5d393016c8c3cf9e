// What every list has: a heading, a search, rows, a footer and keys.
import { addressOfSearch } from "../frame/address.js";
import { buttonRow, el } from "../frame/dom.js";
import { RowList } from "./row_list.js";

/**
 * @template T
 * @typedef {object} List
 * @property {string} title
 * @property {string} path
 * @property {string} [searchLabel]
 * @property {HTMLElement[]} [actions] for its heading
 * @property {(record: T) => string} keyOf
 * @property {(record: T) => HTMLElement} draw
 * @property {() => HTMLElement} drawEmpty
 * @property {(records: T[]) => void} [onShown] with those that have a row, unless the tab is hidden
 */

/** The first Enter in the search goes to the first match, and a second opens it, even before it has come.
 * @param {HTMLInputElement} search @param {HTMLElement} rows @param {() => Promise<void>} finishSearch */
function leaveSearchByKey(search, rows, finishSearch) {
  let enters = 0;
  search.onkeydown = async (event) => {
    // Left to itself, a browser empties the field on Esc.
    if (event.key === "Escape") event.preventDefault();
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    const count = event.key === "Enter" ? ++enters : 1;
    await finishSearch();
    if (event.key === "Enter" && count !== enters) return;
    enters = 0;
    const first = rows.firstElementChild;
    if (!(first instanceof HTMLElement)) return;
    first.focus();
    if (count > 1) first.click();
  };
}

/** @param {HTMLElement} rows */
function rowKeys(rows) {
  const focused = () => [...rows.children].find((row) => row.contains(document.activeElement));
  /** Presses a button of the row that has the focus, or of the first. @param {string} look */
  const press = (look) => () => {
    const button = (focused() ?? rows.firstElementChild)?.querySelector(`button.${look}`);
    if (button instanceof HTMLElement) button.click();
  };
  /** @param {"nextElementSibling" | "previousElementSibling"} sibling */
  const move = (sibling) => () => {
    const row = focused() ? focused()?.[sibling] : rows.firstElementChild;
    if (row instanceof HTMLElement) row.focus();
  };
  const [down, up] = [move("nextElementSibling"), move("previousElementSibling")];
  return { j: down, ArrowDown: down, k: up, ArrowUp: up, t: press("jump"), y: press("copy") };
}

/**
 * @template T @param {List<T>} list @param {AbortSignal} signal
 * @param {() => void} onTyping @param {() => Promise<void>} finishSearch which ends once the rows have come
 */
export function listView(list, signal, onTyping, finishSearch) {
  const { title, searchLabel = "Search for words, or project:NAME" } = list;
  const rows = new RowList(list, signal);
  const search = el("input", { type: "search", placeholder: searchLabel, ariaLabel: searchLabel });
  search.value = new URLSearchParams(location.hash.split("?")[1]).get("q") ?? "";
  search.oninput = () => {
    history.replaceState(history.state, "", addressOfSearch(list.path, search.value));
    onTyping();
  };
  leaveSearchByKey(search, rows.element, finishSearch);
  const [about, footer] = [el("span", "quiet"), el("div", "list-footer")];
  const actions = list.actions && buttonRow(...list.actions);
  const heading = el("div", "list-heading", el("h1", "", title), about, actions, search);
  /** @type {import("../types.js").View} */
  const view = {
    element: el("div", "list", heading, rows.element, footer),
    title,
    keys: { ...rowKeys(rows.element), "/": () => search.focus() },
    place: () => rows.place(),
    goTo: (place) => rows.goTo(place),
  };
  return { view, rows, search, about, footer };
}
