// A list's search, which is kept in the address.
import { el } from "../frame/dom.js";

const searchInAddress = () => new URLSearchParams(location.hash.split("?")[1]).get("q") ?? "";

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
  // Left to itself, a browser empties the field on Esc.
  field.onkeydown = (event) => void (event.key === "Escape" && event.preventDefault());
  return field;
}
