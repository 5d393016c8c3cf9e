// Copilot's permission requests as permission prompts. Nothing here calls Copilot.
import { relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { asJson, hasCr, restOf, withRest } from "../kit/extension/call_detail.mjs";

/**
 * @typedef {import("@github/copilot-sdk").SessionEventPayload<"permission.requested">["data"]} Request
 * @typedef {Parameters<import("./session.mjs").Session["rpc"]["permissions"]["handlePendingPermissionRequest"]>[0]["result"]} Decision
 */

const FOR_SESSION = "For the rest of this session.";

/** Ids, the model's own description, and what says only who may answer, and with which grants. */
const DECIDES_NOTHING = {
  toolCallId: true,
  _permissionRequestSessionId: true,
  intention: true,
  managedApprovalRequired: true,
  canOfferSessionApproval: true,
  canOfferServerWideApproval: true,
  requestSandboxBypass: false,
  requestSandboxPermissive: false,
};

const OF_EVENT = {
  requestId: true,
  ownerSessionId: true,
  recoveryEpisodeId: true,
  resolvedByHook: true,
  agentMode: true,
  permissionMode: true,
};

/** What Copilot has parsed out of a command's text. */
const PARSED = {
  commands: { identifier: true, allowMatchIdentifier: true, readOnly: true },
  commandSegments: {
    identifier: true,
    allowMatchIdentifier: true,
    fullCommandText: true,
    staticTokens: true,
    hasUnboundExecutableContent: true,
    workingDirectory: true,
  },
  hasWriteFileRedirection: true,
  possiblePaths: true,
  possibleUrls: { url: true },
};

/**
 * The call as it would run, and the members that this accounts for.
 * @param {Request["permissionRequest"]} call
 * @returns {{shown: import("../kit/extension/call_detail.mjs").Shown, known: object, summary?: string}}
 */
function describeCall(call) {
  if (call.kind === "shell") {
    // A path is shown where a link makes it lead somewhere else.
    const plainPaths = Object.keys(call.resolvedPaths ?? {}).map((path) => [path, resolve(path)]);
    const resolvedPaths = Object.fromEntries(plainPaths);
    return {
      shown: { tool: "shell", detail: call.fullCommandText, format: "command" },
      known: {
        ...PARSED,
        fullCommandText: true,
        shellType: "bash",
        resolvedPaths,
        resolvedWorkingDirectory: process.cwd(),
      },
    };
  }
  if (call.kind === "write" && call.diff.trim()) {
    const fileName = call.diff.includes(`\n+++ b${call.fileName}\n`);
    const side = { path: call.fileName, content: true };
    return {
      shown: { tool: "write", detail: call.diff.trimStart(), format: "diff" },
      known: {
        diff: true,
        newFileContents: true,
        fileEdits: { before: side, after: side },
        fileName,
        resolvedPath: call.fileName,
      },
      summary: `write: ${relative(process.cwd(), call.fileName)}`,
    };
  }
  const isMcp = call.kind === "mcp";
  const tool = isMcp ? call.toolName : call.kind;
  const input = (isMcp ? call.args : restOf(call, { ...DECIDES_NOTHING, kind: true })) ?? {};
  const shownMembers = isMcp ? ["args", "toolName", "toolTitle", "readOnly"] : Object.keys(input);
  return {
    shown: asJson(tool, input),
    known: Object.fromEntries(shownMembers.map((name) => [name, true])),
    summary: `${tool}: ${JSON.stringify(input)}`.slice(0, 200),
  };
}

/**
 * A call that needs several permissions asks for each in turn. This is what sets them apart.
 * @param {Request} request
 */
function restOfPrompt({ permissionRequest: call, promptRequest }) {
  const own = Object.entries(promptRequest ?? {}).filter(
    ([name, value]) => !isDeepStrictEqual(value, Reflect.get(call, name)),
  );
  const known = {
    ...DECIDES_NOTHING,
    kind: "commands",
    commandIdentifiers: true,
    toolName: call.kind === "mcp",
  };
  return restOf(Object.fromEntries(own), known);
}

/** Of a command's arguments, `detach` and the like are in no member of the request. */
const OF_SHELL_TOOL = {
  command: true,
  description: true,
  initial_wait: true,
  shellId: true,
  mode: "sync",
  detach: false,
};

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

/**
 * The params of item.ask that describe the request.
 * @param {Request} request
 * @param {unknown} [args] that the model gave the tool
 */
export function paramsOf(request, args) {
  const call = request.permissionRequest;
  const { shown, known, summary } = describeCall(call);
  const rest = {
    ...restOf(call, { ...DECIDES_NOTHING, kind: true, ...known }),
    ...restOf(request, { ...OF_EVENT, permissionRequest: true, promptRequest: true }),
    cwd: restOf(Object(call).commandSegments?.[0]?.workingDirectory ?? undefined, process.cwd()),
    arguments: restOf(
      args,
      call.kind === "shell" ? OF_SHELL_TOOL : !(call.kind === "write" && hasCr(args)),
    ),
    asksFor: restOfPrompt(request),
  };
  const grant = grantOf(request.promptRequest);
  const options = grant ? [{ id: "session", label: grant.label, note: FOR_SESSION }] : [];
  return { kind: "permission", summary, ask: { ...withRest(shown, rest), options } };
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
