// Takes a GitHub Copilot session's plans and questions to the planlatch inbox. See docs/agents/copilot.md.
import { CopilotActivity } from "./activity.mjs";
import { reportBlockedPrompts } from "./outcomes.mjs";
import { Proposal } from "./proposal.mjs";
import { askQuestions } from "./questions.mjs";
import { review } from "./review.mjs";
import { endsTurn, followPrompts, isExtension, waitsOf } from "./session.mjs";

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
 * @returns {Promise<void>}
 */
export async function attach(session, { socket, outageMs, autopilot } = {}) {
  if (attached.has(session)) return;
  attached.add(session);
  followPrompts(session);
  const activity = new CopilotActivity(session, socket);
  askQuestions(
    session,
    waitsOf(session, socket, (message) => activity.showWait(message)),
  );
  // The member is private. If it is renamed, a plan may be rejected that the handler could decide.
  const alone = !isExtension(session) && !Reflect.get(session, "exitPlanModeHandler");
  reviewProposals(session, activity, {
    socket,
    outageMs: alone ? outageMs === undefined || Math.max(1, Math.ceil(outageMs)) : undefined,
    autopilot: autopilot ?? isExtension(session),
  });
  reportBlockedPrompts(session, socket);

  // Copilot offers exit_plan_mode to the model only if someone has said that they will answer it.
  if (alone) await session.rpc.eventLog.registerInterest({ eventType: "exit_plan_mode.requested" });
}

/**
 * @param {Session} session
 * @param {CopilotActivity} activity
 * @param {import("./review.mjs").Setting} setting
 */
function reviewProposals(session, activity, setting) {
  /** @type {Map<string, Proposal>} */
  const open = new Map();
  // One message of the model's may hold several. Asked at once, they would supersede one another.
  let reviews = Promise.resolve();
  let wasInAutopilot = false;

  session.on((event) => {
    if (event.type === "session.mode_changed" && event.data.newMode === "plan") {
      wasInAutopilot = event.data.previousMode === "autopilot";
    } else if (event.type === "exit_plan_mode.requested") {
      const proposal = new Proposal(session, event.data, wasInAutopilot);
      open.set(event.data.requestId, proposal);
      reviews.then(async () => {
        if (!(await review(proposal, setting)) && proposal.open)
          proposal.onEnd = activity.showWait("Copilot waits for its plan to be approved");
      });
      // A review may last until the model replies, and that waits for the other plans.
      reviews = reviews.then(() => proposal.closed);
    } else if (event.type === "exit_plan_mode.completed") {
      const { requestId, approved = false, ...rest } = event.data;
      open.get(requestId)?.end({ approved, ...rest });
      open.delete(requestId);
    } else if (endsTurn(event)) {
      for (const proposal of open.values()) proposal.end();
      open.clear();
    }
  });
}
