// What surrounds every view: the tab's title, the counts, and word of a lost connection.
import { byId, el, fill, setLabel } from "./dom.js";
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

/** A phone has room only for the number. @param {string} id @param {number} count @param {string} [word] */
function showCount(id, count, word = "") {
  const badge = byId(id);
  badge.hidden = !count;
  if (badge.firstChild?.textContent !== String(count))
    fill(badge, count ? [String(count), word && el("span", "count-word", ` ${word}`)] : []);
}

/** The number in front of the title is the page's alert, so it leaves out what is no news. @param {string} [title] */
function drawCounts(title) {
  const rows = [...live.pending.values()];
  const { waiting, failed, finished } = countByGroup([...rows, ...waitingTerminals()]);
  const alerts =
    waiting + failed - rows.filter((row) => row.group === "failed" && row.quiet).length;
  const parts = [title, "planlatch", finished && `${finished} finished`].filter(Boolean);
  document.title = `${alerts ? `(${alerts}) ` : ""}${parts.join(" · ")}`;
  showCount("pending-count", waiting + failed);
  byId("pending-count").className = `badge tone-${failed ? "bad" : "accent"}`;
  showCount("finished-count", finished, "done");
  const unseen = [...live.sessions.values()].filter((one) => one.unseen && !one.hasTurn).length;
  showCount("unseen-count", unseen, "done");
}

/** @param {string} section @param {string} [title] */
export function drawFrame(section, title) {
  drawCounts(title);
  const outage = OUTAGES[live.connection] ?? "";
  const banner = byId("outage");
  setLabel(banner, outage && hasUnsavedDraft() ? `${outage} Your draft is saved then.` : outage);
  banner.hidden = !outage;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
  }
}

export function keepPromptsCounted() {
  const counter = new Loader(async () => {
    const found = await call("prompt.countUnseen", {}).catch(() => undefined);
    if (found) showCount("prompt-count", found.count, "new");
    else if (live.connection === "online") counter.after(RETRY_MS);
  });
  onLive((event) => {
    if (event.type === "locked") showCount("prompt-count", 0);
    if (isFreshStart(event) || event.type === "prompts" || event.type === "deleted") counter.now();
  });
}
