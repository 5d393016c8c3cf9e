// An OpenCode plugin that takes its waits to the planlatch inbox. See docs/agents/opencode.md.
import { permissionOf, questionOf } from "./asks.mjs";
import { PLAN_TOOL, planOf } from "./plan.mjs";
import { Session } from "./session.mjs";

/** OpenCode may start a plugin twice. @type {Map<string, Session>} */
const sessions = new Map();

/**
 * @param {Session} session
 * @param {any} request
 */
function askQuestion(session, request) {
  const tool = session.calls.get(request.tool?.callID)?.tool;
  // Every reply but "No" approves a plan, so one must never pass for a question.
  const describe = () => {
    if (!tool) throw new Error("the call that asks is unknown");
    return tool === PLAN_TOOL ? planOf(session, request) : questionOf(session, request);
  };
  const message = `OpenCode asks: ${request.questions[0]?.question}`;
  session.wait(request.id, message, describe);
}

/**
 * @param {Session} session
 * @param {string} type
 * @param {any} facts
 */
function follow(session, type, facts) {
  if (type === "question.asked") askQuestion(session, facts);
  else if (type === "question.replied" || type === "question.rejected")
    session.endWait(facts.requestID);
  else if (type === "permission.asked") {
    const message = `OpenCode asks for permission: ${facts.permission}`;
    session.wait(facts.id, message, () => permissionOf(session, facts));
  } else if (type === "permission.replied")
    session.endWait(facts.requestID, { allowed: facts.reply !== "reject" });
  else if (type === "message.updated") session.takeMessage(facts.info);
  else if (type === "session.error") session.takeError(facts.error);
  else if (type === "message.part.updated") session.takePart(facts.part);
  else if (type === "session.status") session.takeStatus(facts.status);
}

/**
 * @param {import("./session.mjs").Plugin} plugin what OpenCode gives a plugin
 * @param {{socket?: string}} [options]
 * @returns the plugin's hooks. A throw in one would fail a call, so none throws
 */
export function attach(plugin, { socket } = {}) {
  /** @type {Session | undefined} the one that was prompted last, which /new puts away */
  let shown;
  // Its terminal runs plugins in a worker, which has no arguments. `serve`, `web` and `acp` do not.
  const hasOneTerminal = process.argv.length <= 2;

  /** @param {string} id @param {string} [parentId] @returns {Session} */
  function sessionOf(id, parentId) {
    const session =
      sessions.get(id) ??
      new Session(plugin, socket, id, parentId ? sessionOf(parentId) : undefined);
    sessions.set(id, session);
    return session;
  }

  /** @param {string} id */
  function forget(id) {
    sessions.get(id)?.end();
    sessions.delete(id);
  }

  /** @type {Record<string, (input: any, output: any) => void>} */
  const hooks = {
    event({ event: { type, properties } }) {
      if (type === "session.created" && !properties.info.parentID && hasOneTerminal) shown?.leave();
      if (type === "session.created" || type === "session.updated")
        sessionOf(properties.info.id, properties.info.parentID);
      else if (type === "session.deleted") forget(properties.info.id);
      else if (properties.sessionID) follow(sessionOf(properties.sessionID), type, properties);
    },
    "chat.message"({ sessionID }) {
      if (!sessionOf(sessionID).subagentId) shown = sessionOf(sessionID);
    },
    "tool.execute.before"({ sessionID, callID, tool }, { args }) {
      sessionOf(sessionID).beginCall(callID, tool, args);
    },
    "tool.execute.after"({ sessionID, callID }, result) {
      const call = sessionOf(sessionID).calls.get(callID);
      if (call?.notes) result.output += `\n\n${call.notes}`;
    },
    dispose() {
      for (const [id, session] of sessions) if (session.plugin === plugin) forget(id);
    },
  };
  return Object.fromEntries(
    Object.entries(hooks).map(([name, hook]) => [
      name,
      /** @param {unknown} input @param {unknown} output */
      (input, output) => (async () => hook(input, output))().catch(() => {}),
    ]),
  );
}
