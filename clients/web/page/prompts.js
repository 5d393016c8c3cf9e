import { age } from "./age.js";
import { call } from "./api.js";
import { counted, emptyState, copyButton, el } from "./dom.js";
import { jumpButton } from "./jump.js";
import { pagedList } from "./paged_list.js";
import { originOf } from "./rows.js";
import { matcherOf } from "./search_box.js";

/** @import { Place, Prompt } from "./types.js" */

const UNFOLDED_LINES = 6;

/** @param {string} text */
function folded(text) {
  const lines = text.split("\n");
  if (lines.length <= 2 * UNFOLDED_LINES) return el("pre", "", text);
  const rest = lines.splice(UNFOLDED_LINES);
  const more = el(
    "details",
    "",
    el("summary", "", counted(rest.length, "more line")),
    rest.join("\n"),
  );
  return el("pre", "", lines.join("\n"), more);
}

/** @param {Prompt} prompt */
const promptRow = (prompt) =>
  el(
    "article",
    { className: `row prompt tone-${prompt.unseen ? "warning" : "faint"}`, tabIndex: -1 },
    el("span", "dot"),
    el(
      "div",
      "row-text",
      el("div", "", el("strong", "", prompt.outcome), ` ${prompt.fate}`),
      el(
        "span",
        "facts",
        ...originOf(prompt),
        prompt.session && el("span", "", `session ${prompt.session}`),
      ),
      prompt.hook && el("p", "quiet", `The hook: ${prompt.hook}`),
      prompt.reason && folded(prompt.reason),
      prompt.detail && prompt.detail !== prompt.reason && folded(prompt.detail),
      prompt.prompt && el("blockquote", "", prompt.prompt),
      el("div", "buttons", prompt.raw && copyButton(() => prompt.raw ?? ""), jumpButton(prompt)),
    ),
    prompt.unseen && el("span", "badge tone-warning", "new"),
    age(prompt.createdAt),
  );

/** @param {Prompt} prompt */
const textOf = ({ outcome, session, hook, reason, detail, prompt }) =>
  [outcome, session, hook, reason, detail, prompt].join(" ");

/** @param {AbortSignal} signal @param {Place} [place] */
export function promptsView(signal, place) {
  // Loading marks prompts as seen, but they stay "new" for this visit.
  const newIds = new Set();
  const hint = "When a hook blocks or drops a prompt, the reason shows here.";
  return pagedList(
    {
      title: "Prompts",
      about: "Those that ended before any model call",
      path: "#/prompts",
      searchLabel: "Search for words, or project:NAME",
      olderLabel: "Show older prompts",
      drawEmpty: () => emptyState("No prompt has ended early", el("p", "", hint)),
      async fetchPage(typed, cursor) {
        const { outcomes, nextCursor } = await call("prompts", { cursor });
        for (const prompt of outcomes) if (prompt.unseen) newIds.add(prompt.id);
        const matches = matcherOf(typed);
        const records = outcomes
          .filter((prompt) => matches(prompt, textOf(prompt)))
          .map((prompt) => ({ ...prompt, unseen: newIds.has(prompt.id) }));
        return { records, nextCursor };
      },
      keyOf: (prompt) => String(prompt.id),
      draw: promptRow,
      isOutdatedBy: ({ type }) => type === "prompts",
    },
    signal,
    place,
  );
}
