// Takes one proposal to the inbox, and its answer to Copilot.
import { isDeepStrictEqual } from "node:util";
import { Bridge, reasonOf } from "../kit/extension/bridge.mjs";
import { Approval } from "./approval.mjs";
import { keepingAutopilot } from "./choices.mjs";
import { respondWithWords } from "./hearing.mjs";
import { AGENT, readPermissions } from "./session.mjs";

/**
 * @typedef {import("./proposal.mjs").Proposal} Proposal
 *
 * @typedef {object} Setting
 * @property {string} [socket]
 * @property {number | true} [outageMs] set only where no dialog or handler could answer instead
 * @property {boolean} autopilot
 */

/** The notes that the person read no longer say what each choice grants. */
class PermissionsChanged extends Error {
  message = "Copilot's permissions changed after the plan was shown";
}

/**
 * Never throws.
 * @param {Proposal} proposal
 * @param {Setting} setting
 * @returns {Promise<boolean>} false if the plan is left to the dialog or the handler
 */
export async function review(proposal, setting) {
  try {
    await ask(proposal, setting);
  } catch (error) {
    if (!proposal.open) return true;
    if (error instanceof PermissionsChanged) return review(proposal, setting);
    if (!setting.outageMs) return false;
    await giveUp(proposal, reasonOf(error));
  }
  return true;
}

/**
 * @param {Proposal} proposal
 * @param {Setting} setting
 */
async function ask(proposal, { socket, outageMs, autopilot }) {
  const permissions = await readPermissions(proposal.session);
  const request = await proposal.offer(permissions, autopilot);
  if (!proposal.open) return;
  const bridge = new Bridge({ agent: AGENT, socket });
  proposal.onEnd = () => bridge.movedOn(proposal.completion);
  const adapter = {
    readText: () => proposal.readText(),
    /** @param {import("../kit/extension/bridge.mjs").Answer} answer */
    apply: (answer) => apply(proposal, answer, permissions),
  };
  await bridge.review(request, adapter, outageMs);
}

/**
 * @param {Proposal} proposal
 * @param {import("../kit/extension/bridge.mjs").Answer} answer
 * @param {import("./choices.mjs").Permissions} permissions as they were when the plan was offered
 * @returns {Promise<import("../kit/extension/bridge.mjs").Effect>}
 */
async function apply(proposal, answer, permissions) {
  if (!answer.response.approved) {
    const respond = async () => ({ success: await proposal.respond(answer.response) });
    const words = answer.response.feedback;
    return (await respondWithWords(proposal.session, { words }, respond)).success
      ? "applied"
      : "late";
  }
  const changed = !isDeepStrictEqual(await readPermissions(proposal.session), permissions);
  if (!proposal.open) return "late";
  if (changed) throw new PermissionsChanged();
  const response = answer.keepMode ? keepingAutopilot(answer.response) : answer.response;
  return new Approval(proposal, { ...answer, response }, permissions).apply();
}

/**
 * Ends the turn in plan mode. With feedback, the model would only propose again.
 * @param {Proposal} proposal
 * @param {string} reason
 */
async function giveUp(proposal, reason) {
  const warning = `planlatch got no answer to apply, so the plan is not approved: ${reason}`;
  await proposal.session.log(warning, { level: "warning" }).catch(() => {});
  await proposal.respond({ approved: false }).catch(() => {});
}
