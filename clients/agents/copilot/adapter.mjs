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
 * Whether the terminal's dialog or the program's own handler can answer too. The handler is a
 * private member; without it, the worst outcome is a rejection where the handler could have decided.
 * @param {Session} session
 */
const hasOwnAnswer = (session) =>
  process.env.SESSION_ID === session.sessionId ||
  Boolean(Reflect.get(session, "exitPlanModeHandler"));

/**
 * Attaches to the session of a CLI extension or of an SDK program. Await it before the first prompt.
 * @param {Session} session
 * @param {object} [options]
 * @param {string} [options.socket] the daemon's socket, if not the usual one
 * @param {number} [options.outageMs] how long a session that nothing else can answer waits for a
 *   daemon that has gone, before its plan is rejected
 * @returns {Promise<void>}
 */
export async function attach(session, { socket, outageMs = OUTAGE_MS } = {}) {
  if (attached.has(session)) return;
  attached.add(session);
  const alone = !hasOwnAnswer(session);
  /** @type {Review | undefined} */
  let review;

  session.on((event) => {
    if (event.type === "exit_plan_mode.requested") {
      review?.end();
      review = new Review(session, event.data);
      review.run({ socket, outageMs: Math.ceil(outageMs), alone }).catch(() => {});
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
