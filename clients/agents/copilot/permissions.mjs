// Takes Copilot's permission prompts to the inbox. This is an extension of its own, because Copilot
// loads one that may answer them only if the person consents, and plans must not depend on that.
import { Bridge } from "../kit/extension/bridge.mjs";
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

  session.on("permission.requested", ({ data, agentId }) => {
    const { requestId, resolvedByHook } = data;
    /** @param {any} answer */
    const respond = (answer) =>
      session.rpc.permissions.handlePendingPermissionRequest({
        requestId,
        result: decisionOf(data, answer),
      });
    const describe = () => ({ params: paramsOf(data), respond });
    if (!resolvedByHook) waits.begin(requestId, describe, "Copilot asks for a permission", agentId);
  });
  session.on("permission.completed", ({ data: { requestId, result } }) => {
    const { feedback } = Object(result);
    waits.end(requestId, { allowed: result.kind.startsWith("approved"), feedback });
  });
}
