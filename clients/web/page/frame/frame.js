// What surrounds every view: the tab's title, the counts, and word of a lost connection.
import { byId, setLabel } from "./dom.js";
import { hasUnsavedDraft } from "../drafts/draft.js";
import { live, waitingTerminals } from "../server/live.js";

const OUTAGES = {
  connecting: "",
  online: "",
  locked: "",
  "daemon away": "The daemon is away. The page goes on when it is back.",
  "server away": "planlatch web cannot be reached. The page goes on when it is back.",
};

/** @param {HTMLElement} element @param {string} text */
function show(element, text) {
  setLabel(element, text);
  element.hidden = !text;
}

/** @param {string} section @param {string} [title] */
export function drawFrame(section, title) {
  const size = live.pending.size + waitingTerminals().length;
  const finished = [...live.sessions.values()].filter((session) => session.unseen).length;
  document.title = `${size ? `(${size}) ` : ""}${title ? `${title} · ` : ""}planlatch`;
  show(byId("pending-count"), size ? String(size) : "");
  show(byId("prompt-count"), live.unseenPrompts ? `${live.unseenPrompts} new` : "");
  show(byId("finished-count"), finished ? `${finished} done` : "");
  const outage = OUTAGES[live.connection];
  show(
    byId("outage"),
    outage && hasUnsavedDraft() ? `${outage} Your draft is saved then.` : outage,
  );
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
  }
}
