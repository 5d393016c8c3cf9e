// What a Copilot session is doing, apart from its items and turns: its other dialogs, and the
// prompts that a hook blocks.
import { blocksPrompt, isExtension } from "./session.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/session.mjs").SessionProcess} SessionProcess
 */

const LOOK_EVERY_MS = 400;
const PERMISSIONS_EXTENSION = "planlatch-permissions";
const PLAN_MODE_MARK = /^\[\[PLAN\]\] /;

/** Dialogs that the inbox has no item for, by the start of their events' names. */
const OTHER_DIALOGS = new Map([
  ["auto_mode_switch", "Copilot asks whether to switch to another model"],
  ["session_limits_exhausted", "Copilot has reached the session's limits"],
  ["sampling", "An MCP server asks to use the model"],
]);

/** @param {Session} session @param {SessionProcess} own */
export function followOtherDialogs(session, own) {
  session.on((event) => {
    const [dialog, step] = event.type.split(".");
    const { requestId } = Object(event.data);
    if (OTHER_DIALOGS.has(dialog) && step === "requested")
      own.wait(requestId, OTHER_DIALOGS.get(dialog));
    else if (OTHER_DIALOGS.has(dialog)) own.endWait(requestId);
  });
}

/**
 * No event tells an extension of a permission prompt, unless the person has consented to that. So
 * this asks, for as long as anything runs.
 * @param {Session} session
 * @param {SessionProcess} own
 */
export function followPermissionDialogs(session, own) {
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  const stop = () => (clearInterval(timer), (timer = undefined));

  async function inboxHasThem() {
    const { extensions = [] } = isExtension(session) ? await session.rpc.extensions.list() : {};
    return extensions.some(
      ({ name, status }) => name === PERMISSIONS_EXTENSION && status === "running",
    );
  }

  async function look() {
    const { items } = await session.rpc.permissions.pendingRequests();
    if (!items.length || (await inboxHasThem()) || !timer) return own.endWait("permission");
    const { fullCommandText, fileName, toolName, url, kind } = Object(items[0].request);
    const subject = fullCommandText ?? fileName ?? toolName ?? url ?? kind;
    own.wait("permission", `Copilot asks for permission: ${subject}`);
  }

  session.on(({ type, agentId }) => {
    if (type === "assistant.turn_start")
      timer ??= setInterval(() => look().catch(stop), LOOK_EVERY_MS).unref();
    else if (!agentId && (type === "session.idle" || type === "session.shutdown")) stop();
  });
}

/** @param {Session} session @param {SessionProcess} own */
export function followBlockedPrompts(session, own) {
  /** @type {string | undefined} */
  let text;
  // The warning's type does not name a cause, so it counts only after a hook has said "block".
  let isBlocked = false;
  session.on("hook.start", ({ data }) => {
    if (data.hookType === "userPromptSubmitted")
      text = Object(data.input).prompt?.replace(PLAN_MODE_MARK, "");
  });
  session.on("hook.end", (event) => {
    if (event.data.hookType === "userPromptSubmitted") isBlocked = blocksPrompt(event);
  });
  session.on("session.warning", ({ id, data }) => {
    if (!isBlocked || data.warningType !== "policy_blocked") return;
    isBlocked = false;
    own.send("blocked", { text, reason: data.message, eventId: id });
  });
}
