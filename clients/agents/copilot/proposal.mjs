// One request of Copilot's to leave plan mode, which the inbox, the dialog or a handler may answer.
import { PRIOR_AUTOPILOT, actionNotes, isAutopilot, planText } from "./choices.mjs";

/**
 * @typedef {import("../kit/extension/session.mjs").Response} Response
 * @typedef {import("@github/copilot-sdk").SessionEventPayload<"exit_plan_mode.requested">["data"]} Request
 */

export class Proposal {
  /** Whether Copilot still waits for an answer. */
  open = true;
  /** @type {Response | undefined} the answer that Copilot took, from whichever side */
  completion;
  #close = () => {};
  /** @type {Promise<void>} resolves when Copilot stops waiting */
  closed = new Promise((resolve) => (this.#close = resolve));
  #request;
  #wasInAutopilot;

  /**
   * @param {import("./session.mjs").Session} session
   * @param {Request} request
   * @param {boolean} wasInAutopilot before it planned
   */
  constructor(session, request, wasInAutopilot) {
    this.#wasInAutopilot = wasInAutopilot;
    this.session = session;
    this.#request = request;
    this.id = request.requestId;
  }

  /** @param {Response} [completion] */
  end(completion) {
    this.open = false;
    this.completion = completion;
    this.#close();
  }

  /** The text that Copilot would act on now. */
  async readText() {
    return planText((await this.session.rpc.plan.read()).content, this.#request.summary);
  }

  /**
   * No success if Copilot had stopped waiting.
   * @param {Response} response
   */
  respond(response) {
    return this.session.rpc.ui.handlePendingExitPlanMode({ requestId: this.id, response });
  }

  /**
   * The params of plan.request.
   * @param {import("./choices.mjs").Permissions} permissions
   * @param {boolean} autopilot whether the autopilot actions may be offered
   */
  async offer(permissions, autopilot) {
    const request = this.#request;
    const current = await this.session.rpc.model.getCurrent();
    const { modelId: model, reasoningEffort, contextTier } = current;
    // Not in the SDK's types. It is there, even if equal to modelId, when planning has its own setup.
    const base = "planBaseModelId" in current ? current.planBaseModelId : undefined;
    const notes = actionNotes(permissions);
    return {
      planContent: planText(request.planContent, request.summary),
      summary: request.summary,
      model: request.model,
      actions: request.actions.filter(
        (action) => action in notes && (autopilot || !isAutopilot(action)),
      ),
      actionNotes: notes,
      recommendedAction: request.recommendedAction,
      ...(autopilot && this.#wasInAutopilot && PRIOR_AUTOPILOT),
      canEdit: true,
      canDefer: Boolean(base),
      ...(base
        ? { planConfig: { model, reasoningEffort, contextTier }, sessionConfig: { model: base } }
        : {}),
    };
  }
}
