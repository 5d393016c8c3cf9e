// The rows of the lists.
import { age } from "../frame/age.js";
import { el } from "../frame/dom.js";

/** @import { Keys, Origin, Row, Session } from "../types.js" */

/** @param {{state: string, tone: string}} record */
export const stateBadge = ({ state, tone }) => el("span", `badge tone-${tone}`, state);

/** Two projects of one name get the folder that they are in. @template {Origin} T @param {T[]} records @returns {T[]} */
export function withParents(records) {
  /** @type {Map<string, Set<string>>} */
  const parents = new Map(records.map(({ project }) => [project, new Set()]));
  for (const { project, parent } of records) if (parent) parents.get(project)?.add(parent);
  return records.map((record) =>
    record.parent && parents.get(record.project)?.size !== 1
      ? { ...record, project: `${record.parent}/${record.project}` }
      : record,
  );
}

/** @param {Origin} origin */
export function originOf({ project, branch, agent, host }) {
  return [
    project && el("span", "project", project),
    branch && el("span", "", branch),
    agent && el("span", "", agent),
    host && el("span", "", host),
  ];
}

/** @param {Row | Session} record @param {string} href @param {import("../frame/dom.js").Child[]} badges */
function linkRow(record, href, badges) {
  return el(
    "a",
    { className: `row tone-${record.tone}`, href },
    el("span", "dot"),
    el(
      "span",
      "row-text",
      el("span", "row-title", record.title),
      el("span", "facts", ...originOf(record)),
    ),
    el("span", "badges", ...badges),
    age(record.createdAt),
  );
}

/** @param {Row} item @param {string} href @param {boolean} withState */
export const itemRow = (item, href, withState) =>
  linkRow(item, href, [
    item.revision > 1 && el("span", "badge", `revision ${item.revision}`),
    el("span", "badge", item.kind),
    (withState || item.state !== "pending") && stateBadge(item),
  ]);

/** @param {Session} session that waits in its own terminal */
export const terminalRow = (session) =>
  linkRow(session, "#/sessions", [el("span", "badge tone-warning", "in its terminal")]);

/**
 * @param {HTMLElement} list @param {HTMLInputElement} search
 * @param {() => Promise<void>} finishSearch which ends once the rows have come
 * @returns {Keys}
 */
export function listKeys(list, search, finishSearch) {
  const focused = () => [...list.children].find((row) => row.contains(document.activeElement));
  /** Presses a button of the row that has the focus, or of the first. @param {string} look */
  const press = (look) => () => {
    const button = (focused() ?? list.firstElementChild)?.querySelector(`button.${look}`);
    if (button instanceof HTMLElement) button.click();
  };
  /** @param {"nextElementSibling" | "previousElementSibling"} way */
  const move = (way) => () => {
    const row = focused() ? focused()?.[way] : list.firstElementChild;
    if (row instanceof HTMLElement) row.focus();
  };
  const [down, up] = [move("nextElementSibling"), move("previousElementSibling")];
  let enters = 0;
  search.addEventListener("keydown", async (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    // The first Enter goes to the first match, and a second opens it, even before it has come.
    const count = event.key === "Enter" ? ++enters : 1;
    await finishSearch();
    if (event.key === "Enter" && count !== enters) return;
    enters = 0;
    const first = list.firstElementChild;
    if (!(first instanceof HTMLElement)) return;
    first.focus();
    if (count > 1) first.click();
  });
  const moving = { j: down, ArrowDown: down, k: up, ArrowUp: up };
  return { ...moving, "/": () => search.focus(), t: press("jump"), y: press("copy") };
}
