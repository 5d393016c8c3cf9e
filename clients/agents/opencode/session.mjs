// One session of OpenCode's, or of a subagent: what its events mean, and how to call it.
import { EventEmitter, once } from "node:events";
import { SessionProcess } from "../kit/extension/session.mjs";

/**
 * @typedef {{client: any, directory: string, worktree: string}} Plugin
 * @typedef {import("../kit/extension/session.mjs").Delivery} Delivery
 *
 * @typedef {object} Call of a tool, in this turn
 * @property {string} tool
 * @property {any} args
 * @property {string} [notes] to add to its result
 * @property {(succeeded: boolean) => void} [onEnd]
 */

export class Session {
  /** @type {Map<string, Call>} */
  calls = new Map();
  /** @type {Session} itself, unless it is a subagent's */
  #root;
  /** @type {SessionProcess} the root's */
  #process;
  /** @type {Set<string>} */
  #waits = new Set();
  #isWorking = false;
  /** A message is being answered. `/compact` and a `!` command are work too, but no turn. */
  #isInTurn = false;
  /** @type {import("../kit/extension/session.mjs").Ending} of the turn, as far as is known */
  #ending = { outcome: "finished" };
  /** @type {any} the user's newest message, which names the agent and the model that work */
  #message;
  /** @type {string | undefined} the id of the model's message that is being written */
  #openReply;
  /** @type {string | undefined} the id of the last message whose text was taken for a prompt */
  #promptId;
  /** @type {string | undefined} the id of the last message that the model has begun to answer */
  #answeredId;
  /** It has "idle", and "step" with what came next: "reply", "idle" or "failure". */
  #events = new EventEmitter().setMaxListeners(0);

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
    this.#root = parent ? parent.#root : this;
    const agent = { pid: process.pid, variable: "OPENCODE_PID" };
    const origin = { sessionId: id, instance: String(process.pid), cwd: plugin.directory };
    const start = { agent: "opencode", ...origin, process: agent };
    const offers = { isHeadless: process.argv.includes("run") };
    this.#process = parent ? parent.#process : new SessionProcess({ ...start, offers }, socket);
    this.#process.controls ??= {
      send: (text) => this.#sendMessage(text),
      stop: (closeDialogs) => this.post(`/session/${id}/abort`).then(closeDialogs),
    };
  }

  /**
   * @param {string} key
   * @param {string} title
   * @param {() => import("../kit/extension/session.mjs").Item} describe
   */
  wait(key, title, describe) {
    this.#waits.add(key);
    this.#process.wait(key, title, () => {
      const item = describe();
      return { ...item, params: { subagentId: this.subagentId, ...item.params } };
    });
  }

  /** @param {string} key @param {object} [elsewhere] */
  endWait(key, elsewhere) {
    this.#waits.delete(key);
    this.#process.endWait(key, elsewhere);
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
   * Posts a reply that has words for the model. If the turn ends before the model gets them, as it
   * does when the reply turns down other prompts too, they are sent as a message.
   * @param {string} url
   * @param {object} body
   * @param {Delivery} delivery
   * @returns {Promise<import("../kit/extension/session.mjs").Effect>}
   */
  async postWithWords(url, body, delivery) {
    const step = once(this.#events, "step");
    delivery.expectReply({ subagent: this.subagentId });
    if (!(await this.post(url, body)).success) return "late";
    if ((await step)[0] === "idle") await this.#root.sendWords(delivery);
    return "applied";
  }

  /** Sends an answer's words as the person's message. @param {Delivery} delivery */
  async sendWords({ words, expectReply }) {
    expectReply({ message: words, subagent: this.subagentId });
    await this.#sendMessage(words);
  }

  /** @param {string} [text] */
  async #sendMessage(text) {
    // A message that names no agent would run as build, even in plan mode.
    const { agent, model } = this.#message;
    const body = { agent, model, variant: model.variant, parts: [{ type: "text", text }] };
    if (!(await this.post(`/session/${this.id}/prompt_async`, body)).success)
      throw new Error("the session has ended");
  }

  /** @param {string} callId @returns {Promise<boolean>} whether it succeeded */
  async endOfCall(callId) {
    const call = this.calls.get(callId);
    return call ? new Promise((resolve) => (call.onEnd = resolve)) : false;
  }

  async whenIdle() {
    if (this.#isWorking) await once(this.#events, "idle");
  }

  /** Older messages are updated too. @param {any} message */
  takeMessage(message) {
    if (message.role === "user" && message.time.created >= (this.#message?.time.created ?? 0))
      this.#message = message;
    else if (message.role === "assistant" && !message.time.completed)
      [this.#openReply, this.#answeredId] = [message.id, message.parentID];
    else if (message.id === this.#openReply) this.#openReply = undefined;
  }

  /** An abort and a blocked message are errors too. @param {any} error */
  takeError(error) {
    const words = String(error?.data?.message ?? "OpenCode failed");
    const [why] = words.split("\n");
    const isAbort = error?.name === "MessageAbortedError";
    this.#ending = isAbort ? { outcome: "stopped" } : { outcome: "failed", error: words };
    if (!this.#isWorking && !this.subagentId) this.#process.losePrompt(why);
    this.#process.send("silence", { why, subagent: this.subagentId });
    this.#events.emit("step", "failure");
  }

  /** @param {any} part */
  takePart({ type, text, synthetic, command, time, messageID, callID, state }) {
    const subagent = this.subagentId;
    const isUsers = messageID === this.#message?.id;
    // A command that runs as a subagent, such as /review, has no text.
    const typed = type === "text" && !synthetic ? text : command && `/${command}`;
    // A `!` command's message is synthetic, and comes once its work has begun.
    if (isUsers && type !== "compaction" && !(synthetic && this.#isWorking)) this.#isInTurn = true;
    if (type === "step-start") {
      this.#ending = { outcome: "finished" };
      this.#process.takeReply(subagent);
      this.#events.emit("step", "reply");
    } else if (isUsers && typed !== undefined && this.#promptId !== messageID) {
      // A prompt that another plugin blocks is never stored, so it does not come here.
      this.#promptId = messageID;
      this.#process.takePrompt(typed, subagent);
    } else if (type === "text" && !isUsers && time?.end && !subagent) {
      this.#process.send("said", { text });
    }
    if (state?.status === "completed" || state?.status === "error") {
      this.#process.send("called", { id: callID });
      this.calls.get(callID)?.onEnd?.(state.status === "completed");
    }
  }

  /** @param {string} id @param {string} tool @param {any} args */
  beginCall(id, tool, args) {
    this.calls.set(id, { tool, args });
    this.#process.send("call", { id, tool, input: args });
  }

  /** @param {{type: string, attempt?: number, next?: number, message?: string}} status */
  takeStatus({ type, attempt, next, message }) {
    // After an error it is idle once too early, and a message that came then would never be run.
    if (type === "idle" && this.#openReply) return;
    const [wasWorking, isWorking] = [this.#isWorking, type !== "idle"];
    this.#isWorking = isWorking;
    if (isWorking && !wasWorking) this.#ending = { outcome: "finished" };
    const isOwnTurn = this.#isInTurn && !this.subagentId;
    if (type === "retry") this.#process.send("retry", { attempt, nextAt: next, error: message });
    else if (isWorking && isOwnTurn) this.#process.send("work");
    if (isWorking || !wasWorking) return;
    if (isOwnTurn) this.#process.rest(this.#ending);
    this.#isInTurn &&= this.#answeredId !== this.#message?.id; // a queued one has its turn next
    this.#endTurn();
  }

  /** Its terminal shows another session now. It is listed again if it is prompted again. */
  leave() {
    if (!this.#isWorking) this.#process.end();
  }

  end() {
    this.takeError({ data: { message: "the session has ended" } });
    this.#endTurn();
    if (!this.subagentId) this.#process.end();
  }

  /** A turn that is aborted leaves its question open, but an answer would start nothing. */
  #endTurn() {
    for (const key of this.#waits) this.endWait(key);
    for (const call of this.calls.values()) call.onEnd?.(false);
    this.calls.clear();
    const why = "the turn ended first";
    this.#process.send("silence", { why, subagent: this.subagentId, only: "taken" });
    this.#events.emit("step", "idle");
    this.#events.emit("idle");
  }
}
