// What each answer means for Copilot, in the session as it is. Nothing here calls Copilot.

/**
 * @typedef {import("../kit/extension/session.mjs").Response} Response
 *
 * @typedef {object} Permissions
 * @property {string} mode Copilot's permission mode: "manual", "assisted" or "allow-all"
 * @property {boolean | undefined} allowAllForbidden by managed settings; undefined if Copilot could not say
 * @property {boolean} hasDialog whether a person is asked in the CLI, rather than an SDK program
 */

const ALLOW_ALL = "any command, file or URL, with no prompt";

/** @param {string} [action] */
export const isAutopilot = (action) => action === "autopilot" || action === "autopilot_fleet";

/** @param {Response} response */
export const modeAfter = ({ selectedAction }) =>
  isAutopilot(selectedAction) ? "autopilot" : "interactive";

/** Copilot's permissions outlast plan mode, so autopilot is the one mode that there is to keep. */
export const PRIOR_AUTOPILOT = {
  priorMode: "autopilot",
  priorModeNote: "Copilot works to the end without checking in, with the permissions that it has.",
};

/**
 * An approval that goes back to autopilot mode, and not with Allow All.
 * @param {Response} response
 * @returns {Response}
 */
export function keepingAutopilot(response) {
  if (response.selectedAction !== "interactive") return response;
  return { autoApproveEdits: false, ...response, selectedAction: "autopilot" };
}

/**
 * What an approval adds to the session's permissions.
 * @param {Response} response
 * @param {Permissions} permissions
 * @returns {"nothing" | "edits" | "allow-all"}
 */
export function grantOf({ selectedAction, autoApproveEdits }, { allowAllForbidden }) {
  // The daemon turns a bare autoApproveEdits into autopilot, so that must not mean Allow All.
  if (autoApproveEdits !== undefined) return autoApproveEdits ? "edits" : "nothing";
  return isAutopilot(selectedAction) && allowAllForbidden === false ? "allow-all" : "nothing";
}

/**
 * Whether an answer would no longer do what its note said.
 * @param {Permissions} offered
 * @param {Permissions} now
 */
export const isOfferOutdated = (offered, now) =>
  now.mode !== offered.mode ||
  (offered.allowAllForbidden === false && now.allowAllForbidden === true);

/**
 * Copilot reveals its permission mode, but not the rules that its flags, its settings and earlier
 * answers have added. So no note may promise that something asks.
 * @param {Permissions} permissions
 */
function grantNotes({ mode, allowAllForbidden, hasDialog }) {
  if (mode === "allow-all") {
    const kept = `This session already has Allow All, and keeps it whatever you choose: ${ALLOW_ALL}.`;
    return { interactive: kept, autopilot: kept, exitOnly: kept };
  }
  const kept = mode === "manual" ? "" : ` The session stays in its "${mode}" permission mode.`;
  const rest = "Whatever its flags, settings and earlier answers do not already allow";
  const asks = `${rest} ${hasDialog ? "asks first" : "is put to the program that runs it"}.${kept}`;
  const unattended = hasDialog ? `${rest} is refused.${kept}` : asks;
  const whyNot = allowAllForbidden
    ? "Managed settings forbid Allow All."
    : "It gets no Allow All, since Copilot could not read its managed settings.";
  return {
    interactive:
      `${asks} Auto-approving edits also allows file writes in the project, the temporary folder ` +
      "and folders that you have allowed, for the rest of the session.",
    autopilot:
      allowAllForbidden !== false
        ? `${whyNot} ${unattended}`
        : `It gets Allow All for the rest of the session: ${ALLOW_ALL}. If you set auto-approve ` +
          `edits, it gets only what that says. Then: ${unattended}`,
    exitOnly: "What is already allowed stays allowed.",
  };
}

/**
 * A note for each action that Copilot has been seen to carry out.
 * @param {Permissions} permissions
 * @returns {Record<string, string>}
 */
export function actionNotes(permissions) {
  const { interactive, autopilot, exitOnly } = grantNotes(permissions);
  return {
    interactive: `Copilot implements the plan. ${interactive}`,
    autopilot: `Copilot works to the end without checking in. ${autopilot}`,
    autopilot_fleet: `Copilot works to the end, and is told to use parallel subagents. ${autopilot}`,
    exit_only: `Copilot leaves plan mode. The model is told, not forced, to wait for your next prompt. ${exitOnly}`,
  };
}

/**
 * With no plan file, the summary is all that Copilot's own dialog shows.
 * @param {string | null} planFile
 * @param {string} summary
 */
export const planText = (planFile, summary) => (planFile?.trim() ? planFile : summary);
