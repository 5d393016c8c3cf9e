// Carries out an approval. Copilot's response alone grants no permission, restores no model and
// drops notes, so each is a step of its own. They must come before the response, which lets the
// model go on, and so each can be undone in case someone else answers meanwhile.

/**
 * @typedef {import("./bridge.mjs").Session} Session
 * @typedef {import("./bridge.mjs").Response} Response
 * @typedef {import("./review.mjs").Review} Review
 * @typedef {import("@github/copilot-sdk").SessionEventPayload<"session.idle">["data"]} Idle
 */

const IMPLEMENT = "Implement the approved plan.";
const FOLLOW_UP = "If the plan was approved, this is the follow-up message: implement it now.";
const AWAIT_FLEET = "Do not act on this yet. End your turn, and the follow-up message will come.";

/** @param {Response} response */
const modeAfter = ({ selectedAction, autoApproveEdits }) =>
  (selectedAction ? selectedAction.startsWith("autopilot") : autoApproveEdits)
    ? "autopilot"
    : "interactive";

/** @param {Session} session */
export const readPlan = async (session) => (await session.rpc.plan.read()).content ?? "";

export class Approval {
  #review;
  #session;
  #response;
  #shown;
  #plan;
  #defers = false;
  /** @type {(() => Promise<unknown>)[]} */
  #undo = [];

  /**
   * @param {Review} review
   * @param {import("./bridge.mjs").Result} result
   * @param {string} shown the text that the person was shown
   */
  constructor(review, { response, editedPlan }, shown) {
    this.#review = review;
    this.#session = review.session;
    this.#response = response;
    this.#shown = shown;
    this.#plan = editedPlan ?? shown;
  }

  /**
   * Unless it gives "applied", the session is left as it was.
   * @returns {Promise<import("./bridge.mjs").Effect>}
   */
  async apply() {
    try {
      return await this.#attempt();
    } finally {
      for (const undo of this.#undo) await undo().catch(() => {});
    }
  }

  async #attempt() {
    const review = this.#review;
    if (this.#plan !== this.#shown && review.open) await this.#writePlan();
    if (await this.#planChanged()) return "changed";
    if (review.open) await this.#leavePlanMode();
    if (review.open) await this.#grant();
    if (await this.#planChanged()) return "changed";

    // Autopilot starts the fresh turn by itself.
    const startsTurn = this.#defers && this.#response.selectedAction === "interactive";
    if (review.open && !startsTurn) await this.#steer();
    if (!review.open) return "late";
    const turnEnded = startsTurn ? this.#nextIdle() : undefined;
    const { selectedAction, autoApproveEdits } = this.#response;
    const response = { selectedAction, autoApproveEdits, deferImplementation: this.#defers };
    if (!(await review.respond({ approved: true, ...response }))) return "late";
    this.#undo = [];
    turnEnded?.then((idle) => this.#implement(idle)).catch(() => {});
    return "applied";
  }

  async #planChanged() {
    return (await readPlan(this.#session)) !== this.#plan;
  }

  async #writePlan() {
    const { plan } = this.#session.rpc;
    const { content } = await plan.read();
    await plan.update({ content: this.#plan });
    this.#undo.unshift(async () => {
      if (!(await this.#planChanged()))
        await (content === null ? plan.delete() : plan.update({ content }));
    });
  }

  async #leavePlanMode() {
    const { mode, model } = this.#session.rpc;
    const [before, planner] = await Promise.all([mode.get(), model.getCurrent()]);
    const change = await mode.set({
      mode: modeAfter(this.#response),
      expectedMode: before,
      restorePlanModel: true,
      planExitAction: this.#response.selectedAction,
    });
    if (change.confirmation) throw new Error("Copilot must ask before it changes the model");
    if (change.modeApplied === false) throw new Error("Copilot's mode changed at the same moment");
    this.#defers = this.#response.deferImplementation ?? change.deferImplementation ?? false;

    const planConfig = {
      planModelConfigured: true,
      planModel: planner.modelId,
      planReasoningEffort: planner.reasoningEffort,
      planContextTier: planner.contextTier,
    };
    const hadOwnModel = change.modelChanged || "planBaseModelId" in planner;
    this.#undo.unshift(() => {
      const winner = this.#review.completion;
      return winner?.approved
        ? mode.set({ mode: modeAfter(winner) })
        : mode.set({ mode: before, ...(hadOwnModel && planConfig) });
    });
  }

  // The daemon turns a bare autoApproveEdits into autopilot, so that must not mean Allow All.
  async #grant() {
    const { autoApproveEdits } = this.#response;
    if (autoApproveEdits) await this.#allowEdits();
    else if (autoApproveEdits === undefined && modeAfter(this.#response) === "autopilot")
      await this.#allowAll();
  }

  async #allowEdits() {
    const { permissions } = this.#session.rpc;
    const rules = [{ kind: "write", argument: null }];
    await permissions.modifyRules({ scope: "session", add: rules });
    this.#undo.unshift(() => permissions.modifyRules({ scope: "session", remove: rules }));
  }

  async #allowAll() {
    const { permissions } = this.#session.rpc;
    const { mode } = await permissions.getMode();
    const { success } = await permissions.setMode({ mode: "allow-all" });
    if (!success) throw new Error("Copilot refused Allow All");
    this.#undo.unshift(() => permissions.setMode({ mode }));
  }

  /** It claims no approval, because the model may read it after someone else's rejection. */
  #message() {
    const { feedback } = this.#response;
    return [
      this.#plan !== this.#review.proposal.planContent &&
        `The plan changed during review. This text replaces the one you proposed:\n\n${this.#plan}`,
      feedback?.trim() && `The user's notes on the plan:\n\n${feedback}`,
    ]
      .filter(Boolean)
      .join("\n\n");
  }

  /** An immediate message reaches the model in the same call as the approval. */
  async #steer() {
    const message = this.#message();
    if (!message) return;
    // After a deferral it starts the next turn: in place of autopilot's follow-up, but ahead of
    // the fleet's instructions.
    const next = this.#response.selectedAction === "autopilot_fleet" ? AWAIT_FLEET : FOLLOW_UP;
    const prompt = this.#defers ? `${message}\n\n${next}` : message;
    const messageId = await this.#session.send({ prompt, mode: "immediate" });
    const { queue } = this.#session.rpc;
    this.#undo.unshift(() => queue.withdrawMessage({ messageId, expectedPrompt: prompt }));
  }

  /** @returns {Promise<Idle>} */
  #nextIdle() {
    return new Promise((resolve) => {
      const stop = this.#session.on("session.idle", ({ agentId, data }) => {
        if (agentId) return;
        stop();
        resolve(data);
      });
    });
  }

  /** @param {Idle} idle */
  async #implement({ aborted, mode }) {
    if (aborted || mode !== "interactive") return;
    await this.#session.send({ prompt: `${IMPLEMENT}\n\n${this.#message()}`.trim() });
  }
}
