// Claude Code's hooks, with no room in the runtime folder.
import assert from "node:assert/strict";
import { decisionOf, hookSession, sample } from "../agents/hook_events.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

/** The body gets a UI, and a function that fills the folder. */
function withSmallRuntimeFolder(name, body) {
  const run = async (world) => {
    const folder = world.env.XDG_RUNTIME_DIR;
    await world.output(["mount", "-t", "tmpfs", "-o", "size=1m,mode=700", "none", folder]);
    world.defer(() => world.output(["umount", "--lazy", folder]));
    await world.startDaemon();
    const ui = await world.ui();
    await body(world, ui, () => world.run(["cp", "/dev/zero", `${folder}/filler`]));
    await world.stopDaemon();
  };
  scenario(name, run, { daemon: false });
}

withSmallRuntimeFolder("a waiting hook still passes a rejection on", async (world, ui, fill) => {
  const waiting = hookSession(world).run("permissionrequest");
  const { requestId } = await ui.onePending();
  await fill();
  await ui.respond(requestId, { approved: false, feedback: "Smaller" });
  assert.match(decisionOf(await waiting).message, /Smaller/);
});

withSmallRuntimeFolder("a new plan arrives, and exit_only stops it", async (world, ui, fill) => {
  const hook = hookSession(world);
  await fill();
  await hook.run("pretooluse", { tool_name: "Write", tool_use_id: "drafting" });
  await hook.run("pretooluse");
  const waiting = hook.run("permissionrequest");
  const { requestId } = await ui.onePending();
  await ui.respond(requestId, { approved: true, selectedAction: "exit_only" });
  assert.equal(decisionOf(await waiting).behavior, "allow");
  assert.equal(JSON.parse((await hook.run("posttooluse")).out).continue, false);
  await hook.run("sessionend");
});

withSmallRuntimeFolder("run never asks its host after a rejection", async (world, ui, fill) => {
  const init = { type: "system", subtype: "init", session_id: "session", permissionMode: "plan" };
  const request = sample("stream-can-use-tool");
  const { tool_use_id, input: tool_input } = request.request;
  await hookSession(world, init.session_id).run("pretooluse", { tool_use_id, tool_input });
  const lines = [init, request].map((frame) => `${JSON.stringify(frame)}\n`).join("");
  const agent = ["sh", "-c", 'printf %s "$0"; cat >&2; true', lines];
  const child = world.start(["planlatch", "run", "--", ...agent]);
  const { requestId, actions } = await ui.onePending();
  assert.ok(actions.includes("exit_only"), "the hooks have seen the plan");
  await fill();
  await ui.respond(requestId, { approved: false, feedback: "Smaller" });
  await until(() => /"deny".*Smaller/.test(child.err));
  assert.doesNotMatch(child.out, /can_use_tool/);
});
