// Takes each plan to the inbox, and its answer to Copilot.
import { effectOf } from "../kit/extension/session.mjs";
import { Approval } from "./approval.mjs";
import { isOfferOutdated, keepingAutopilot } from "./choices.mjs";
import { Proposal } from "./proposal.mjs";
import { endsTurn, isExtension } from "./session.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/session.mjs").SessionProcess} SessionProcess
 * @typedef {import("../kit/extension/session.mjs").Item} Item
 * @typedef {Pick<Item, "holds" | "outageMs"> & {autopilot: boolean}} Setting
 */

/** The notes that the person read no longer say what each choice grants. */
const PERMISSIONS_CHANGED = "Copilot's permissions changed after the plan was shown";

/** @param {Session} session @param {SessionProcess} own @param {Setting} setting */
export function reviewPlans(session, own, setting) {
  /** @type {Map<string, Proposal>} */
  const open = new Map();
  // One message of the model's may hold several. Asked at once, they would supersede one another.
  let earlierClosed = Promise.resolve();
  let wasInAutopilot = false;

  session.on((event) => {
    if (event.type === "session.mode_changed" && event.data.newMode === "plan") {
      wasInAutopilot = event.data.previousMode === "autopilot";
    } else if (event.type === "exit_plan_mode.requested") {
      const proposal = new Proposal(session, event.data, wasInAutopilot);
      open.set(proposal.id, proposal);
      earlierClosed.then(() => review(proposal, own, setting));
      earlierClosed = earlierClosed.then(() => proposal.closed);
    } else if (event.type === "exit_plan_mode.completed") {
      const { requestId, approved = false, ...rest } = event.data;
      open.get(requestId)?.end({ approved, ...rest });
      open.delete(requestId);
      own.endWait(requestId, { approved, ...rest });
    } else if (endsTurn(event)) {
      for (const proposal of open.values()) proposal.end();
      open.clear();
    }
  });
}

/**
 * Never throws.
 * @param {Proposal} proposal
 * @param {SessionProcess} own
 * @param {Setting} setting
 */
async function review(proposal, own, setting) {
  let failure;
  do {
    failure = await itemOf(proposal, setting).then(
      (item) => (proposal.open ? own.wait(proposal.id, undefined, () => item) : undefined),
      String,
    );
  } while (failure === PERMISSIONS_CHANGED);
  if (!failure || !proposal.open) return;
  if (!setting.holds)
    return own.wait(proposal.id, `Copilot waits for its plan to be approved (${failure})`);
  // This ends the turn in plan mode. With feedback, the model would only propose again.
  const warning = `planlatch got no answer to apply, so the plan is not approved: ${failure}`;
  await proposal.session.log(warning, { level: "warning" }).catch(() => {});
  await proposal.respond({ approved: false }).catch(() => {});
}

/** @param {Session} session @returns {Promise<import("./choices.mjs").Permissions>} */
async function readPermissions(session) {
  const { mode } = await session.rpc.permissions.getMode();
  // This call fails now and then in a session that has an MCP server.
  const managed = await session.rpc.managedSettings.get().catch(() => undefined);
  const allowAllForbidden = managed && Boolean(managed.bypassPermissionsDisabled);
  return { mode, allowAllForbidden, hasDialog: isExtension(session) };
}

/** @param {Proposal} proposal @param {Setting} setting @returns {Promise<Item>} */
async function itemOf(proposal, { autopilot, ...holding }) {
  const permissions = await readPermissions(proposal.session);
  return {
    ...holding,
    params: await proposal.offer(permissions, autopilot),
    close: () => proposal.respond({ approved: false }),
    readText: () => proposal.readText(),
    async apply({ response, keepMode, editedPlan }, delivery) {
      if (!response.approved) {
        if (response.feedback?.trim()) delivery.expectReply();
        return effectOf(await proposal.respond(response));
      }
      const changed = isOfferOutdated(permissions, await readPermissions(proposal.session));
      if (!proposal.open) return "late";
      if (changed) throw new Error(PERMISSIONS_CHANGED);
      const answer = { response: keepMode ? keepingAutopilot(response) : response, editedPlan };
      return new Approval(proposal, answer, delivery, permissions).apply();
    },
  };
}
