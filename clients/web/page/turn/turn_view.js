// The place where a session's turns show, one after another.
import { hasNotes } from "../drafts/draft_value.js";
import { partsOf } from "../frame/address.js";
import { el, emptyState } from "../frame/dom.js";
import { jumpButton } from "../frame/jump.js";
import { Watched } from "../frame/watched.js";
import { itemView } from "../item/item_view.js";
import { TURN_HAS_GONE } from "../item/notices.js";
import { Review } from "../item/review.js";
import { inboxAddress } from "../lists/queue.js";
import { facts, promptLine } from "../lists/rows.js";
import { call, isGone } from "../server/api.js";
import { live, onLive, terminalOf } from "../server/live.js";
import { sessionPanel } from "./session_status.js";

/** @import { Row, Session, View } from "../types.js" */

/** Back then leads to where the person came from, and not through each turn. @param {Row} turn */
const showInPlace = (turn) => location.replace(turn.address);

/** The one in that terminal, or else in the one that has resumed it. @param {Row} turn */
function sessionOf(turn) {
  const all = [...live.sessions.values()].filter(
    ({ sessionKey }) => sessionKey === turn.sessionKey,
  );
  return all.find((session) => terminalOf(session) === terminalOf(turn)) ?? all.at(0);
}

/** @param {Review} review */
function followTurns(review) {
  const view = itemView(
    review,
    sessionPanel(review, () => (review.isOpen ? undefined : sessionOf(review.item))),
  );
  let isMarked = false;
  review.watch(() => {
    const { isOpen, isSending, problem, newer, draft, item } = review;
    // Unsent words, or word of a failure, stay on the screen until the person goes on.
    const isBusy =
      isSending || problem || hasNotes(draft.value) || view.element.querySelector("textarea:focus");
    if (!isOpen && newer && !isBusy) showInPlace(newer);
    const session = isOpen && !isMarked && !document.hidden && sessionOf(item);
    if (!session || !session.unseen) return;
    isMarked = true;
    call("session.markSeen", { ref: session.ref, since: session.since }).catch(() => {});
  });
  return view;
}

/**
 * Stands in for a turn until the session has one.
 * @param {AbortSignal} signal @param {() => Session | undefined} findSession
 * @param {(turn: Row) => boolean} isWanted @param {() => HTMLElement} drawAbsence
 * @returns {View}
 */
function awaitTurn(signal, findSession, isWanted, drawAbsence) {
  const watched = new Watched(signal);
  onLive(() => watched.changed(), signal);
  watched.watch(() => {
    const turn = [...live.pending.values()].find((row) => row.conversation && isWanted(row));
    if (turn) showInPlace(turn);
  });
  const header = watched.keepFilled(el("header", "review-header"), (session = findSession()) =>
    session
      ? [
          el("h1", "", "Session ", session.shortId),
          el("div", "byline", facts(session), jumpButton(session)),
          promptLine(session),
        ]
      : [live.connection === "online" && drawAbsence()],
  );
  return {
    element: el("div", "review panel-below", header, sessionPanel(watched, findSession)),
    keys: { t: () => header.querySelector("button")?.click() },
  };
}

/** @param {string} heading @param {string} sentence */
const absence = (heading, sentence) =>
  emptyState(
    heading,
    el("p", "", sentence),
    el("a", { href: inboxAddress() }, "Back to the inbox"),
  );

/** @param {string} address "#/turn/ID", and the turn's conversation @param {AbortSignal} signal */
export async function turnView(address, signal) {
  const [, requestId] = partsOf(address);
  try {
    return followTurns(await Review.open(requestId, signal));
  } catch (error) {
    if (!isGone(error)) throw error;
  }
  const named = partsOf(address).slice(2).join("/");
  const isNamed = (/** @type {Row | Session} */ { conversation }) =>
    Boolean(conversation && partsOf(conversation).join("/") === named);
  return awaitTurn(
    signal,
    () => [...live.sessions.values()].find(isNamed),
    (turn) => isNamed(turn) && turn.requestId !== requestId,
    () => absence("This turn no longer waits", TURN_HAS_GONE),
  );
}

/** @param {string} ref @param {AbortSignal} signal */
export function sessionView(ref, signal) {
  /** A session that dies leaves the list before its turn comes. */
  let terminal = "";
  function find() {
    const session = live.sessions.get(ref);
    if (session) terminal = terminalOf(session);
    return session;
  }
  return awaitTurn(
    signal,
    find,
    (turn) => !find()?.waitsAlone && terminalOf(turn) === terminal,
    () => absence("This session has ended", "Its agent has been closed."),
  );
}
