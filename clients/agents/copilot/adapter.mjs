// Takes a GitHub Copilot session's plans to the planlatch inbox. See docs/copilot.md.
import { reportBlockedPrompts } from "./outcomes.mjs";
import { Review } from "./review.mjs";

/**
 * @typedef {import("./bridge.mjs").Session} Session
 * @typedef {import("@github/copilot-sdk").SessionEvent} SessionEvent
 */

const OUTAGE_MS = 60_000;

/** @type {WeakSet<Session>} */
const attached = new WeakSet();

/**
 * Attaches to the session of a CLI extension or of an SDK program. Await it before the first prompt.
 * @param {Session} session
 * @param {object} [options]
 * @param {string} [options.socket] the daemon's socket, if not the usual one
 * @param {number} [options.outageMs] how long a session that nothing else can answer waits for a
 *   daemon that has gone, before its plan is rejected
 * @param {boolean} [options.autopilot] whether to offer the autopilot actions. An SDK program must
 *   ask for them, because sendAndWait does not return in that mode
 * @returns {Promise<void>}
 */
export async function attach(session, { socket, outageMs = OUTAGE_MS, autopilot } = {}) {
  if (attached.has(session)) return;
  attached.add(session);
  const isExtension = process.env.SESSION_ID === session.sessionId;
  // The member is private. If it is renamed, a plan may be rejected that the handler could decide.
  const alone = !isExtension && !Reflect.get(session, "exitPlanModeHandler");
  const setting = {
    socket,
    alone,
    outageMs: alone ? Math.max(1, Math.ceil(outageMs)) : undefined,
    autopilot: autopilot ?? isExtension,
  };
  /** @type {Review | undefined} */
  let review;

  session.on((event) => {
    if (event.type === "exit_plan_mode.requested") {
      review?.end();
      review = new Review(session, event.data, setting);
      review.run().catch(() => {});
    } else if (event.type === "exit_plan_mode.completed") {
      const { requestId, approved = false, ...rest } = event.data;
      if (requestId === review?.proposal.requestId) review.end({ approved, ...rest });
    } else if (endsTurn(event)) {
      review?.end();
    }
  });
  reportBlockedPrompts(session, socket);

  // Copilot offers exit_plan_mode to the model only if someone has said that they will answer it.
  if (alone) await session.rpc.eventLog.registerInterest({ eventType: "exit_plan_mode.requested" });
}

/**
 * An abort leaves the request with no completion.
 * @param {SessionEvent} event
 */
function endsTurn({ type, agentId }) {
  return !agentId && ["abort", "session.idle", "session.shutdown"].includes(type);
}
