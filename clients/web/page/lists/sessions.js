import { go } from "../frame/address.js";
import { call, messageOf } from "../server/api.js";
import { button, buttonRow, counted, el, emptyState, showHint } from "../frame/dom.js";
import { jumpButton } from "../frame/jump.js";
import { live, terminalOf } from "../server/live.js";
import { LiveSearch, liveList } from "./live_list.js";
import { facts, promptLine, row, sessionAddress, stateBadge } from "./rows.js";
import { activityLine, itemLink, stopControl, turnUnderWay } from "../turn/session_status.js";

/** @import { Row, Session } from "../types.js" */

/** @typedef {Session & {items: Row[]}} Listed with those of its items that are pending */

export const startButton = () => button("Start an agent", () => go("#/start"));

export const whyNoSession = () => [
  el("p", "", "An agent appears from its first prompt on. If yours does not, this says why:"),
  el("pre", "", "planlatch doctor"),
];

/** To what it asks, or else to the place of its turns, after bringing the last one back. @param {Listed} session */
async function open(session) {
  const { ref, items, canReopen } = session;
  const item = items.find(({ kind }) => kind !== "turn") ?? items.at(0);
  if (item) return go(item.address);
  go(sessionAddress(session));
  if (canReopen)
    await call("session.reopen", { ref }).catch((error) =>
      showHint(`Its last turn was not brought back: ${messageOf(error)}.`),
    );
}

/** @param {Listed} session */
function lastMessage({ message, title, waitsAlone, items, agent }) {
  if (waitsAlone) return el("p", "last-message", message || title);
  return (
    message && !items.length && el("p", "last-message", el("span", "quiet", `${agent}: `), message)
  );
}

/** @param {Session} session */
function seenButton({ ref, since }) {
  const mark = () =>
    call("session.markSeen", { ref, since }).catch((error) =>
      showHint(`Not marked: ${messageOf(error)}.`),
    );
  return button("Mark as seen", mark);
}

/** @param {Listed} session @param {HTMLElement} [stop] */
function sessionRow(session, stop) {
  const texts = [
    facts(session, undefined, el("code", "", session.shortId)),
    ...session.items.map(itemLink),
    session.state !== "waiting" && activityLine(session),
    lastMessage(session),
    promptLine(session),
    buttonRow(
      !session.items.length && button("Open", () => open(session)),
      jumpButton(session),
      session.unseen && !session.hasTurn && seenButton(session),
      stop,
    ),
  ];
  const element = row({ ...session, look: "session" }, texts, stateBadge(session));
  element.onclick = ({ target }) => void (target === element && open(session));
  element.onkeydown = ({ key, target }) =>
    void (key === "Enter" && target === element && open(session));
  return element;
}

/** @param {AbortSignal} signal */
export function sessionsView(signal) {
  const found = new LiveSearch(signal);
  /** By the turn that each stops. @type {Map<string, HTMLElement>} */
  const stops = new Map();

  /** @param {Listed} session */
  function draw(session) {
    const turn = turnUnderWay(session);
    if (turn && !stops.has(turn)) stops.set(turn, stopControl(session));
    return sessionRow(session, stops.get(turn));
  }

  function records() {
    const all = [...live.sessions.values()];
    const underWay = new Set(all.map(turnUnderWay));
    for (const turn of stops.keys()) if (!underWay.has(turn)) stops.delete(turn);
    /** @type {Map<string, Row[]>} */
    const items = new Map(all.map((session) => [terminalOf(session), []]));
    for (const item of live.pending.values()) items.get(terminalOf(item))?.push(item);
    return all
      .filter((session) => found.finds(session))
      .sort((a, b) => b.need - a.need || a.createdAt - b.createdAt)
      .map((session) => ({ ...session, items: items.get(terminalOf(session)) ?? [] }));
  }

  return liveList(
    {
      title: "Sessions",
      path: "#/sessions",
      actions: [startButton()],
      about: ({ length }) => counted(length, "session"),
      records,
      keyOf: (session) => session.ref,
      draw,
      drawEmpty: () => emptyState("No agent session is running", ...whyNoSession()),
    },
    found,
    signal,
  );
}
