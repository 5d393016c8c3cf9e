// Reads what a Copilot session is doing from its events.
import { Activity } from "../kit/extension/activity.mjs";
import { AGENT, isExtension, readOrigin } from "./session.mjs";

const LOOK_EVERY_MS = 400;
const PERMISSIONS_EXTENSION = "planlatch-permissions";

/** Dialogs that the inbox has no item for, by the start of their events' names. */
const OTHER_DIALOGS = new Map([
  ["auto_mode_switch", "Copilot asks whether to switch to another model"],
  ["session_limits_exhausted", "Copilot has reached the session's limits"],
  ["sampling", "An MCP server asks to use the model"],
]);

/**
 * An SDK program may answer for its person, so there the agent is the CLI that it has started.
 * @param {import("./session.mjs").Session} session
 */
function agentProcessOf(session) {
  const variable = "COPILOT_AGENT_SESSION_ID";
  return isExtension(session)
    ? { pid: Number(process.env.COPILOT_EXTENSION_PARENT_PID ?? process.ppid), variable }
    : { pid: process.pid, childWith: "--headless", variable };
}

export class CopilotActivity extends Activity {
  #session;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {import("./session.mjs").Session} session
   * @param {string} [socket]
   */
  constructor(session, socket) {
    super({ agent: AGENT, socket }, () => readOrigin(session), agentProcessOf(session));
    this.#session = session;
    session.on((event) => this.#follow(event));
  }

  /** @param {import("./session.mjs").SessionEvent} event */
  #follow(event) {
    const [dialog, step] = event.type.split(".");
    if (OTHER_DIALOGS.has(dialog))
      this.setWait(
        Object(event.data).requestId,
        step === "requested" ? OTHER_DIALOGS.get(dialog) : undefined,
      );
    if (event.agentId) return;
    if (event.type === "assistant.turn_start") this.#startWorking();
    else if (event.type === "assistant.message" && event.data.content.trim())
      this.lastMessage = event.data.content;
    else if (event.type === "session.task_complete")
      this.lastMessage = event.data.summary ?? this.lastMessage;
    else if (event.type === "assistant.idle" || event.type === "session.idle")
      this.setWorking(false);
    else if (event.type === "session.shutdown") this.end();
  }

  #startWorking() {
    // No event tells an extension of a permission prompt, unless the person has consented to that.
    this.#timer ??= setInterval(() => this.#lookForPermission(), LOOK_EVERY_MS).unref();
    this.setWorking(true);
  }

  async #lookForPermission() {
    try {
      const { items } = await this.#session.rpc.permissions.pendingRequests();
      const request = items.length && !(await this.#inboxHasPermissions()) && items[0].request;
      const { fullCommandText, fileName, toolName, url, kind } = Object(request);
      const subject = fullCommandText ?? fileName ?? toolName ?? url ?? kind;
      this.setWait("permission", request ? `Copilot asks for permission: ${subject}` : undefined);
    } catch {
      this.end(); // an SDK program has let go of the session
    }
  }

  async #inboxHasPermissions() {
    if (!isExtension(this.#session)) return false;
    const { extensions } = await this.#session.rpc.extensions.list();
    return extensions.some(
      ({ name, status }) => name === PERMISSIONS_EXTENSION && status === "running",
    );
  }

  end() {
    clearInterval(this.#timer);
    this.#timer = undefined;
    super.end();
  }
}
