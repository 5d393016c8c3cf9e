// One plan request of Copilot's, from the inbox to its answer, through any revisions.
import { Approval, readPlan } from "./approval.mjs";
import { Bridge } from "./bridge.mjs";
import { offer } from "./offer.mjs";

/**
 * @typedef {import("./bridge.mjs").Session} Session
 * @typedef {import("./bridge.mjs").Response} Response
 * @typedef {{socket?: string, outageMs?: number, alone: boolean, autopilot: boolean}} Setting
 *   `alone` means that no dialog or handler could answer instead.
 */

export class Review {
  /** Whether Copilot still waits for an answer. */
  open = true;
  /** @type {Response | undefined} the answer that Copilot took, from whichever side */
  completion;
  /** @type {Bridge | undefined} set while the inbox is being waited for */
  #waiting;
  #setting;

  /**
   * @param {Session} session
   * @param {import("./offer.mjs").Proposal} proposal
   * @param {Setting} setting
   */
  constructor(session, proposal, setting) {
    this.#setting = setting;
    this.session = session;
    this.proposal = proposal;
  }

  /**
   * Copilot has stopped waiting.
   * @param {Response} [completion] the answer that it took, if any
   */
  end(completion) {
    if (!this.open) return;
    this.open = false;
    this.completion = completion;
    this.#waiting?.cancel(completion);
    this.#waiting?.close();
  }

  /**
   * False if Copilot had stopped waiting.
   * @param {Response} response
   */
  async respond(response) {
    const { requestId } = this.proposal;
    const { success } = await this.session.rpc.ui.handlePendingExitPlanMode({
      requestId,
      response,
    });
    return success;
  }

  async run() {
    const { socket, alone } = this.#setting;
    /** @type {Bridge | undefined} */
    let bridge;
    try {
      bridge = new Bridge(socket);
      await this.#converse(bridge);
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      bridge?.fail(reason);
      if (alone && this.open) await this.#giveUp(reason);
    } finally {
      bridge?.close();
    }
  }

  /** @param {Bridge} bridge */
  async #converse(bridge) {
    const { outageMs, autopilot } = this.#setting;
    for (let plan = this.proposal.planContent; ; plan = await readPlan(this.session)) {
      const request = await offer(this.session, this.proposal, plan, autopilot);
      if (!this.open) return;
      this.#waiting = bridge;
      const result = await bridge.ask(request, outageMs).finally(() => (this.#waiting = undefined));
      if (result.state !== "answered") throw new Error(`the plan was ${result.state}`);
      const effect = await this.#carryOut(result, plan);
      bridge.confirm(effect);
      if (effect !== "changed") return;
    }
  }

  /**
   * @param {import("./bridge.mjs").Result} result
   * @param {string} shown
   */
  async #carryOut(result, shown) {
    if (!this.open) return "late";
    if (result.response.approved) return new Approval(this, result, shown).apply();
    return (await this.respond(result.response)) ? "applied" : "late";
  }

  /**
   * Ends the turn in plan mode. With feedback, the model would only propose again.
   * @param {string} reason
   */
  async #giveUp(reason) {
    const warning = `planlatch got no answer to apply, so the plan is not approved: ${reason}`;
    await this.session.log(warning, { level: "warning" }).catch(() => {});
    await this.respond({ approved: false });
  }
}
