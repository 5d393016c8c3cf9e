// Copilot's permission requests as permission prompts. Nothing here calls Copilot.
import { relative } from "node:path";

/**
 * @typedef {import("@github/copilot-sdk").SessionEventPayload<"permission.requested">["data"]} Request
 * @typedef {Parameters<import("./session.mjs").Session["rpc"]["permissions"]["handlePendingPermissionRequest"]>[0]["result"]} Decision
 */

const FOR_SESSION = "For the rest of this session.";

/**
 * The call as it would run. A call that needs several permissions asks for each in turn.
 * @param {Request["permissionRequest"]} call
 */
function describeCall(call) {
  if (call.kind === "shell") {
    const outside = call.requestSandboxBypass ? "# outside the sandbox\n" : "";
    return { tool: "shell", detail: outside + call.fullCommandText, format: "command" };
  }
  if (call.kind === "write" && call.diff.trim()) {
    const summary = `write: ${relative(process.cwd(), call.fileName)}`;
    return { tool: "write", detail: call.diff.trimStart(), format: "diff", summary };
  }
  const { kind, ...input } = { ...call, toolCallId: undefined };
  const tool = call.kind === "mcp" ? call.toolName : kind;
  const shown = call.kind === "mcp" ? (call.args ?? {}) : input;
  const summary = `${tool}: ${JSON.stringify(shown)}`.slice(0, 200);
  return { tool, detail: JSON.stringify(shown, null, 2), format: "text", summary };
}

/**
 * The wider grant that Copilot's dialog offers, if it can be spelled out.
 * @param {Request["promptRequest"]} prompt
 * @returns {{label: string, approval: any} | undefined}
 */
function grantOf(prompt) {
  if (prompt?.kind === "commands" && prompt.canOfferSessionApproval) {
    const { commandIdentifiers } = prompt;
    const label = `Allow, with any arguments: ${commandIdentifiers.join(", ")}`;
    if (commandIdentifiers.length)
      return { label, approval: { kind: "commands", commandIdentifiers } };
  }
  if (prompt?.kind === "write" && prompt.canOfferSessionApproval)
    return { label: "Allow every file write in the allowed folders", approval: { kind: "write" } };
  if (prompt?.kind === "mcp") {
    const { serverName, toolName } = prompt;
    const label = `Allow every call of ${toolName} on ${serverName}`;
    return { label, approval: { kind: "mcp", serverName, toolName } };
  }
  return undefined;
}

/** @param {Request["promptRequest"]} prompt */
function noticeOf(prompt) {
  if (prompt?.kind === "path")
    return `It asks to use paths outside the allowed folders: ${prompt.paths.join(", ")}`;
  if (prompt?.kind === "url") return `It asks to reach ${prompt.url}`;
  return Object(prompt).warning;
}

/**
 * The params of item.ask that describe the request.
 * @param {Request} request
 */
export function paramsOf({ permissionRequest, promptRequest }) {
  const { summary, ...ask } = describeCall(permissionRequest);
  const grant = grantOf(promptRequest);
  const options = grant ? [{ id: "session", label: grant.label, note: FOR_SESSION }] : [];
  return { kind: "permission", summary, notice: noticeOf(promptRequest), ask: { ...ask, options } };
}

/**
 * @param {Request} request
 * @param {{allowed: boolean, optionId?: string, feedback?: string}} answer
 * @returns {Decision}
 */
export function decisionOf({ promptRequest }, { allowed, optionId, feedback }) {
  if (!allowed) return { kind: "reject", feedback };
  const grant = optionId && grantOf(promptRequest);
  return grant
    ? { kind: "approve-for-session", approval: grant.approval }
    : { kind: "approve-once" };
}
