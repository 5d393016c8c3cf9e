// The real interactive CLI when its own dialog answers, or planlatch cannot.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { ADAPTER, COPILOT, PLAN, PLAN_MODEL, addBlockingHook } from "./start.mjs";
import { copilotScenarios, pendingPlan, prepareCopilot, sendPrompt } from "./start.mjs";

const usual = copilotScenarios({ daemon: false, prepare: addBlockingHook });

const withDaemon = (name, body) =>
  usual(name, async (world, copilot) => {
    if (!world.daemon) await world.startDaemon();
    await body(world, copilot);
  });

usual("with no daemon, only the dialog asks", async (world, { plan }) => {
  const { terminal, model, editAsks } = await plan();
  assert.notDeepEqual(world.processes(/planlatch session/), []);
  await terminal.press("Enter");
  assert.match((await model.after("exit")).told, /Plan approved/);
  assert.equal(await editAsks(), true);
  assert.doesNotMatch(await terminal.screen(), /planlatch(?!-test)/);
});

usual(
  "a plan that is proposed while the daemon is stopped arrives when it starts",
  async (world, { plan }) => {
    const { model, editAsks } = await plan();
    await world.startDaemon();
    const { answer, confirmed } = await pendingPlan(world);
    await answer({ approved: true });
    assert.match((await model.after("exit")).told, /Plan approved/);
    assert.equal(await editAsks(), true);
    assert.equal((await confirmed()).applied, true);
  },
);

withDaemon("an approval in the dialog clears the inbox", async (_, { propose }) => {
  const { terminal, ended, editAsks } = await propose();
  await terminal.press("Enter");
  const { state, answeredElsewhere: answer } = await ended();
  assert.deepEqual(
    [state, answer.approved, answer.selectedAction],
    ["cancelled", true, "interactive"],
  );
  assert.equal(await editAsks(), true);
});

withDaemon("Esc in the dialog is recorded as a rejection", async (_, { propose }) => {
  const { terminal, ended } = await propose();
  await terminal.press("Escape");
  const { state, answeredElsewhere } = await ended();
  assert.deepEqual([state, answeredElsewhere], ["cancelled", { approved: false }]);
});

withDaemon(
  "with a frozen daemon the dialog answers, and nothing is left waiting",
  async (world, { propose }) => {
    const { terminal, model, ended } = await propose();
    world.daemon.kill("SIGSTOP");
    await terminal.press("Enter");
    assert.match((await model.after("exit")).told, /Plan approved/);
    world.daemon.kill("SIGCONT");
    assert.equal((await ended()).answeredElsewhere.approved, true);
  },
);

withDaemon(
  "a plan that ends in the inbox with no answer stays in the dialog",
  async (_, { propose }) => {
    const { ui, plan, terminal, model } = await propose();
    await ui.call("plan.cancel", { requestId: plan.requestId });
    await terminal.press("Enter");
    assert.match((await model.after("exit")).told, /Plan approved/);
  },
);

withDaemon(
  "a blocked prompt is reported once, with its text and its pane",
  async (world, { terminal, model }) => {
    const ui = await world.ui();
    await sendPrompt(terminal, "a FORBIDDEN thing");
    const { params } = await until(() =>
      ui.notifications.find(({ method }) => method === "prompt.outcome"),
    );
    assert.deepEqual(
      [params.agent, params.cwd, params.prompt, params.terminal.tmuxPane],
      ["copilot", world.project, "a FORBIDDEN thing", "%0"],
    );
    assert.deepEqual(params.outcome, {
      kind: "blocked_by_hook",
      prompt_kept: false,
      reason: "Not TODAY",
    });
    await terminal.see("Not TODAY");
    await sendPrompt(terminal, "JUSTTALK again");
    const { told } = await until(() =>
      model.calls.find((call) => call.told.includes("JUSTTALK again")),
    );
    assert.doesNotMatch(told, /FORBIDDEN/);
    assert.equal((await ui.call("prompt.list")).outcomes.length, 1);
  },
);

withDaemon("killing Copilot clears the inbox and leaves no process", async (world, { propose }) => {
  const { terminal, ended } = await propose();
  process.kill(await terminal.pid(), "SIGKILL");
  assert.equal((await ended()).state, "cancelled");
  await world.noProcess(/ hook /);
});

/** Holds the adapter's response, after all its preparations, for as long as the file `held` is there. */
const extension = `
  import { joinSession } from "@github/copilot-sdk/extension";
  import { existsSync, writeFileSync } from "node:fs";
  import { setTimeout as delay } from "node:timers/promises";
  import { attach } from ${JSON.stringify(ADAPTER)};
  const session = await joinSession({});
  const file = (name) => process.env.HOME + "/" + name;
  const respond = session.rpc.ui.handlePendingExitPlanMode;
  session.rpc.ui.handlePendingExitPlanMode = async (params) => {
    writeFileSync(file("held"), "");
    while (existsSync(file("held"))) await delay(10);
    return respond(params);
  };
  await attach(session);
  while (!existsSync(file("abort"))) await delay(50);
  await session.abort();`;

const slow = copilotScenarios({ extension, settings: PLAN_MODEL });

slow(
  "autopilot that loses to Esc leaves mode, model, plan and permissions",
  async (world, { propose }) => {
    const { answer, terminal, model, confirmed } = await propose();
    await answer(
      { approved: true, selectedAction: "autopilot", feedback: "NOTED" },
      { editedPlan: "# EDITED" },
    );
    await until(() => existsSync(world.path("home/held")));
    await terminal.press("Escape");
    // Esc both rejects and aborts, and Copilot prints whichever ends the turn first.
    await terminal.see(/Operation (cancelled|aborted)|Plan not approved/);
    rmSync(world.path("home/held"));
    assert.equal((await confirmed()).applied, false);
    await terminal.see(/Plan · Manual Approval.*plan-model/);
    assert.equal(readFileSync(model.planFile, "utf8"), PLAN);
    await sendPrompt(terminal, "JUSTTALK");
    const call = await model.after("exit");
    assert.match(call.told, /JUSTTALK/);
    assert.doesNotMatch(call.told, /NOTED|EDITED/);
    assert.equal(call.model, "plan-model");
  },
);

for (const [name, response] of Object.entries({
  autopilot: { selectedAction: "autopilot" },
  autoApproveEdits: { selectedAction: "interactive", autoApproveEdits: true },
})) {
  slow(
    `${name} that loses to the dialog grants nothing, not even for a moment`,
    async (world, { propose }) => {
      const { answer, terminal, confirmed, editAsks } = await propose();
      await answer({ approved: true, ...response });
      await until(() => existsSync(world.path("home/held")));
      await terminal.press("Enter");
      assert.equal(await editAsks(), true);
      rmSync(world.path("home/held"));
      assert.match((await confirmed()).appliedReason, /own dialog/);
      await terminal.press("Enter");
      await terminal.see(/TURN-ENDED.*Interactive · Manual Approval/s);
    },
  );
}

slow("an abort clears the inbox", async (world, { propose }) => {
  const { ended } = await propose();
  world.write("home/abort", "");
  const { state, answeredElsewhere } = await ended();
  assert.deepEqual([state, answeredElsewhere], ["cancelled", undefined]);
});

scenario("with -p, which has no dialog, the model is still offered no approval", async (world) => {
  const { model, env } = await prepareCopilot(world);
  assert.match(await world.output([COPILOT, "--plan", "-p", "JUSTTALK"], { env }), /TURN-ENDED/);
  assert.equal((await model.after("prompt")).tools.includes("exit_plan_mode"), false);
});
