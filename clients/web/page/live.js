// What is pending now, and whether the daemon can be reached.
import { followStream } from "./stream.js";

/** @import { LiveEvent, Row } from "./types.js" */

export const live = {
  /** @type {"connecting" | "online" | "daemon away" | "server away"} */
  connection: "connecting",
  /** @type {Map<string, Row>} */
  pending: new Map(),
  unseenPrompts: 0,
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

export const longestWaitFirst = () =>
  [...live.pending.values()].sort((a, b) => a.createdAt - b.createdAt);

/** @param {LiveEvent} event */
function apply(event) {
  if (event.type === "snapshot") {
    live.connection = event.online ? "online" : "daemon away";
    live.pending = new Map(event.plans.map((plan) => [plan.requestId, plan]));
  } else if (event.type === "lost") {
    live.connection = "server away";
  } else if (event.type === "plan") {
    if (event.plan.pending) live.pending.set(event.plan.requestId, event.plan);
    else live.pending.delete(event.plan.requestId);
  } else if (event.type === "deleted") {
    for (const id of event.deleted.requestIds) live.pending.delete(id);
  }
  if ("unseenPrompts" in event) live.unseenPrompts = event.unseenPrompts;
  events.dispatchEvent(new CustomEvent("live", { detail: event }));
}

export const startLive = () => followStream(apply);
