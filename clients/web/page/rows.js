// The rows of the lists.
import { age } from "./age.js";
import { el } from "./dom.js";

/** @import { Keys, Origin, Row, Session } from "./types.js" */

/** @param {{state: string, tone: string}} record */
export const stateBadge = ({ state, tone }) => el("span", `badge tone-${tone}`, state);

/** @param {Origin} origin */
export function originOf({ project, branch, agent, host }) {
  return [
    project && el("span", "project", project),
    branch && el("span", "", branch),
    agent && el("span", "", agent),
    host && el("span", "", host),
  ];
}

/** @param {Row | Session} record @param {string} href @param {import("./dom.js").Child[]} badges */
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
    withState && stateBadge(item),
  ]);

/** @param {Session} session that waits in its own terminal */
export const terminalRow = (session) =>
  linkRow(session, "#/sessions", [el("span", "badge tone-warning", "in its terminal")]);

/** @param {string} label @param {() => void} oninput */
export const searchField = (label, oninput) =>
  el("input", { type: "search", placeholder: label, ariaLabel: label, oninput });

/** @param {HTMLElement} list @param {HTMLInputElement} [search] @returns {Keys} */
export function listKeys(list, search) {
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
  search?.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    down();
  });
  const moving = { j: down, ArrowDown: down, k: up, ArrowUp: up };
  return { ...moving, "/": () => search?.focus(), t: press("jump"), y: press("copy") };
}
