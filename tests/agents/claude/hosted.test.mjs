// `planlatch run` around the real Claude Code, for a script and for the real Agent SDK.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { query } from "@anthropic-ai/claude-agent-sdk";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { BATCHED, CLAUDE, prepareClaude } from "./start.mjs";
import { STREAM_JSON, hostClaude, userFrame } from "./host.mjs";

const [PLANNER, WORKER] = ["planner-model", "worker-model"];
const TWO_MODELS = { runFlags: ["--plan-model", PLANNER], flags: ["--model", WORKER] };

async function propose(world, options) {
  const host = await hostClaude(world, options);
  const ui = await world.ui();
  const plan = await ui.onePending();
  const answer = (response, more) => ui.respond(plan.requestId, response, more);
  const applied = async () =>
    (await ui.recordWhen(plan.requestId, (record) => "applied" in record)).applied;
  return { ...host, ui, plan, answer, applied };
}

const assertHostSawNothingOfOurs = (frames) =>
  assert.deepEqual(
    frames().filter(
      (frame) =>
        /^control_/.test(frame.type) && /ExitPlanMode|planlatch-\d/.test(JSON.stringify(frame)),
    ),
    [],
  );

for (const install of [true, false]) {
  scenario(
    `with${install ? "" : "out"} the hook installed, a plan appears once and notes reach the model`,
    async (world) => {
      const { plan, answer, model, editAsks, applied, frames } = await propose(world, { install });
      assert.deepEqual(
        [plan.actions, plan.canDefer, plan.cwd],
        [["interactive", "autopilot", "exit_only"], false, world.project],
      );
      await answer({ approved: true, feedback: "NOTED" });
      assert.equal((await model.after("exit")).told.match(/NOTED/g).length, 1);
      assert.deepEqual([await editAsks(), await applied()], [true, true]);
      assert.equal((await world.json("list", "--all")).length, 1);
      assertHostSawNothingOfOurs(frames);
    },
  );
}

scenario("autopilot with an edited plan lets the edit through", async (world) => {
  const { answer, model, editAsks } = await propose(world);
  await answer({ approved: true, selectedAction: "autopilot" }, { editedPlan: "1. EDITED step\n" });
  assert.match((await model.after("exit")).told, /EDITED step.*chose autopilot/s);
  assert.equal(await editAsks(), false);
});

scenario("exit_only ends the turn, successfully, and nothing more is run", async (world) => {
  const { answer, model, result } = await propose(world, { install: false, ...BATCHED });
  await answer({ approved: true, selectedAction: "exit_only" });
  assert.equal((await result()).subtype, "success");
  assert.equal(model.calls.at(-1).after, "plan");
  assert.equal(existsSync(world.path("project/ran.txt")), false);
});

scenario(
  "where hooks are disabled, exit_only is not offered and notes still arrive",
  async (world) => {
    const { plan, answer, model, applied } = await propose(world, {
      settings: { disableAllHooks: true },
      ...TWO_MODELS,
    });
    assert.deepEqual([plan.actions, plan.canDefer], [["interactive", "autopilot"], false]);
    await answer({ approved: true, feedback: "NOTED" });
    assert.match((await model.after("exit")).told, /NOTED/);
    assert.equal(await applied(), true);
  },
);

scenario("a rejection goes on with feedback, and ends the turn without", async (world) => {
  const { ui, plan, answer, model, result, edited } = await propose(world, {
    plans: ["# One", "# Two"],
  });
  await answer({ approved: false, feedback: "Add TESTS" });
  assert.match((await model.after("exit")).told, /Add TESTS/);
  await ui.respond((await ui.onePending(plan.requestId)).requestId, { approved: false });
  assert.equal((await result()).terminal_reason, "aborted_tools");
  assert.equal(edited(), false);
});

for (const deferImplementation of [true, false]) {
  scenario(
    `with a planning model and deferImplementation ${deferImplementation}, the session's model implements`,
    async (world) => {
      const { plan, answer, model, editAsks, frames } = await propose(world, TWO_MODELS);
      assert.deepEqual(
        [plan.canDefer, plan.planConfig.model, plan.sessionConfig.model],
        [true, PLANNER, WORKER],
      );
      await answer({ approved: true, deferImplementation, feedback: "NOTED" });
      const { told, model: next } = await model.after("exit");
      assert.ok(
        model.calls[0].model.startsWith(PLANNER) && next.startsWith(WORKER),
        JSON.stringify(model.calls.map((call) => call.model)),
      );
      assert.match(told, /NOTED/);
      assert.equal(told.includes("Implement the approved plan."), deferImplementation);
      assert.equal(await editAsks(), true);
      assert.deepEqual(
        frames().filter(({ type }) => type === "result"),
        [],
      );
      assertHostSawNothingOfOurs(frames);
    },
  );
}

scenario("a session model from the settings is restored too", async (world) => {
  const { answer, model } = await propose(world, {
    runFlags: TWO_MODELS.runFlags,
    settings: { model: WORKER },
  });
  await answer({ approved: true, deferImplementation: true });
  assert.match((await model.after("exit")).model, new RegExp(`^${WORKER}`));
});

