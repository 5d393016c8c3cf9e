// Takes Copilot's permission prompts to the inbox. This is an extension of its own, because Copilot
// loads one that may answer them only if the person consents, and plans must not depend on that.
import { Bridge } from "../kit/extension/bridge.mjs";
import { respondWithWords } from "./hearing.mjs";
import { decisionOf, paramsOf } from "./permission_ask.mjs";
import { AGENT, followPrompts, readOrigin, waitsOf } from "./session.mjs";

/**
 * @param {import("./session.mjs").Session} session that was joined with an onPermissionRequest
 * @param {{socket?: string}} [options]
 */
export async function attach(session, { socket } = {}) {
  followPrompts(session);
  const waits = waitsOf(session, socket, (message) => {
    // The other extension reports this session, so such a wait is listed beside it.
    const bridge = new Bridge({ agent: AGENT, socket });
    const wait = { sessionId: `${session.sessionId}/permission`, state: "waiting", message };
    readOrigin(session).then(
      (origin) => bridge.reportSession({ ...origin, ...wait }),
      () => {},
    );
    return () => bridge.end();
  });

  /** @type {Map<string | undefined, unknown>} */
  const argsOfCalls = new Map();
  session.on("tool.execution_start", ({ data }) =>
    argsOfCalls.set(data.toolCallId, data.arguments),
  );
  session.on("tool.execution_complete", ({ data }) => argsOfCalls.delete(data.toolCallId));

  session.on("permission.requested", ({ data, agentId }) => {
    const { requestId, resolvedByHook, permissionRequest } = data;
    /** @param {any} answer */
    const respond = (answer) =>
      respondWithWords(session, { words: answer.feedback, agentId }, () =>
        session.rpc.permissions.handlePendingPermissionRequest({
          requestId,
          result: decisionOf(data, answer),
        }),
      );
    const args = argsOfCalls.get(permissionRequest.toolCallId);
    const describe = () => ({ params: paramsOf(data, args), respond });
    if (!resolvedByHook) waits.begin(requestId, describe, "Copilot asks for a permission", agentId);
  });
  session.on("permission.completed", ({ data: { requestId, result } }) => {
    const { feedback } = Object(result);
    waits.end(requestId, { allowed: result.kind.startsWith("approved"), feedback });
  });
}
