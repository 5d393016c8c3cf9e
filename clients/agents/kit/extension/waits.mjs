// The waits of one session, which the inbox and the agent's own dialog race to answer.
import { Bridge } from "./bridge.mjs";

/**
 * @typedef {object} Ask a question or a permission prompt
 * @property {object} params the `kind`, the `ask` and perhaps the `summary` of item.ask
 * @property {(answer: any) => Promise<{success: boolean}>} respond puts the answer to the agent
 *
 * @typedef {{params: object, adapter: import("./bridge.mjs").Adapter}} Plan
 * @typedef {Ask | Plan} Wait
 */

export class Waits {
  #address;
  #readOrigin;
  #showAlone;
  /** @type {Map<string, (answeredElsewhere?: object) => void>} how to end each, by the agent's id */
  #open = new Map();

  /**
   * @param {import("./bridge.mjs").Address} address
   * @param {() => object | Promise<object>} readOrigin gives the params that say who asks
   * @param {(message: string) => () => void} showAlone shows a wait that the inbox cannot answer,
   *   until the function that it gives is called
   */
  constructor(address, readOrigin, showAlone) {
    this.#address = address;
    this.#readOrigin = readOrigin;
    this.#showAlone = showAlone;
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
      const wait = describe();
      const params = { ...(await this.#readOrigin()), subagentId, ...wait.params };
      if (!this.#open.has(requestId)) return;
      const bridge = new Bridge(this.#address);
      this.#open.set(requestId, (answer) => bridge.movedOn(answer));
      if ("adapter" in wait) await bridge.review(params, wait.adapter);
      else
        await bridge.ask(params, async (answer) =>
          (await wait.respond(answer)).success ? "applied" : "late",
        );
    } catch {
      if (this.#open.has(requestId)) this.#open.set(requestId, this.#showAlone(message));
    }
  }

  /**
   * @param {string} requestId
   * @param {object} [answer] that the agent took, from whichever side
   */
  end(requestId, answer) {
    this.#open.get(requestId)?.(answer);
    this.#open.delete(requestId);
  }

  endAll() {
    for (const requestId of this.#open.keys()) this.end(requestId);
  }
}
