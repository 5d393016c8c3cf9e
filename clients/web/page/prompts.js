import { age } from "./age.js";
import { call, latestOnly, messageOf } from "./api.js";
import { emptyState, button, copyButton, el, fill } from "./dom.js";
import { jumpButton } from "./jump.js";
import { isFreshStart, live, onLive } from "./live.js";
import { listKeys, originOf } from "./rows.js";

/** @import { Prompt, View } from "./types.js" */

/** @param {Prompt} prompt @param {boolean} isNew */
const promptRow = (prompt, isNew) =>
  el(
    "article",
    { className: `row prompt tone-${isNew ? "warning" : "faint"}`, tabIndex: -1 },
    el("span", "dot"),
    el(
      "div",
      "row-text",
      el("div", "", el("strong", "", prompt.outcome), ` ${prompt.fate}`),
      el("span", "facts", ...originOf(prompt)),
      prompt.hook && el("p", "quiet", `The hook: ${prompt.hook}`),
      prompt.reason && el("pre", "", prompt.reason),
      prompt.prompt && el("blockquote", "", prompt.prompt),
      el("div", "buttons", prompt.raw && copyButton(() => prompt.raw ?? ""), jumpButton(prompt)),
    ),
    isNew && el("span", "badge tone-warning", "new"),
    age(prompt.createdAt),
  );

/** @param {AbortSignal} signal @returns {View} */
export function promptsView(signal) {
  const list = el("div", "rows");
  const footer = el("div", "list-footer");
  // Loading marks prompts as seen, but they stay "new" for this visit.
  const newIds = new Set();
  const inTurn = latestOnly();
  let isOutdated = false;

  /** @param {string} [cursor] */
  const load = (cursor) => inTurn(() => loadPage(cursor));

  /** @param {string} [cursor] */
  async function loadPage(cursor) {
    if (signal.aborted) return;
    try {
      const { outcomes, nextCursor } = await call("prompts", { cursor });
      for (const prompt of outcomes) if (prompt.unseen) newIds.add(prompt.id);
      if (!cursor) list.replaceChildren();
      list.append(...outcomes.map((prompt) => promptRow(prompt, newIds.has(prompt.id))));
      const hint = el("p", "", "When a hook blocks or drops a prompt, the reason shows here.");
      fill(footer, [
        !list.firstChild && emptyState("No prompt has ended early", hint),
        nextCursor && button("Show older prompts", () => load(nextCursor)),
      ]);
    } catch (error) {
      fill(footer, [el("p", "problem", `Not loaded: ${messageOf(error)}.`)]);
    }
  }

  // A hidden tab must not mark anything as seen.
  function catchUp() {
    if (!isOutdated || document.hidden) return;
    isOutdated = false;
    load();
  }
  onLive((event) => {
    const mayHaveMissed = isFreshStart(event) && (!list.firstChild || live.unseenPrompts > 0);
    const hasNew = event.type === "prompts" && event.unseenPrompts > 0;
    isOutdated ||= hasNew || event.type === "deleted" || mayHaveMissed;
    catchUp();
  }, signal);
  document.addEventListener("visibilitychange", catchUp, { signal });
  load();
  const about = el("span", "quiet", "Prompts that ended before any model call");
  const heading = el("div", "list-heading", el("h1", "", "Prompts"), about);
  return {
    element: el("div", "list", heading, list, footer),
    title: "Prompts",
    keys: listKeys(list),
  };
}
