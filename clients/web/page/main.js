import { go, newestAt, partsOf } from "./address.js";
import { refreshAges } from "./age.js";
import { messageOf } from "./api.js";
import { askView } from "./ask_view.js";
import { emptyState, byId, el } from "./dom.js";
import { keepDraftsSaved } from "./draft.js";
import { drawFrame } from "./frame.js";
import { historyView } from "./history.js";
import { inboxView } from "./inbox.js";
import { isFreshStart, onLive, startLive } from "./live.js";
import { promptsView } from "./prompts.js";
import { reviewView } from "./review_view.js";
import { sessionsView } from "./sessions.js";
import { arriveAt, listenForShortcuts } from "./shortcuts.js";

/** @import { View } from "./types.js" */

const AGES_MS = 15_000;

const main = byId("main");
let visit = new AbortController();
/** @type {View | undefined} */
let view;

/** @param {string} address @param {AbortSignal} signal */
async function viewAt(address, signal) {
  const [section, id] = partsOf(address);
  if (section === "history") return historyView(signal);
  if (section === "prompts") return promptsView(signal);
  if (section === "sessions") return sessionsView(signal);
  if (section === "item") return askView(id, signal);
  if (section === "plan") return reviewView(id, signal);
  if (section !== "session") return inboxView(signal);
  const newest = await newestAt(address);
  if (!newest) throw new Error("the session has no plans");
  return reviewView(newest.requestId, signal);
}

/** @param {unknown} error @param {AbortSignal} signal @returns {View} */
function failureView(error, signal) {
  onLive((event) => isFreshStart(event) && route(), signal);
  const back = el("a", { href: "#/" }, "Back to the inbox");
  const cause = el("p", "", `The cause: ${messageOf(error)}.`);
  return { element: el("div", "list", emptyState("This item cannot be opened", cause, back)) };
}

const redrawFrame = () => drawFrame(location.hash.split("/")[1] ?? "", view?.title);

async function route() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  view = undefined;
  main.replaceChildren(el("p", "loading", "Loading…"));
  const next = await viewAt(location.hash, signal).catch((error) => failureView(error, signal));
  if (signal.aborted) return;
  view = next;
  main.replaceChildren(view.element);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  arriveAt(view.keys);
  redrawFrame();
}

const sectionKeys = {
  i: () => go("#/"),
  h: () => go("#/history"),
  p: () => go("#/prompts"),
  w: () => go("#/sessions"),
};
listenForShortcuts(() => ({ ...sectionKeys, ...view?.keys }));
addEventListener("hashchange", route);
onLive(redrawFrame);
setInterval(refreshAges, AGES_MS);
keepDraftsSaved();
startLive();
route();
