// What the inbox is told about a plan, and about what each answer would grant.

/**
 * @typedef {import("./bridge.mjs").Session} Session
 * @typedef {import("@github/copilot-sdk").SessionEventPayload<"exit_plan_mode.requested">["data"]} Proposal
 */

const AUTOPILOT_GRANTS =
  "It gets Allow All for the rest of the session: any command, file or URL, with no prompt. If " +
  "you set auto-approve edits, it gets only what that says, and whatever would ask is refused.";

/** @type {Record<string, string>} */
const ACTION_NOTES = {
  interactive:
    "Copilot implements the plan, and asks for permission as it does now. Auto-approving edits " +
    "lets it write files in the project, the temporary folder and folders that you have allowed; " +
    "commands and other paths still ask.",
  autopilot: `Copilot works to the end without checking in. ${AUTOPILOT_GRANTS}`,
  autopilot_fleet: `Copilot works to the end, and is told to use parallel subagents. ${AUTOPILOT_GRANTS}`,
  exit_only:
    "Copilot leaves plan mode and is told to wait for your next prompt. It gets no new permission.",
};

/**
 * Where a plan or a prompt comes from.
 * @param {Session} session
 */
export async function origin(session) {
  const { workingDirectory } = await session.rpc.metadata.snapshot();
  return { agent: "copilot", sessionId: session.sessionId, cwd: workingDirectory };
}

/**
 * The params of plan.request.
 * @param {Session} session
 * @param {Proposal} proposal
 * @param {string} plan the plan file's text, which may have changed since the proposal
 * @param {boolean} autopilot whether the autopilot actions may be offered
 */
export async function offer(session, proposal, plan, autopilot) {
  const current = await session.rpc.model.getCurrent();
  const { modelId: model, reasoningEffort, contextTier } = current;
  // Not in the SDK's types. It is there, even if equal to modelId, when planning has its own setup.
  const base = "planBaseModelId" in current ? current.planBaseModelId : undefined;
  const actions = proposal.actions.filter(
    (action) => action in ACTION_NOTES && (autopilot || !action.startsWith("autopilot")),
  );
  return {
    ...(await origin(session)),
    // With no plan file, the summary is all that Copilot's own dialog shows.
    planContent: plan.trim() ? plan : proposal.summary,
    summary: plan === proposal.planContent ? proposal.summary : undefined,
    model: proposal.model,
    actions,
    actionNotes: ACTION_NOTES,
    recommendedAction: proposal.recommendedAction,
    canEdit: true,
    canDefer: Boolean(base),
    ...(base
      ? { planConfig: { model, reasoningEffort, contextTier }, sessionConfig: { model: base } }
      : {}),
  };
}
