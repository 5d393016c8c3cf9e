// Tells the daemon whether a session works, waits in its own terminal, or has ended its turn.
import { Bridge } from "../kit/extension/bridge.mjs";
import { AGENT, isExtension, readOrigin } from "./session.mjs";

const LOOK_EVERY_MS = 400;
const PERMISSIONS_EXTENSION = "planlatch-permissions";

/** Dialogs that the inbox has no item for, by the start of their events' names. */
const OTHER_DIALOGS = new Map([
  ["auto_mode_switch", "Copilot asks whether to switch to another model"],
  ["session_limits_exhausted", "Copilot has reached the session's limits"],
  ["sampling", "An MCP server asks to use the model"],
]);

export class Activity {
  #session;
  #socket;
  /** @type {Bridge | undefined} from the first turn on */
  #bridge;
  #isWorking = false;
  /** @type {string | undefined} */
  #lastMessage;
  /** @type {Map<unknown, string>} what only the terminal can answer, with a message for each */
  #waits = new Map();
  #reports = Promise.resolve();
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {import("./session.mjs").Session} session
   * @param {string} [socket]
   */
  constructor(session, socket) {
    this.#session = session;
    this.#socket = socket;
    session.on((event) => this.#follow(event));
  }

  /**
   * Shows a wait that the inbox cannot answer, until the function that it gives is called.
   * @param {string} message
   */
  showWait(message) {
    const key = Symbol();
    this.#setWait(key, message);
    return () => this.#setWait(key, undefined);
  }

  /** @param {import("./session.mjs").SessionEvent} event */
  #follow(event) {
    const [dialog, step] = event.type.split(".");
    if (OTHER_DIALOGS.has(dialog))
      this.#setWait(
        Object(event.data).requestId,
        step === "requested" ? OTHER_DIALOGS.get(dialog) : undefined,
      );
    if (event.agentId) return;
    if (event.type === "assistant.turn_start") this.#setWorking(true);
    else if (event.type === "assistant.message" && event.data.content.trim())
      this.#lastMessage = event.data.content;
    else if (event.type === "session.task_complete")
      this.#lastMessage = event.data.summary ?? this.#lastMessage;
    else if (event.type === "assistant.idle" || event.type === "session.idle")
      this.#setWorking(false);
    else if (event.type === "session.shutdown") this.#end();
  }

  /** @param {boolean} isWorking */
  #setWorking(isWorking) {
    if (isWorking === this.#isWorking) return;
    this.#isWorking = isWorking;
    if (isWorking) this.#lastMessage = undefined;
    this.#bridge ??= new Bridge({ agent: AGENT, socket: this.#socket }, "planlatch session");
    // No event tells an extension of a permission prompt, unless the person has consented to that.
    this.#timer ??= setInterval(() => this.#lookForPermission(), LOOK_EVERY_MS).unref();
    this.#report();
  }

  /**
   * @param {unknown} key
   * @param {string | undefined} message
   */
  #setWait(key, message) {
    if (this.#waits.get(key) === message) return;
    if (message === undefined) this.#waits.delete(key);
    else this.#waits.set(key, message);
    this.#report();
  }

  async #lookForPermission() {
    try {
      const { items } = await this.#session.rpc.permissions.pendingRequests();
      const request = items.length && !(await this.#inboxHasPermissions()) && items[0].request;
      const { fullCommandText, fileName, toolName, url, kind } = Object(request);
      const subject = fullCommandText ?? fileName ?? toolName ?? url ?? kind;
      this.#setWait("permission", request ? `Copilot asks for permission: ${subject}` : undefined);
    } catch {
      this.#end(); // an SDK program has let go of the session
    }
  }

  async #inboxHasPermissions() {
    if (!isExtension(this.#session)) return false;
    const { extensions } = await this.#session.rpc.extensions.list();
    return extensions.some(
      ({ name, status }) => name === PERMISSIONS_EXTENSION && status === "running",
    );
  }

  #report() {
    const [wait] = this.#waits.values();
    const idleOrWorking = this.#isWorking
      ? { state: "working" }
      : { state: "idle", message: this.#lastMessage };
    const now = wait === undefined ? idleOrWorking : { state: "waiting", message: wait };
    this.#reports = this.#reports
      .then(() => readOrigin(this.#session))
      .then((origin) => this.#bridge?.reportSession({ ...origin, ...now }))
      .catch(() => {});
  }

  #end() {
    clearInterval(this.#timer);
    this.#bridge?.end();
    this.#bridge = this.#timer = undefined;
    this.#isWorking = false;
  }
}
