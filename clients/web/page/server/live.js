// What is pending now, and whether the daemon can be reached.
import { followStream } from "./stream.js";

/** @import { LiveEvent, Origin, Row, Session } from "../types.js" */

export const live = {
  /** @type {"connecting" | "online" | "daemon away" | "server away" | "locked"} */
  connection: "connecting",
  /** @type {Map<string, Row>} */
  pending: new Map(),
  /** @type {Map<string, Session>} */
  sessions: new Map(),
  /** What is wrong with the fleet or the pushes. @type {string[]} */
  problems: [],
};

const events = new EventTarget();

/** @param {(event: LiveEvent) => void} listener @param {AbortSignal} [signal] */
export function onLive(listener, signal) {
  events.addEventListener("live", (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}

/** Events may have been missed before this one. @param {LiveEvent} event */
export const isFreshStart = (event) => event.type === "snapshot" && event.online;

/** The sessions that wait on something which only their own terminal can answer. */
export const waitingTerminals = () =>
  [...live.sessions.values()].filter((session) => session.waitsAlone);

/** The pending turn of a session, if it came after this one. @param {import("./api.js").TurnPlace} turn */
export const nextTurnOf = ({ requestId, sessionKey, createdAt }) =>
  [...live.pending.values()].find(
    (row) =>
      row.conversation &&
      row.sessionKey === sessionKey &&
      row.requestId !== requestId &&
      row.createdAt >= createdAt,
  );

/** Tells apart two terminals that have one conversation open. @param {Origin} origin */
export const terminalOf = ({ sessionKey, instance }) => `${sessionKey} ${instance}`;

/** @param {LiveEvent} event */
function apply(event) {
  if ("problems" in event) live.problems = event.problems;
  if (event.type === "snapshot") {
    live.connection = event.online ? "online" : "daemon away";
    live.pending = new Map(event.items.map((row) => [row.requestId, row]));
    live.sessions = new Map(event.sessions.map((session) => [session.ref, session]));
  } else if (event.type === "lost") {
    live.connection = "server away";
  } else if (event.type === "locked") {
    Object.assign(live, { connection: "locked", pending: new Map(), sessions: new Map() });
  } else if (event.type === "item") {
    const row = event.item;
    if (row.pending) live.pending.set(row.requestId, row);
    else live.pending.delete(row.requestId);
  } else if (event.type === "session") {
    if (event.session.ended) live.sessions.delete(event.session.ref);
    else live.sessions.set(event.session.ref, event.session);
  } else if (event.type === "deleted") {
    for (const id of event.deleted.requestIds) live.pending.delete(id);
  }
  events.dispatchEvent(new CustomEvent("live", { detail: event }));
}

export const startLive = () => followStream(apply);
