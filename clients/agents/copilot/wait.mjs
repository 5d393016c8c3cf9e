// Questions and permission prompts, which the inbox and Copilot's own dialog race to answer.
import { Bridge } from "../kit/extension/bridge.mjs";
import { AGENT, endsTurn, readOrigin } from "./session.mjs";

/**
 * @typedef {object} Wait
 * @property {object} params the `kind`, the `ask` and perhaps the `summary` of item.ask
 * @property {(answer: any) => Promise<{success: boolean}>} respond puts the answer to Copilot
 */

export class Waits {
  #session;
  #socket;
  #showAlone;
  /** @type {Map<string, (answeredElsewhere?: object) => void>} how to end each, by Copilot's id */
  #open = new Map();

  /**
   * @param {import("./session.mjs").Session} session
   * @param {string | undefined} socket
   * @param {(message: string) => () => void} showAlone shows a wait that the inbox cannot answer,
   *   until the function that it gives is called
   */
  constructor(session, socket, showAlone) {
    this.#session = session;
    this.#socket = socket;
    this.#showAlone = showAlone;
    session.on((event) => {
      if (endsTurn(event)) for (const requestId of this.#open.keys()) this.end(requestId);
    });
  }

  /**
   * Never throws.
   * @param {string} requestId
   * @param {() => Wait} describe it throws for a wait that cannot be put as an item
   * @param {string} message for that case
   * @param {string} [subagentId]
   */
  async begin(requestId, describe, message, subagentId) {
    if (this.#open.has(requestId)) return;
    this.#open.set(requestId, () => {});
    try {
      const { params, respond } = describe();
      const origin = await readOrigin(this.#session);
      if (!this.#open.has(requestId)) return;
      const bridge = new Bridge({ agent: AGENT, socket: this.#socket });
      this.#open.set(requestId, (answer) => bridge.movedOn(answer));
      await bridge.ask({ ...origin, subagentId, ...params }, async (answer) =>
        (await respond(answer)).success ? "applied" : "late",
      );
    } catch {
      if (this.#open.has(requestId)) this.#open.set(requestId, this.#showAlone(message));
    }
  }

  /**
   * @param {string} requestId
   * @param {object} [answer] that Copilot took, from whichever side
   */
  end(requestId, answer) {
    this.#open.get(requestId)?.(answer);
    this.#open.delete(requestId);
  }
}
