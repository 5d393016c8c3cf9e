// What both of Copilot's extensions read from a session.
import { SessionProcess } from "../kit/extension/session.mjs";

/**
 * @typedef {import("@github/copilot-sdk").CopilotSession} Session
 * @typedef {import("@github/copilot-sdk").SessionEvent} SessionEvent
 * @typedef {Awaited<ReturnType<Session["rpc"]["mode"]["get"]>>} Mode
 * @typedef {import("../kit/extension/session.mjs").Start} Start
 */

const REPLIES = ["message", "message_delta", "reasoning_delta", "tool_call_delta"].map(
  (name) => `assistant.${name}`,
);

/**
 * Whether this process is an extension of the CLI, rather than an SDK program.
 * @param {Session} session
 */
export const isExtension = (session) => process.env.SESSION_ID === session.sessionId;

/**
 * An abort leaves a request with no completion, so this is the only sign of its end.
 * @param {SessionEvent} event
 */
export const endsTurn = ({ type, agentId }) =>
  !agentId && ["abort", "session.idle", "session.shutdown"].includes(type);

/** @param {SessionEvent} event */
export const blocksPrompt = (event) =>
  event.type === "hook.end" &&
  event.data.hookType === "userPromptSubmitted" &&
  Object(event.data.output).decision === "block";

/** Of the CLI that has loaded this extension. */
export const parentPid = () => Number(process.env.COPILOT_EXTENSION_PARENT_PID ?? process.ppid);

/** @param {Session} session @returns {Promise<Start>} */
export async function readStart(session) {
  const { workingDirectory: cwd } = await session.rpc.metadata.snapshot();
  const instance = isExtension(session) ? String(parentPid()) : undefined;
  return { agent: "copilot", sessionId: session.sessionId, instance, cwd };
}

/**
 * Gives the session's process, which gets the events that every item depends on.
 * @param {Session} session
 * @param {Start} start
 * @param {string} [socket]
 */
export function follow(session, start, socket) {
  const own = new SessionProcess(start, socket);
  // No event says that an SDK program has let go of the session. The member is private: if it is
  // renamed, the session stays listed until the program ends.
  const disconnect = Reflect.get(session, "_markDisconnected");
  Reflect.set(session, "_markDisconnected", () => (own.end(), disconnect.call(session)));
  // The CLI ends its extensions so when it exits, and at /clear. If it is killed, they get no signal.
  if (isExtension(session))
    for (const signal of ["SIGTERM", "SIGHUP"])
      process.once(signal, () => (own.end(), process.exit()));
  session.on((event) => {
    const subagent = event.agentId;
    if (endsTurn(event)) {
      own.endWaits();
      // A message that is still queued starts a turn of its own.
      const only = event.type === "session.idle" ? "taken" : undefined;
      own.send("silence", { why: "the turn ended first", only });
      if (event.type === "session.shutdown" && event.data.shutdownType !== "error") own.end();
    } else if (REPLIES.includes(event.type)) own.takeReply(subagent);
    else if (event.type === "session.error")
      own.send("silence", { why: event.data.message, subagent });
    else if (subagent) return;
    else if (event.type === "session.context_changed") own.setFolder(event.data.cwd);
    else if (blocksPrompt(event))
      own.send("silence", { why: "a hook of Copilot's blocked the message", only: "sent" });
    else if (event.type === "user.message") {
      const { source = "user", isAutopilotContinuation, content: text } = event.data;
      if (source === "user" && !isAutopilotContinuation) own.takePrompt(text);
    }
  });
  return own;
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
