// The lists of plans.
import { age } from "./age.js";
import { el } from "./dom.js";

/** @import { Keys, Origin, Row } from "./types.js" */

/** @param {Row} plan */
export const stateBadge = (plan) => el("span", `badge tone-${plan.tone}`, plan.state);

/** @param {Origin} origin */
export function originOf({ project, agent, host }) {
  return [
    project && el("span", "project", project),
    agent && el("span", "", agent),
    host && el("span", "", host),
  ];
}

/** @param {Row} plan @param {string} href @param {boolean} withState */
export function planRow(plan, href, withState) {
  return el(
    "a",
    { className: `row tone-${plan.tone}`, href },
    el("span", "dot"),
    el(
      "span",
      "row-text",
      el("span", "row-title", plan.title),
      el("span", "facts", ...originOf(plan)),
    ),
    plan.revision > 1 && el("span", "badge", `revision ${plan.revision}`),
    withState && stateBadge(plan),
    age(plan.createdAt),
  );
}

/** @param {string} label @param {() => void} oninput */
export const searchField = (label, oninput) =>
  el("input", { type: "search", placeholder: label, ariaLabel: label, oninput });

/** @param {HTMLElement} list @param {HTMLInputElement} search @returns {Keys} */
export function listKeys(list, search) {
  /** @param {"nextElementSibling" | "previousElementSibling"} way */
  const move = (way) => () => {
    const { activeElement } = document;
    const row = list.contains(activeElement) ? activeElement?.[way] : list.firstElementChild;
    if (row instanceof HTMLElement) row.focus();
  };
  const [down, up] = [move("nextElementSibling"), move("previousElementSibling")];
  search.onkeydown = (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    down();
  };
  return { j: down, ArrowDown: down, k: up, ArrowUp: up, "/": () => search.focus() };
}
