// Tells the daemon whether a session works, waits in its own terminal, or has ended its turn.
import { Bridge } from "./bridge.mjs";

export class Activity {
  isWorking = false;
  /** @type {string | undefined} the agent's, in this turn */
  lastMessage;
  #address;
  #readOrigin;
  #agent;
  #isListed = false;
  /** @type {Bridge | undefined} */
  #bridge;
  /** @type {Map<unknown, string>} what only the terminal can answer, with a message for each */
  #waits = new Map();
  #reports = Promise.resolve();

  /**
   * @param {import("./bridge.mjs").Address} address
   * @param {() => object | Promise<object>} readOrigin gives the params that name the session
   * @param {import("./bridge.mjs").AgentProcess} [agent]
   */
  constructor(address, readOrigin, agent) {
    this.#agent = agent;
    this.#address = address;
    this.#readOrigin = readOrigin;
  }

  /** The session is listed from its first turn on. @param {boolean} isWorking */
  setWorking(isWorking) {
    if (isWorking === this.isWorking) return;
    this.isWorking = isWorking;
    if (isWorking) this.lastMessage = undefined;
    this.#isListed = true;
    this.#report();
  }

  /**
   * Shows a wait that the inbox cannot answer, until the function that it gives is called.
   * @param {string} message
   */
  showWait(message) {
    const key = Symbol();
    this.setWait(key, message);
    return () => this.setWait(key, undefined);
  }

  /**
   * @param {unknown} key
   * @param {string | undefined} message
   */
  setWait(key, message) {
    if (this.#waits.get(key) === message) return;
    if (message === undefined) this.#waits.delete(key);
    else this.#waits.set(key, message);
    this.#report();
  }

  end() {
    this.#bridge?.end();
    this.#bridge = undefined;
    this.#isListed = this.isWorking = false;
  }

  #report() {
    const [wait] = this.#waits.values();
    const idleOrWorking = this.isWorking
      ? { state: "working" }
      : { state: "idle", message: this.lastMessage };
    const now = wait === undefined ? idleOrWorking : { state: "waiting", message: wait };
    this.#reports = this.#reports
      .then(() => this.#readOrigin())
      .then((origin) => {
        if (!this.#isListed) return;
        if (!this.#bridge?.isOpen) this.#bridge = new Bridge(this.#address, "planlatch session");
        this.#bridge.reportSession({ ...origin, ...now }, this.#agent);
      })
      .catch(() => {});
  }
}
