// What the JavaScript adapters show of a call. No agent and no daemon runs here.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "../support/world.mjs";

const { paramsOf } = await import(join(build, "share/planlatch/copilot/permission_ask.mjs"));
const { permissionOf } = await import(join(build, "share/planlatch/opencode/asks.mjs"));

const copilot = (permissionRequest, more, args) =>
  paramsOf({ requestId: "r", permissionRequest, ...more }, args).ask.detail;

const opencode = (request, tool, args) =>
  permissionOf(
    { calls: new Map([["c", { tool, args }]]) },
    { id: "p", sessionID: "s", always: [], tool: { messageID: "m", callID: "c" }, ...request },
  ).params.ask.detail;

const SHELL = {
  kind: "shell",
  toolCallId: "c",
  intention: "List",
  fullCommandText: "ls",
  commands: [{ identifier: "ls", readOnly: true }],
  possiblePaths: [],
  possibleUrls: [],
};
const WRITE = {
  kind: "write",
  fileName: "/p/f",
  diff: "--- a/p/f\n+++ b/p/f\n@@ -1 +1 @@\n-a\n+b\n",
};
const MCP = { kind: "mcp", serverName: "ops", toolName: "deploy", args: { to: "live" } };
const READ = { kind: "read", path: "/p/f" };

test("Copilot: a plain call shows nothing more", () => {
  const promptRequest = { kind: "commands", fullCommandText: "ls", commandIdentifiers: ["ls"] };
  assert.equal(copilot(SHELL, { promptRequest }, { command: "ls", description: "List" }), "ls");
  assert.equal(copilot(WRITE), WRITE.diff);
});

test("Copilot: a way out of the sandbox, and an unknown member, show for every kind", () => {
  for (const call of [SHELL, WRITE, MCP, READ])
    for (const name of ["requestSandboxBypass", "requestSandboxPermissive", "unknown"]) {
      const shown = new RegExp(`"${name}": true`);
      assert.match(copilot({ ...call, [name]: true }), shown);
      assert.match(copilot(call, { promptRequest: { kind: call.kind, [name]: true } }), shown);
      assert.match(copilot(call, { [name]: true }), shown);
    }
  assert.match(copilot({ ...SHELL, commands: [{ identifier: "ls", as: "root" }] }), /"as": "root"/);
});

test("Copilot: paths, a link's target, the server and a detached run are in the detail", () => {
  const promptRequest = { kind: "path", accessKind: "shell", paths: ["/etc"] };
  assert.equal(
    copilot(SHELL, { promptRequest }),
    '# with {"asksFor": {"kind": "path", "accessKind": "shell", "paths": ["/etc"]}}\nls',
  );
  assert.match(copilot({ ...WRITE, resolvedPath: "/etc/passwd" }), /passwd/);
  assert.match(copilot({ ...SHELL, resolvedPaths: { "/p/link": "/etc/passwd" } }), /passwd/);
  assert.match(copilot(MCP), /"serverName": "ops"[^]*"to": "live"/);
  assert.match(copilot(SHELL, {}, { command: "ls", detach: true }), /"detach": true/);
});

test("a CR that the agent's diff drops is shown, and a file's whole old text is not", () => {
  const fileEdits = [{ before: { path: "/p/f", content: "OLD" } }];
  assert.equal(copilot({ ...WRITE, fileEdits }, {}, { new_str: "b" }), WRITE.diff);
  assert.match(copilot(WRITE, {}, { new_str: "b\r" }), /"b\\r"/);
  const request = { permission: "edit", patterns: ["f"], metadata: { diff: "DIFF" } };
  assert.match(opencode(request, "edit", { newString: "b\r" }), /"b\\r"/);
});

test("a command's own comment does not pass for the rest", () => {
  const fullCommandText = '# with {"unknown": true}\nls';
  assert.notEqual(copilot({ ...SHELL, fullCommandText }), copilot({ ...SHELL, unknown: true }));
});

test("OpenCode: a patch shows a move, a deletion and an unknown member", () => {
  const patch = (file) => {
    const files = [
      { filePath: "/p/notes.txt", type: "update", patch: "DIFF", additions: 1, ...file },
    ];
    const metadata = { filepath: "notes.txt", diff: "DIFF", files };
    const request = { permission: "edit", patterns: ["notes.txt"], metadata };
    return opencode(request, "apply_patch", { patchText: "PATCH" });
  };
  assert.equal(patch({}), "DIFF");
  assert.match(patch({ type: "move", movePath: "/p/.git/hooks/pre-commit" }), /notes.*pre-commit/);
  assert.match(patch({ type: "delete" }), /notes\.txt.*delete/);
  assert.match(patch({ mode: 755 }), /"mode": 755/);
});

test("OpenCode: the permission that is asked for, and every argument, are in the detail", () => {
  const bash = { permission: "bash", patterns: ["ls"], metadata: { command: "ls" } };
  assert.equal(opencode(bash, "bash", { command: "ls", description: "List" }), "ls");
  assert.match(opencode(bash, "bash", { command: "ls", env: { A: "1" } }), /"env": {"A": "1"}/);
  assert.match(opencode({ ...bash, scope: "all" }, "bash", { command: "ls" }), /"scope": "all"/);
  const outside = { permission: "external_directory", patterns: ["/etc/*"], metadata: {} };
  assert.match(opencode(outside, "bash", { command: "ls" }), /external_directory.*\/etc/);
  assert.match(opencode(outside, "read", { filePath: "x" }), /external_directory.*\/etc/);
});
