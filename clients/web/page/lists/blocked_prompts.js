import { call, messageOf } from "../server/api.js";
import { button, buttonRow, counted, emptyState, copyButton, el, fill } from "../frame/dom.js";
import { jumpButton } from "../frame/jump.js";
import { pagedList } from "./paged_list.js";
import { facts, row } from "./rows.js";

/** @import { Place, Prompt } from "../types.js" */

const UNFOLDED_LINES = 6;

/** @param {"pre" | "blockquote"} tag @param {string} text */
function folded(tag, text) {
  const lines = text.split("\n");
  if (lines.length <= 2 * UNFOLDED_LINES) return el(tag, "", text);
  const rest = lines.splice(UNFOLDED_LINES);
  const more = el("summary", "", counted(rest.length, "more line"));
  return el(tag, "", lines.join("\n"), el("details", "", more, rest.join("\n")));
}

/** A list has only the start of long texts. @param {Prompt} prompt */
const wholeOf = async (prompt) => (prompt.cut ? call("prompt", { id: prompt.id }) : prompt);

/** @param {Prompt} prompt */
async function wholeText(prompt) {
  const { raw } = await wholeOf(prompt);
  if (raw === undefined) throw new Error("its text is no longer kept");
  return raw;
}

/** @param {Prompt} prompt */
function texts(prompt) {
  const element = el("div");
  const showWhole = () =>
    wholeOf(prompt).then(
      (whole) => element.replaceWith(texts(whole)),
      (error) => (more.textContent = `Not loaded: ${messageOf(error)}`),
    );
  const more = button("… Show all of it", showWhole, "plain");
  fill(element, [
    prompt.reason && folded("pre", prompt.reason),
    prompt.detail && prompt.detail !== prompt.reason && folded("pre", prompt.detail),
    prompt.prompt && folded("blockquote", prompt.prompt),
    prompt.cut && more,
    el("p", "quiet", prompt.keeping),
  ]);
  return element;
}

/** @param {Prompt} prompt */
function promptRow(prompt) {
  const { raw, cut, unseen, hook, session } = prompt;
  const parts = [
    el("div", "", el("strong", "", prompt.outcome), ` ${prompt.fate}`),
    facts(prompt, undefined, session && `session ${session}`),
    hook && el("p", "quiet", `The hook: ${hook}`),
    texts(prompt),
    buttonRow(raw && copyButton(() => (cut ? wholeText(prompt) : raw)), jumpButton(prompt)),
  ];
  const badge = unseen && el("span", "badge tone-warning", "new");
  return row({ ...prompt, look: "prompt", tone: unseen ? "warning" : "faint" }, parts, badge);
}

/** @param {AbortSignal} signal @param {Place} [place] */
export function promptsView(signal, place) {
  // Showing prompts marks them as seen, but they stay "new" for this visit.
  const newIds = new Set();
  let marked = 0;
  const hint = "When a hook blocks or drops a prompt, the reason shows here.";
  return pagedList(
    {
      title: "Blocked",
      about: "Prompts that ended before any model call",
      path: "#/prompts",
      olderLabel: "Show older prompts",
      drawEmpty: () => emptyState("No prompt has ended early", el("p", "", hint)),
      async fetchPage(query) {
        const { outcomes, nextCursor } = await call("prompts", query);
        for (const prompt of outcomes) if (prompt.unseen) newIds.add(prompt.id);
        const records = outcomes.map((prompt) => ({ ...prompt, unseen: newIds.has(prompt.id) }));
        return { records, nextCursor };
      },
      onShown([newest]) {
        if (newest?.unseen && newest.id > marked)
          call("prompt.markSeen", { through: (marked = newest.id) }).catch(() => (marked = 0));
      },
      keyOf: (prompt) => String(prompt.id),
      draw: promptRow,
      outdatedBy: "prompts",
    },
    signal,
    place,
  );
}
