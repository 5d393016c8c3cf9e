// What the adapter reads from a Copilot session.
import { isOurs } from "../kit/extension/model_words.mjs";
import { Waits } from "../kit/extension/waits.mjs";

/**
 * @typedef {import("@github/copilot-sdk").CopilotSession} Session
 * @typedef {import("@github/copilot-sdk").SessionEvent} SessionEvent
 * @typedef {Awaited<ReturnType<Session["rpc"]["mode"]["get"]>>} Mode
 */

export const AGENT = "copilot";

/**
 * Whether this process is an extension of the CLI, rather than an SDK program.
 * @param {Session} session
 */
export const isExtension = (session) => process.env.SESSION_ID === session.sessionId;

/** @type {WeakMap<Session, string>} */
const lastPrompts = new WeakMap();

/**
 * Keeps the person's last prompt for readOrigin. One that a hook blocks never becomes a message.
 * @param {Session} session
 */
export function followPrompts(session) {
  session.on("user.message", ({ agentId, data }) => {
    const isTyped = !agentId && (data.source ?? "user") === "user" && !data.isAutopilotContinuation;
    if (isTyped && !isOurs(data.content)) lastPrompts.set(session, data.content);
  });
}

/**
 * Where an item or a prompt comes from.
 * @param {Session} session
 */
export async function readOrigin(session) {
  const prompt = lastPrompts.get(session);
  const { workingDirectory } = await session.rpc.metadata.snapshot();
  return { agent: AGENT, sessionId: session.sessionId, cwd: workingDirectory, prompt };
}

/**
 * @param {Session} session
 * @returns {Promise<import("./choices.mjs").Permissions>}
 */
export async function readPermissions(session) {
  const { mode } = await session.rpc.permissions.getMode();
  const { bypassPermissionsDisabled } = await session.rpc.managedSettings.get();
  return { mode, allowAllForbidden: bypassPermissionsDisabled, hasDialog: isExtension(session) };
}

/**
 * An abort leaves a request with no completion, so this is the only sign of its end.
 * @param {SessionEvent} event
 */
export function endsTurn({ type, agentId }) {
  return !agentId && ["abort", "session.idle", "session.shutdown"].includes(type);
}

/**
 * The next event of this type from the main agent, or the one that ends the turn first.
 * @param {Session} session
 * @param {SessionEvent["type"]} type
 * @returns {Promise<SessionEvent>}
 */
export function nextInTurn(session, type) {
  return new Promise((resolve) => {
    const stop = session.on((event) => {
      if (!endsTurn(event) && (event.agentId || event.type !== type)) return;
      stop();
      resolve(event);
    });
  });
}

/**
 * @param {Session} session
 * @param {string | undefined} socket
 * @param {(message: string) => () => void} showAlone
 */
export function waitsOf(session, socket, showAlone) {
  const waits = new Waits({ agent: AGENT, socket }, () => readOrigin(session), showAlone);
  session.on((event) => endsTurn(event) && waits.endAll());
  return waits;
}
