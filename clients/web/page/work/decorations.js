// Word changes and syntax colours, for the parts of a diff that are near the window.
import { fill } from "../frame/dom.js";
import { painter } from "../plan/colours.js";
import { markedWords } from "../plan/lines.js";
import { call } from "../server/api.js";
import { NEAR_SIGHT } from "./lazy_parts.js";

/** @typedef {{mark: string, element?: Element, partner?: string}} Line */

/** The endings of names that highlight.js does not know itself. @type {Record<string, string>} */
const LANGUAGES = {
  mjs: "js",
  cjs: "js",
  mts: "ts",
  tsx: "ts",
  cxx: "cpp",
  hh: "cpp",
  kts: "kotlin",
  toml: "ini",
};

/** @param {string} path */
function languageOf(path) {
  const ending = path.split(/[./]/).pop()?.toLowerCase() ?? "";
  return Object.hasOwn(LANGUAGES, ending) ? LANGUAGES[ending] : ending;
}

/** Each side of each hunk is code of its own. @param {Line[]} lines */
function blocksOf(lines) {
  /** @type {Line[][]} */
  const hunks = [[]];
  for (const line of lines)
    if (line.element) hunks[hunks.length - 1].push(line);
    else hunks.push([]);
  return hunks.flatMap((hunk) =>
    [hunk.filter(({ mark }) => mark !== "-"), hunk.filter(({ mark }) => mark === "-")]
      .map((side) => side.flatMap(({ element }) => element ?? []))
      .filter((side) => side.length),
  );
}

/** @param {Line[]} lines */
async function markWords(lines) {
  const paired = lines.filter(({ partner }) => partner !== undefined);
  if (!paired.length) return;
  const pairs = paired.map(({ element, partner = "" }) => [element?.textContent ?? "", partner]);
  const { pieces } = await call("changedWords", { pairs });
  for (const [at, line] of paired.entries()) {
    const own = pieces[at];
    line.partner = undefined;
    if (line.element && own?.join("") === pairs[at][0]) fill(line.element, markedWords(own));
  }
}

/** Gives a function that takes a part which has been drawn. @param {AbortSignal} signal */
export function decorator(signal) {
  const paint = painter(signal);
  /** @type {Map<Element, {path: string, lines: Line[], near?: AbortController}>} */
  const parts = new Map();
  let queue = Promise.resolve();

  const observer = new IntersectionObserver((entries) => {
    const arrived = entries.flatMap(({ target, isIntersecting }) => {
      const part = parts.get(target);
      // Colours that are out of sight would slow every frame.
      part?.near?.abort();
      if (!part || !isIntersecting) return [];
      return [{ ...part, until: (part.near = new AbortController()).signal }];
    });
    queue = queue.then(async () => {
      const near = arrived.filter(({ until }) => !until.aborted);
      // After a failure the lines are whole but plain, until they next come into sight.
      await markWords(near.flatMap(({ lines }) => lines)).catch(() => {});
      for (const { path, lines, until } of near)
        for (const block of blocksOf(lines)) paint(languageOf(path), block, until);
    });
  }, NEAR_SIGHT);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    for (const { near } of parts.values()) near?.abort();
  });

  /** @param {Element} element @param {string} path @param {Line[]} lines */
  return (element, path, lines) => {
    parts.set(element, { path, lines });
    observer.observe(element);
  };
}