scenario("a plan file that changed comes back as a new revision", async (world) => {
  const { ui, plan, answer, model, applied } = await propose(world);
  writeFileSync(model.planFile, "1. CHANGED step\n");
  await answer({ approved: true });
  assert.match((await ui.onePending(plan.requestId)).planContent, /CHANGED/);
  assert.deepEqual([await applied(), model.calls.at(-1).after], [false, "plan"]);
});

scenario("an interrupt from the host clears the inbox", async (world) => {
  const { ui, plan, send } = await propose(world);
  send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } });
  await ui.recordWhen(plan.requestId, ({ state }) => state === "cancelled");
});

scenario(
  "with no daemon, the model is told why its plan is refused, and nothing is run",
  async (world) => {
    const { model, result, frames } = await hostClaude(world, BATCHED);
    assert.match((await model.after("exit")).told, /not approved.*daemon/s);
    await result();
    assertHostSawNothingOfOurs(frames);
    assert.equal(existsSync(world.path("project/ran.txt")), false);
  },
  { daemon: false },
);

scenario(
  "with no daemon and --ask-host, the host gets the request",
  async (world) => {
    const { askedAbout, reply, editAsks } = await hostClaude(world, { runFlags: ["--ask-host"] });
    reply(await askedAbout("ExitPlanMode"), { behavior: "allow" });
    assert.equal(await editAsks(), true);
  },
  { daemon: false },
);

scenario("the real Agent SDK gets one result, after a deferred implementation", async (world) => {
  const { model, env } = await prepareClaude(world);
  const asked = [];
  const results = [];
  const options = {
    pathToClaudeCodeExecutable: CLAUDE,
    cwd: world.project,
    env: { ...world.env, ...env },
    model: WORKER,
    permissionMode: "plan",
    canUseTool: async (tool, updatedInput) =>
      asked.push(tool) && { behavior: "allow", updatedInput },
    spawnClaudeCodeProcess: ({ command, args, env: given }) =>
      world.start(["planlatch", "run", "--plan-model", PLANNER, "--", command, ...args], {
        env: given,
        collect: false,
      }),
  };
  const session = (async () => {
    for await (const message of query({ prompt: "MAKEPLAN", options }))
      if (message.type === "result") results.push(message.result);
  })();
  const ui = await world.ui();
  await ui.respond((await Promise.race([ui.onePending(), session])).requestId, {
    approved: true,
    deferImplementation: true,
  });
  await session;
  assert.deepEqual(
    [asked, results, world.read("project/out.txt")],
    [["Write", "Bash"], ["TURN-ENDED"], "implemented\n"],
  );
  assert.ok(
    model.calls[0].model.startsWith(PLANNER) && model.calls.at(-1).model.startsWith(WORKER),
  );
  await world.noProcess(/ run /);
});

const turnsIn = async (ui) => (await ui.call("item.list", { kind: "turn" })).items;

scenario("a script's run leaves a turn only with --replies", async (world) => {
  const ui = await world.ui();
  const { env } = await prepareClaude(world, { script: {} });
  const oneShot = ["-p", "--verbose", "--output-format", "stream-json", "ONCE"];
  for (const [flags, input] of [
    [oneShot, ""],
    [STREAM_JSON, userFrame("ONCE")],
    [["-p", "ONCE"], ""],
  ]) {
    await world.output(["planlatch", "run", "--", CLAUDE, ...flags], { env, input });
    assert.deepEqual(await turnsIn(ui), []);
    await world.output(["planlatch", "run", "--replies", "--", CLAUDE, ...flags], { env, input });
    const { requestId, prompt, ask } = await until(async () => (await turnsIn(ui))[0]);
    assert.deepEqual([prompt, ask.outcome, ask.canReply ?? false], ["ONCE", "finished", false]);
    await ui.call("item.answer", { requestId, answer: { dismissed: true } });
  }
});

// A real run that fails does not wait for its StopFailure hook, so its turn cannot be relied on.
scenario("the plugin has a hook for each way in which a turn ends", async (world) => {
  const script = 'cat "$CLAUDE_CODE_PLUGIN_DIRS/hooks/hooks.json"';
  const { hooks } = JSON.parse(await world.output(["planlatch", "run", "--", "sh", "-c", script]));
  for (const event of ["Stop", "StopFailure", "SessionEnd"]) assert.ok(hooks[event], event);
});

scenario("a turn names a command that it leaves running, and the next is quiet", async (world) => {
  const command = "until [ -e go ]; do sleep 0.1; done";
  const script = { MAKEPLAN: [[["Bash", { command, run_in_background: true }]]] };
  const flags = ["--permission-mode", "default"];
  const { child, frames, reply } = await hostClaude(world, { script, flags });
  const ui = await world.ui();
  const first = await until(
    async () => {
      const asked = frames().find(({ request }) => request?.tool_name === "Bash");
      if (asked) reply(asked, { behavior: "allow", updatedInput: asked.request.input });
      return (await turnsIn(ui))[0];
    },
    () => child.out,
  );
  assert.equal(first.notice, `Still running: ${command}`);
  assert.match(first.ask.whyNoReply, /planlatch run --replies/);
  assert.equal((await ui.call("session.list")).sessions.length, 1);
  world.write("project/go", "");
  const next = await until(async () => (await turnsIn(ui)).find(({ ask }) => ask.quiet));
  assert.equal(next.notice, undefined);
});
