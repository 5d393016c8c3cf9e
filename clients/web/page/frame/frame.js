// What surrounds every view: the tab's title, the counts, and word of a lost connection.
import { byId, setLabel } from "./dom.js";
import { hasUnsavedDraft } from "../drafts/draft.js";
import { countByGroup } from "../lists/queue.js";
import { call } from "../server/api.js";
import { isFreshStart, live, onLive, waitingTerminals } from "../server/live.js";
import { Loader, RETRY_MS } from "../server/loader.js";

/** @type {Record<string, string>} */
const OUTAGES = {
  "daemon away": "The daemon is away. The page goes on when it is back.",
  "server away": "planlatch web cannot be reached. The page goes on when it is back.",
};

/** @param {HTMLElement} element @param {string} text */
function show(element, text) {
  setLabel(element, text);
  element.hidden = !text;
}

/** The number in front of the title is the page's alert, so it leaves out what is no news. @param {string} [title] */
function drawCounts(title) {
  const rows = [...live.pending.values()];
  const { waiting, failed, finished } = countByGroup([...rows, ...waitingTerminals()]);
  const alerts =
    waiting + failed - rows.filter((row) => row.group === "failed" && row.quiet).length;
  const parts = [title, "planlatch", finished && `${finished} finished`].filter(Boolean);
  document.title = `${alerts ? `(${alerts}) ` : ""}${parts.join(" · ")}`;
  show(byId("pending-count"), waiting + failed ? String(waiting + failed) : "");
  byId("pending-count").className = `badge tone-${failed ? "bad" : "accent"}`;
  show(byId("finished-count"), finished ? `${finished} done` : "");
  const unseen = [...live.sessions.values()].filter((one) => one.unseen && !one.hasTurn).length;
  show(byId("unseen-count"), unseen ? `${unseen} done` : "");
}

/** @param {string} section @param {string} [title] */
export function drawFrame(section, title) {
  drawCounts(title);
  const outage = OUTAGES[live.connection] ?? "";
  show(
    byId("outage"),
    outage && hasUnsavedDraft() ? `${outage} Your draft is saved then.` : outage,
  );
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
  }
}

export function keepPromptsCounted() {
  const counter = new Loader(async () => {
    const found = await call("prompt.countUnseen", {}).catch(() => undefined);
    if (found) show(byId("prompt-count"), found.count ? `${found.count} new` : "");
    else if (live.connection === "online") counter.after(RETRY_MS);
  });
  onLive((event) => {
    if (event.type === "locked") show(byId("prompt-count"), "");
    if (isFreshStart(event) || event.type === "prompts" || event.type === "deleted") counter.now();
  });
}
