// A list's search, which is kept in the address.
import { el } from "./dom.js";

/** @import { Origin } from "./types.js" */

export const searchInAddress = (address = location.hash) =>
  new URLSearchParams(address.split("?")[1]).get("q") ?? "";

/** @param {string} path such as "#/history" @param {string} typed */
export const addressOfSearch = (path, typed) =>
  typed.trim() ? `${path}?${new URLSearchParams({ q: typed.trim() })}` : path;

/** @param {string} label @param {string} path @param {() => void} onChange */
export function searchBox(label, path, onChange) {
  const field = el("input", {
    type: "search",
    placeholder: label,
    ariaLabel: label,
    value: searchInAddress(),
  });
  field.oninput = () => {
    history.replaceState(history.state, "", addressOfSearch(path, field.value));
    onChange();
  };
  // Left to itself, a browser empties the field on Esc and tells nobody.
  field.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    field.value = "";
    field.dispatchEvent(new Event("input"));
  };
  return field;
}

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();

/** Scripts such as Chinese have no spaces, so a word may start anywhere in them. @param {string} word */
const startingAWord = (word) =>
  new RegExp(
    `${/^[a-z0-9]/.test(word) ? "(?<![a-z0-9])" : ""}${word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`,
  );

/**
 * The daemon's search, for records that the page has: every word must start a word, and one such as
 * "project:shop" is a filter.
 * @param {string} typed
 * @returns {(record: Origin & {kind?: string}, text: string) => boolean}
 */
export function matcherOf(typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  const parts = words.map(
    (word) => word.match(/^(project|branch|host|agent|kind):(.*)/) ?? startingAWord(word),
  );
  return (record, text) => {
    if (!parts.length) return true;
    const { parent, project, branch, agent, host, kind = "terminal" } = record;
    /** @type {Record<string, string[]>} */
    const values = {
      project: [project, `${parent}/${project}`],
      branch: [branch],
      agent: [agent],
      host: [host],
      kind: [kind],
    };
    const all = folded([text, ...Object.values(values).flat()].join(" "));
    return parts.every((part) =>
      part instanceof RegExp
        ? part.test(all)
        : !part[2] || values[part[1]].map(folded).includes(part[2]),
    );
  };
}
