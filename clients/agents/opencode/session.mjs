// One session of OpenCode's, or of a subagent: what it is doing, and how to call it.
import { Activity } from "../kit/extension/activity.mjs";
import { isOurs, requireHeard } from "../kit/extension/model_words.mjs";
import { Waits } from "../kit/extension/waits.mjs";

/**
 * @typedef {{client: any, directory: string, worktree: string}} Plugin
 *
 * @typedef {object} Call of a tool, in this turn
 * @property {string} tool
 * @property {any} args
 * @property {string} [notes] to add to its result
 * @property {(succeeded: boolean) => void} [onEnd]
 *
 * @typedef {{message?: string, end: (why?: string) => void}} Hearing `message` is yet to be stored
 */

const AGENT = "opencode";
const TURN_ENDED = "the turn ended first";

export class Session {
  /** @type {Map<string, Call>} */
  calls = new Map();
  /** @type {Session} itself, unless it is a subagent's */
  #root;
  /** @type {Activity} */
  #activity;
  #isWorking = false;
  /** @type {string | undefined} */
  #prompt;
  /** @type {any} the user's newest message, which names the agent and the model that work */
  #message;
  /** @type {string | undefined} the id of the message that #prompt was read from */
  #promptId;
  /** @type {Set<Hearing>} */
  #hearings = new Set();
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

  /**
   * Resolves when the model next replies, or else with why it does not.
   * @param {string} [message] that is about to be sent, and that the reply must follow
   * @returns {Promise<string | undefined>}
   */
  hearing(message) {
    return new Promise((end) => this.#hearings.add({ message, end }));
  }

  /**
   * Posts a reply that has words for the model. If the turn ends before the model gets them, as it
   * does when the reply turns down other prompts too, they are sent as a message.
   * @param {string} url
   * @param {object} body
   * @param {string} words
   */
  async postWithWords(url, body, words) {
    const heard = this.hearing();
    const result = await this.post(url, body);
    if (result.success && (await heard) === TURN_ENDED) await this.#root.tell(words);
    else if (result.success) await requireHeard(heard);
    return result;
  }

  /**
   * Sends a message as the person's, and waits for the model's reply.
   * @param {string} text
   */
  async tell(text) {
    // A message that names no agent would run as build, even in plan mode.
    const { agent, model } = this.#message;
    const heard = this.hearing(text);
    const body = { agent, model, variant: model.variant, parts: [{ type: "text", text }] };
    if (!(await this.post(`/session/${this.id}/prompt_async`, body)).success)
      throw new Error("the session has ended");
    await requireHeard(heard);
  }

  /** @param {string} callId @returns {Promise<boolean>} whether it succeeded */
  async endOfCall(callId) {
    const call = this.calls.get(callId);
    return call ? new Promise((resolve) => (call.onEnd = resolve)) : false;
  }

  async whenIdle() {
    if (this.#isWorking) await new Promise((idle) => this.#onIdle.push(() => idle(undefined)));
  }

  /** Older messages are updated too. @param {any} message */
  takeMessage(message) {
    if (message.role === "user" && message.time.created >= (this.#message?.time.created ?? 0))
      this.#message = message;
  }

  /** An abort and a blocked message are errors too. @param {any} error */
  takeError(error) {
    for (const hearing of this.#hearings) hearing.message = undefined;
    this.#endHearings(String(error?.data?.message ?? "OpenCode failed").split("\n")[0]);
  }

  /** @param {string} [why] */
  #endHearings(why) {
    for (const hearing of this.#hearings)
      if (!hearing.message && this.#hearings.delete(hearing)) hearing.end(why);
  }

  /** A prompt that another plugin blocks is never stored, so it does not come here.
   * @param {string} text */
  #takeUsersText(text) {
    if (this.#promptId === this.#message.id) return;
    this.#promptId = this.#message.id;
    if (!isOurs(text)) this.#prompt = text;
    for (const hearing of this.#hearings) if (hearing.message === text) hearing.message = undefined;
  }

  /** @param {any} part */
  takePart({ type, text, synthetic, time, messageID, callID, state }) {
    const isUsers = messageID === this.#message?.id;
    if (type === "step-start") this.#endHearings();
    else if (type === "text" && isUsers && !synthetic) this.#takeUsersText(text);
    else if (type === "text" && !isUsers && time?.end) this.#activity.lastMessage = text;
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
    this.takeError({ data: { message: "the session has ended" } });
    this.#endTurn();
    this.#activity.end();
  }

  /** A turn that is aborted leaves its question open, but an answer would start nothing. */
  #endTurn() {
    this.waits.endAll();
    for (const call of this.calls.values()) call.onEnd?.(false);
    this.calls.clear();
    this.#endHearings(TURN_ENDED);
    for (const idle of this.#onIdle.splice(0)) idle();
  }

  #origin() {
    return { agent: AGENT, sessionId: this.id, cwd: this.plugin.directory, prompt: this.#prompt };
  }
}
