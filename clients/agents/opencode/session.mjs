// One session of OpenCode's, or of a subagent: what it is doing, and how to call it.
import { Activity } from "../kit/extension/activity.mjs";
import { Waits } from "../kit/extension/waits.mjs";

/**
 * @typedef {{client: any, directory: string, worktree: string}} Plugin
 *
 * @typedef {object} Call of a tool, in this turn
 * @property {string} tool
 * @property {any} args
 * @property {string} [notes] to add to its result
 * @property {(succeeded: boolean) => void} [onEnd]
 */

const AGENT = "opencode";

export class Session {
  /** @type {Map<string, Call>} */
  calls = new Map();
  /** @type {Session} itself, unless it is a subagent's */
  #root;
  /** @type {Activity} */
  #activity;
  #isWorking = false;
  /** @type {{prompt?: string, model?: object, variant?: string, own?: string}} */
  #last = {};
  /** @type {(() => void)[]} */
  #onIdle = [];

  /**
   * @param {Plugin} plugin
   * @param {string | undefined} socket
   * @param {string} id
   * @param {Session} [parent]
   */
  constructor(plugin, socket, id, parent) {
    this.plugin = plugin;
    this.id = id;
    this.subagentId = parent && id;
    /** @type {Session} */
    const root = (this.#root = parent ? parent.#root : this);
    const address = { agent: AGENT, socket };
    const origin = () => root.#origin();
    this.#activity = new Activity(address, origin, { pid: process.pid, variable: "OPENCODE_PID" });
    this.waits = new Waits(address, origin, (message) => root.#activity.showWait(message));
  }

  /**
   * The client has no methods for questions, so this uses the one under it.
   * @param {string} url
   * @param {object} [body]
   * @returns {Promise<{success: boolean}>} no success if the dialog was answered first
   */
  async post(url, body) {
    const { response } = await this.plugin.client._client.post({ url, body });
    if (!response.ok && response.status !== 404)
      throw new Error(`OpenCode refused the answer with status ${response.status}`);
    return { success: response.ok };
  }

  /** Starts a turn once this one has ended. Without `agent` it would run as build.
   * @param {string} text */
  async promptPlanAgent(text) {
    if (this.#isWorking) await new Promise((idle) => this.#onIdle.push(() => idle(undefined)));
    const { model, variant } = this.#last;
    this.#last.own = text;
    const parts = [{ type: "text", text }];
    return this.post(`/session/${this.id}/prompt_async`, { agent: "plan", model, variant, parts });
  }

  /** @param {any} message @param {any[]} parts */
  takePrompt({ model, variant }, parts) {
    const text = parts.find(({ type, synthetic }) => type === "text" && !synthetic)?.text;
    const prompt = text === this.#last.own ? this.#last.prompt : text;
    this.#last = { prompt, model, variant: variant ?? model?.variant };
  }

  /** @param {any} part */
  takePart({ type, text, time, callID, state }) {
    if (type === "text" && time?.end) this.#activity.lastMessage = text;
    if (state?.status === "completed" || state?.status === "error")
      this.calls.get(callID)?.onEnd?.(state.status === "completed");
  }

  /** @param {boolean} isWorking */
  setWorking(isWorking) {
    if (isWorking === this.#isWorking) return;
    this.#isWorking = isWorking;
    if (!this.subagentId) this.#activity.setWorking(isWorking);
    if (!isWorking) this.#endTurn();
  }

  end() {
    this.#endTurn();
    this.#activity.end();
  }

  /** A turn that is aborted leaves its question open, but an answer would start nothing. */
  #endTurn() {
    this.waits.endAll();
    for (const call of this.calls.values()) call.onEnd?.(false);
    this.calls.clear();
    for (const idle of this.#onIdle.splice(0)) idle();
  }

  #origin() {
    const { prompt } = this.#last;
    return { agent: AGENT, sessionId: this.id, cwd: this.plugin.directory, prompt };
  }
}
