import { go, newestAt, partsOf } from "./frame/address.js";
import { refreshAges } from "./frame/age.js";
import { CallError, isRefusal, messageOf } from "./server/api.js";
import { RETRY_MS } from "./server/loader.js";
import { emptyState, byId, el } from "./frame/dom.js";
import { keepDraftsSaved } from "./drafts/draft.js";
import { makeAddressLasting } from "./server/sign_in.js";
import { drawFrame, keepPromptsCounted } from "./frame/frame.js";
import { historyView } from "./lists/history.js";
import { inboxView } from "./lists/inbox.js";
import { itemView } from "./item/item_view.js";
import { Review } from "./item/review.js";
import { severalView } from "./several/several_view.js";
import { startView } from "./start/start_view.js";
import { sessionView, turnView } from "./turn/turn_view.js";
import { isFreshStart, live, onLive, startLive } from "./server/live.js";
import { lockedView, pairingView } from "./frame/locked.js";
import { currentVisit } from "./frame/place.js";
import { recall, remember } from "./frame/tab_storage.js";
import { inboxAddress } from "./lists/queue.js";
import { promptsView } from "./lists/blocked_prompts.js";
import { sessionsView } from "./lists/sessions.js";
import { arriveAt, listenForShortcuts } from "./frame/shortcuts.js";

/** @import { Place, View } from "./types.js" */

const AGES_MS = 15_000;

const main = byId("main");
let visit = new AbortController();
/** @type {View | undefined} */
let view;
let placeKey = "";
let isLocked = false;

/** @param {string} address @param {AbortSignal} signal @param {Place} [place] */
async function viewAt(address, signal, place) {
  const [section, id] = partsOf(address);
  if (section === "pair") return pairingView(id);
  if (isLocked) return lockedView();
  if (section === "history") return historyView(signal, place);
  if (section === "prompts") return promptsView(signal, place);
  if (section === "sessions") return id ? sessionView(id, signal) : sessionsView(signal);
  if (section === "several") return severalView(signal);
  if (section === "start") return startView(signal);
  if (section === "turn") return turnView(address, signal);
  if (section === "item" || section === "plan") return itemView(await Review.open(id, signal));
  if (section !== "session") return inboxView(signal);
  const newest = await newestAt(address);
  if (!newest) throw new Error("the session has no plans");
  return itemView(await Review.open(newest.requestId, signal));
}

/** @param {unknown} error @param {AbortSignal} signal @returns {View} */
function failureView(error, signal) {
  onLive((event) => isFreshStart(event) && route(), signal);
  if (error instanceof CallError && !isRefusal(error))
    setTimeout(() => signal.aborted || route(), RETRY_MS);
  const back = el("a", { href: "#/" }, "Back to the inbox");
  const cause = el("p", "", `The cause: ${messageOf(error)}.`);
  return {
    element: el(
      "div",
      "list",
      emptyState(
        section() === "start" ? "No agent can be started" : "This item cannot be opened",
        cause,
        back,
      ),
    ),
  };
}

const section = () => location.hash.split(/[/?]/)[1] ?? "";
const redrawFrame = () => drawFrame(section(), view?.title);
const rememberPlace = () => view?.place && remember(placeKey, view.place());

async function route() {
  rememberPlace();
  const place = recall((placeKey = currentVisit()));
  visit.abort();
  const { signal } = (visit = new AbortController());
  view = undefined;
  main.replaceChildren(el("p", "loading", "Loading…"));
  const next = await viewAt(location.hash, signal, place).catch((error) =>
    failureView(error, signal),
  );
  if (signal.aborted) return;
  view = next;
  main.replaceChildren(view.element);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (place) view.goTo?.(place);
  arriveAt(view.keys);
  redrawFrame();
}

const sectionKeys = {
  i: () => go(inboxAddress()),
  h: () => go("#/history"),
  p: () => go("#/prompts"),
  w: () => go("#/sessions"),
  N: () => go("#/start"),
};
listenForShortcuts(() => ({ ...sectionKeys, ...view?.keys }));
addEventListener("hashchange", route);
addEventListener("pagehide", rememberPlace);
history.scrollRestoration = "manual";
onLive(redrawFrame);
onLive(({ type }) => {
  if (type === "lost" || isLocked === (live.connection === "locked")) return;
  isLocked = !isLocked;
  if (section() !== "pair") route();
});
setInterval(refreshAges, AGES_MS);
keepDraftsSaved();
keepPromptsCounted();
startLive();
route();
makeAddressLasting();
