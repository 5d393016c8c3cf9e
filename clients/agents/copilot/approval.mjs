// Carries out an approval. Copilot's response alone grants no permission, restores no model and
// drops notes, so each is a step of its own. Someone else may answer first, up to the very moment of
// the response. So what comes before it grants nothing and can be undone, and grants come after it.
import { grantOf, modeAfter } from "./choices.mjs";
import { nextInTurn } from "./session.mjs";

/**
 * @typedef {import("../kit/extension/session.mjs").Effect} Effect
 * @typedef {import("./session.mjs").SessionEvent} SessionEvent
 */

const AWAIT_FLEET = "Do not act on this yet. End your turn, and the follow-up message will come.";
const INTERRUPTED = "Copilot took the approval, but was interrupted before it began the work";

export class Approval {
  #proposal;
  #session;
  #answer;
  #grant;
  #delivery;
  /** @type {(() => Promise<unknown>)[]} */
  #undo = [];

  /**
   * @param {import("./proposal.mjs").Proposal} proposal
   * @param {import("../kit/extension/session.mjs").PlanAnswer} answer
   * @param {import("../kit/extension/session.mjs").Delivery} delivery
   * @param {import("./choices.mjs").Permissions} permissions
   */
  constructor(proposal, answer, delivery, permissions) {
    this.#proposal = proposal;
    this.#session = proposal.session;
    this.#answer = answer;
    this.#grant = grantOf(answer.response, permissions);
    this.#delivery = delivery;
  }

  /** @returns {Promise<Effect>} */
  async apply() {
    try {
      return await this.#attempt();
    } finally {
      for (const undo of this.#undo) await undo().catch(() => {});
    }
  }

  /** @returns {Promise<Effect>} */
  async #attempt() {
    const proposal = this.#proposal;
    const { response, editedPlan } = this.#answer;
    const { words, textChanged } = this.#delivery;
    const { selectedAction, autoApproveEdits } = response;
    const modeBefore = await this.#session.rpc.mode.get();
    if (proposal.open && editedPlan !== undefined) await this.#writePlan(editedPlan);
    const defers = proposal.open && (await this.#restoreModel(modeBefore));
    // Copilot starts a deferred fleet by itself. Any other fresh turn is ours to start.
    const startsTurn = defers && selectedAction !== "autopilot_fleet";
    if (proposal.open && !startsTurn && words)
      await this.#steer(defers ? `${words}\n\n${AWAIT_FLEET}` : words);
    if (await textChanged()) return "changed";

    const modeChanged = nextInTurn(this.#session, "session.mode_changed");
    // Not session.idle, which also waits for the commands that run in the background.
    const turnEnded = nextInTurn(this.#session, "assistant.idle");
    const turnStarted = nextInTurn(this.#session, "assistant.turn_start");
    const approval = { approved: true, selectedAction, autoApproveEdits };
    const { success } = await proposal.respond({ ...approval, deferImplementation: defers });
    if (!success) return "late";
    this.#undo = [];

    await this.#grantPermissions();
    if (modeBefore !== modeAfter(response)) this.#checkMode(await modeChanged);
    if (startsTurn) await this.#startFreshTurn(await turnEnded);
    else if (defers && (await turnStarted).type !== "assistant.turn_start")
      throw new Error(INTERRUPTED);
    return "applied";
  }

  /** @param {string} edited */
  async #writePlan(edited) {
    const { plan } = this.#session.rpc;
    const { content } = await plan.read();
    await plan.update({ content: edited });
    this.#undo.unshift(async () => {
      if (await this.#delivery.textChanged()) return;
      await (content === null ? plan.delete() : plan.update({ content }));
    });
  }

  /**
   * Goes back from a plan model to the session's own, and stays in the present mode. Gives whether
   * a fresh turn is to implement the plan.
   * @param {import("./session.mjs").Mode} present
   */
  async #restoreModel(present) {
    const { mode, model } = this.#session.rpc;
    const { selectedAction, deferImplementation } = this.#answer.response;
    const planner = await model.getCurrent();
    const stay = { mode: present, expectedMode: present };
    const change = await mode.set({
      ...stay,
      restorePlanModel: true,
      planExitAction: selectedAction,
    });
    if (change.confirmation) throw new Error("Copilot must ask before it changes the model");
    if (change.modelChanged || "planBaseModelId" in planner) {
      const planConfig = {
        planModelConfigured: true,
        planModel: planner.modelId,
        planReasoningEffort: planner.reasoningEffort,
        planContextTier: planner.contextTier,
      };
      this.#undo.unshift(async () => {
        if (!this.#proposal.completion?.approved) await mode.set({ ...stay, ...planConfig });
      });
    }
    if (selectedAction === "exit_only") return false;
    return deferImplementation ?? change.deferImplementation ?? false;
  }

  /**
   * An immediate message reaches the model in the same call as the approval.
   * @param {string} prompt
   */
  async #steer(prompt) {
    this.#delivery.expectReply({ message: prompt });
    const messageId = await this.#session.send({ prompt, mode: "immediate" });
    const { queue } = this.#session.rpc;
    this.#undo.unshift(() => queue.withdrawMessage({ messageId, expectedPrompt: prompt }));
  }

  /** The model is being called meanwhile. Were it faster, its first step would ask or be refused. */
  async #grantPermissions() {
    const { permissions } = this.#session.rpc;
    if (this.#grant === "edits") {
      const add = [{ kind: "write", argument: null }];
      const { success } = await permissions.modifyRules({ scope: "session", add });
      if (!success) throw new Error("Copilot took the approval, but refused to allow edits");
    } else if (this.#grant === "allow-all") {
      const { mode } = await permissions.setMode({ mode: "allow-all" });
      if (mode !== "allow-all") throw new Error("Copilot took the approval, but refused Allow All");
    }
  }

  /** @param {SessionEvent} event */
  #checkMode(event) {
    const wanted = modeAfter(this.#answer.response);
    if (event.type !== "session.mode_changed" || event.data.newMode !== wanted)
      throw new Error(`Copilot took the approval, but did not enter ${wanted} mode`);
  }

  /** @param {SessionEvent} ending of the planning turn */
  async #startFreshTurn(ending) {
    if (ending.type !== "assistant.idle" || ending.data.aborted) throw new Error(INTERRUPTED);
    if ((await this.#session.rpc.mode.get()) !== modeAfter(this.#answer.response))
      throw new Error(INTERRUPTED);
    const { wordsToImplement: prompt, expectReply } = this.#delivery;
    expectReply({ message: prompt });
    await this.#session.send({ prompt });
  }
}
