// The rows of the lists.
import { age } from "../frame/age.js";
import { el } from "../frame/dom.js";

/** @import { Child } from "../frame/dom.js" */
/** @import { Origin, Row, Session } from "../types.js" */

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

/** @param {Origin} origin @param {Child} project in place of its plain name @param {Child[]} more */
export function facts(origin, project = el("span", "project", origin.project), ...more) {
  const all = [origin.project && project, origin.worktree, origin.agent, origin.host, ...more];
  return el("span", "facts", ...all.map((fact) => fact && el("span", "", fact)));
}

/**
 * A row is a link if it has an address.
 * @param {{tone: string, createdAt: number, href?: string, look?: string}} about
 * @param {Child[]} texts @param {Child[]} badges
 */
export function row({ tone, createdAt, href, look = "" }, texts, ...badges) {
  const element = href ? el("a", { href }) : el("article", { tabIndex: -1 });
  element.className = `row ${look} tone-${tone}`;
  element.append(el("span", "dot"), el("div", "row-text", ...texts));
  element.append(...badges.flatMap((badge) => badge || []), age(createdAt));
  return element;
}

/** @param {Row | Session} record @param {string} href @param {Child[]} badges */
function linkRow(record, href, badges) {
  const texts = [
    el("span", "row-title", record.title),
    facts(record, undefined, "size" in record && record.size),
  ];
  return row({ ...record, href }, texts, el("span", "badges", ...badges));
}

/** @param {Row} item @param {string} href @param {boolean} withState */
export const itemRow = (item, href, withState) =>
  linkRow(item, href, [
    item.revision > 1 && el("span", "badge", `revision ${item.revision}`),
    el("span", "badge", item.kind),
    (withState || item.state !== "pending") && stateBadge(item),
  ]);

/** @param {Session} session */
export const sessionAddress = ({ ref }) => `#/sessions/${encodeURIComponent(ref)}`;

/** @param {Session} session that waits in its own terminal */
export const terminalRow = (session) =>
  linkRow(session, sessionAddress(session), [el("span", "badge tone-warning", "in its terminal")]);

/** One line, which opens to the whole of the person's prompt. @param {{prompt: string}} record */
export const promptLine = ({ prompt }) =>
  prompt &&
  el("details", "asked-for", el("summary", "", el("span", "quiet", "Your prompt: "), prompt));
