// Takes Copilot's permission prompts to the inbox. This is an extension of its own, because Copilot
// loads one that may answer them only if the person consents, and plans must not depend on that.
import { SessionProcess, effectOf } from "../kit/extension/session.mjs";
import { decisionOf, paramsOf } from "./permission_ask.mjs";
import { endsTurn, follow, readStart } from "./session.mjs";

/**
 * @param {import("./session.mjs").Session} session that was joined with an onPermissionRequest
 * @param {{socket?: string}} [options]
 */
export async function attach(session, { socket } = {}) {
  const start = await readStart(session);
  // The other extension lists the session. So this one's process only asks, and a wait that is no
  // item is listed beside the session, for as long as there is one.
  const own = follow(session, start, socket);
  /** @type {Map<string, SessionProcess>} */
  const listed = new Map();
  /** @param {string} key */
  const unlist = (key) => (listed.get(key)?.end(), listed.delete(key));
  session.on((event) => endsTurn(event) && [...listed.keys()].forEach(unlist));

  /** @type {Map<string | undefined, unknown>} */
  const argsOfCalls = new Map();
  session.on("tool.execution_start", ({ data }) =>
    argsOfCalls.set(data.toolCallId, data.arguments),
  );
  session.on("tool.execution_complete", ({ data }) => argsOfCalls.delete(data.toolCallId));

  session.on("permission.requested", async ({ data, agentId: subagent }) => {
    const { requestId, resolvedByHook, permissionRequest } = data;
    const args = argsOfCalls.get(permissionRequest.toolCallId);
    if (resolvedByHook) return;
    const failure = await own.wait(requestId, undefined, () => ({
      params: { ...paramsOf(data, args), subagentId: subagent },
      claim: permissionRequest.kind === "shell" ? permissionRequest.intention : undefined,
      async apply(answer, { expectReply }) {
        if (answer.feedback?.trim()) expectReply({ subagent });
        const decision = { requestId, result: decisionOf(data, answer) };
        return effectOf(await session.rpc.permissions.handlePendingPermissionRequest(decision));
      },
    }));
    if (!failure) return;
    const beside = { ...start, sessionId: `${session.sessionId}/permission` };
    listed.set(requestId, new SessionProcess(beside, socket));
    listed.get(requestId)?.wait(requestId, "Copilot asks for a permission");
  });
  session.on("permission.completed", ({ data: { requestId, result } }) => {
    const { feedback } = Object(result);
    own.endWait(requestId, { allowed: result.kind.startsWith("approved"), feedback });
    unlist(requestId);
  });
}
