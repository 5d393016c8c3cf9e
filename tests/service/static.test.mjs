// The static planlatch that static.sh builds, in a root that holds nothing else.
import assert from "node:assert/strict";
import { chmodSync, cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { decisionOf, sample } from "../agents/hook_events.mjs";
import { root, scenario } from "../support/world.mjs";

/** Gives a function that runs planlatch there. Only the agent socket's folder is mounted. */
function emptyRoot(world) {
  const empty = world.path("empty");
  mkdirSync(join(empty, "run"), { recursive: true });
  cpSync(join(root, "build-static/bin/planlatch"), join(empty, "planlatch"));
  chmodSync(join(empty, "planlatch"), 0o755);
  const sandbox = ["bwrap", "--unshare-all", "--clearenv", "--bind", empty, "/", "--chdir", "/"];
  sandbox.push("--ro-bind", dirname(world.agentSocket), "/run");
  sandbox.push("--setenv", "PLANLATCH_SOCKET", "/run/agent.sock", "--setenv", "HOME", "/home");
  return (args, input = "", mounts = []) =>
    world.run([...sandbox, ...mounts, "/planlatch", ...args], { input });
}

scenario("the hook gets a plan approved through the agent socket", async (world) => {
  const inside = emptyRoot(world);
  const event = sample("hook-permissionrequest");
  world.write("empty/plan.md", event.tool_input.plan);
  event.tool_input.planFilePath = "/plan.md";
  const hook = inside(["hook", "claude-code"], JSON.stringify(event));
  const ui = await world.ui();
  const plan = await ui.onePending();
  assert.deepEqual([plan.via, plan.planContent], ["agent", event.tool_input.plan]);
  await ui.respond(plan.requestId, { approved: true });
  assert.equal(decisionOf(await hook).behavior, "allow");
});

scenario("it has setup, and says what it lacks", async (world) => {
  const inside = emptyRoot(world);
  const setup = (agent) => inside(["setup", "--no-service", agent], "", ["--proc", "/proc"]);
  for (const agent of ["claude-code", "codex", "gemini", "qwen"])
    assert.equal((await setup(agent)).status, 0, agent);
  assert.match(world.read("empty/home/.claude/settings.json"), /"\/planlatch"/);
  assert.match((await setup("copilot")).err, /adapter\.mjs.*in share\/ beside its bin\//);
  const { status, err } = await inside(["web"]);
  assert.equal(status, 1);
  assert.match(err, /needs planlatch-web.*libmicrohttpd-dev/);
});
