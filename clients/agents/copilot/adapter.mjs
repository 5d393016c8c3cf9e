// Takes a GitHub Copilot session's plans and questions to the planlatch inbox. See docs/agents/copilot.md.
import { followBlockedPrompts, followOtherDialogs, followPermissionDialogs } from "./activity.mjs";
import { askQuestions } from "./questions.mjs";
import { reviewPlans } from "./review.mjs";
import { follow, isExtension, parentPid, readStart } from "./session.mjs";
import { followTurns } from "./turns.mjs";

/** @typedef {import("./session.mjs").Session} Session */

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
 * @param {boolean} [options.replies] whether an SDK program's turns wait in the inbox, and take
 *   replies. The program must cope with a turn that it did not start
 * @returns {Promise<void>}
 */
export async function attach(session, { socket, outageMs, autopilot, replies } = {}) {
  if (attached.has(session)) return;
  attached.add(session);
  // An SDK program may answer for its person, so there the agent is the CLI that it has started.
  const variable = "COPILOT_AGENT_SESSION_ID";
  const agent = isExtension(session)
    ? { pid: parentPid(), variable }
    : { pid: process.pid, childWith: "--headless", variable };
  const offers =
    isExtension(session) || replies
      ? { headlessWith: isExtension(session) ? ["-p", "--prompt"] : [] }
      : { isHeadless: true, whyNoReply: "Its program takes replies only with the option replies." };
  const own = follow(session, { ...(await readStart(session)), process: agent, offers }, socket);
  followTurns(session, own);
  followOtherDialogs(session, own);
  followPermissionDialogs(session, own);
  followBlockedPrompts(session, own);
  askQuestions(session, own);
  // The member is private. If it is renamed, a plan may be rejected that the handler could decide.
  const holds = !isExtension(session) && !Reflect.get(session, "exitPlanModeHandler");
  const limit = outageMs === Infinity ? -1 : Math.max(1, Math.ceil(outageMs ?? 0));
  reviewPlans(session, own, {
    holds,
    outageMs: holds && outageMs !== undefined ? limit : undefined,
    autopilot: autopilot ?? isExtension(session),
  });

  // Copilot offers exit_plan_mode to the model only if someone has said that they will answer it.
  if (holds) await session.rpc.eventLog.registerInterest({ eventType: "exit_plan_mode.requested" });
}
