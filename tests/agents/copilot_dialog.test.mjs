// The real interactive CLI when its own dialog answers, or planlatch cannot.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { ADAPTER, COPILOT, DIALOG, PLAN, PLAN_MODEL } from "./copilot.mjs";
import { addBlockingHook, pendingPlan, prepareCopilot, propose, startCopilot } from "./copilot.mjs";

/** The usual extension, with `change` run on its session first. */
const extensionWith = (change) => `
  import { joinSession } from "@github/copilot-sdk/extension";
  import { existsSync, writeFileSync } from "node:fs";
  import { attach } from ${JSON.stringify(ADAPTER)};
  const session = await joinSession({});
  const file = (name) => process.env.HOME + "/" + name;
  const appears = async (name) => {
    while (!existsSync(file(name))) await new Promise((resolve) => setTimeout(resolve, 10));
  };
  ${change}
  await attach(session);`;

/** Holds the adapter's response, after all its preparations, until the file `release` appears. */
const SLOW_RESPONSE = extensionWith(`
  const respond = session.rpc.ui.handlePendingExitPlanMode;
  session.rpc.ui.handlePendingExitPlanMode = async (params) => {
    writeFileSync(file("held"), "");
    await appears("release");
    return respond(params);
  };`);

const processStarted = (world) => until(() => world.processes(/planlatch session/).length);

scenario("an approval in the dialog clears the inbox", async (world) => {
  const { terminal, ended, editAsks } = await propose(world);
  await terminal.press("Enter");
  const { state, answeredElsewhere: answer } = await ended();
  assert.deepEqual(
    [state, answer.approved, answer.selectedAction],
    ["cancelled", true, "interactive"],
  );
  assert.equal(await editAsks(), true);
});

scenario("Esc in the dialog is recorded as a rejection", async (world) => {
  const { terminal, ended } = await propose(world);
  await terminal.press("Escape");
  const { state, answeredElsewhere } = await ended();
  assert.deepEqual([state, answeredElsewhere], ["cancelled", { approved: false }]);
});

scenario("an abort clears the inbox", async (world) => {
  const extension = extensionWith(`appears("abort").then(() => session.abort());`);
  const { ended } = await propose(world, { extension });
  world.write("home/abort", "");
  const { state, answeredElsewhere } = await ended();
  assert.deepEqual([state, answeredElsewhere], ["cancelled", undefined]);
});

scenario("killing Copilot clears the inbox and leaves no process", async (world) => {
  const { terminal, ended } = await propose(world);
  process.kill(await terminal.pid(), "SIGKILL");
  assert.equal((await ended()).state, "cancelled");
  await world.noProcess(/ hook /);
});

scenario("autopilot that loses to Esc leaves mode, model, plan and permissions", async (world) => {
  const { answer, terminal, model, confirmed } = await propose(world, {
    extension: SLOW_RESPONSE,
    settings: PLAN_MODEL,
  });
  await answer(
    { approved: true, selectedAction: "autopilot", feedback: "NOTED" },
    { editedPlan: "# EDITED" },
  );
  await until(() => existsSync(world.path("home/held")));
  await terminal.press("Escape");
  // Esc both rejects and aborts, and Copilot prints whichever ends the turn first.
  await terminal.see(/Operation cancelled|Plan not approved/);
  world.write("home/release", "");
  assert.equal((await confirmed()).applied, false);
  await terminal.see(/Plan · Manual Approval.*plan-model/);
  assert.equal(readFileSync(model.planFile, "utf8"), PLAN);
  await terminal.enter("JUSTTALK");
  const call = await model.after("exit");
  assert.match(call.told, /JUSTTALK/);
  assert.doesNotMatch(call.told, /NOTED|EDITED/);
  assert.equal(call.model, "plan-model");
});

for (const [name, response] of Object.entries({
  autopilot: { selectedAction: "autopilot" },
  autoApproveEdits: { selectedAction: "interactive", autoApproveEdits: true },
})) {
  scenario(
    `${name} that loses to the dialog grants nothing, not even for a moment`,
    async (world) => {
      const { answer, terminal, confirmed, editAsks } = await propose(world, {
        extension: SLOW_RESPONSE,
      });
      await answer({ approved: true, ...response });
      await until(() => existsSync(world.path("home/held")));
      await terminal.press("Enter");
      assert.equal(await editAsks(), true);
      world.write("home/release", "");
      assert.match((await confirmed()).appliedReason, /own dialog/);
      await terminal.press("Enter");
      await terminal.see(/TURN-ENDED.*Interactive · Manual Approval/s);
    },
  );
}

scenario(
  "with no daemon, only the dialog asks",
  async (world) => {
    const { terminal, model, editAsks } = await startCopilot(world);
    await terminal.see(DIALOG);
    await processStarted(world);
    await terminal.press("Enter");
    assert.match((await model.after("exit")).told, /Plan approved/);
    assert.equal(await editAsks(), true);
    assert.doesNotMatch(await terminal.screen(), /planlatch(?!-test)/);
  },
  { daemon: false },
);

scenario(
  "a plan that is proposed while the daemon is stopped arrives when it starts",
  async (world) => {
    const { terminal, model, editAsks } = await startCopilot(world);
    await terminal.see(DIALOG);
    await processStarted(world);
    await world.startDaemon();
    const { answer, confirmed } = await pendingPlan(world);
    await answer({ approved: true });
    assert.match((await model.after("exit")).told, /Plan approved/);
    assert.equal(await editAsks(), true);
    assert.equal((await confirmed()).applied, true);
  },
  { daemon: false },
);

scenario("with a frozen daemon the dialog answers, and nothing is left waiting", async (world) => {
  const { terminal, model, ended } = await propose(world);
  world.daemon.kill("SIGSTOP");
  await terminal.press("Enter");
  assert.match((await model.after("exit")).told, /Plan approved/);
  world.daemon.kill("SIGCONT");
  assert.equal((await ended()).answeredElsewhere.approved, true);
});

scenario("a plan waits through a restart of the daemon", async (world) => {
  const { plan, model, editAsks } = await propose(world);
  await world.stopDaemon("SIGKILL");
  await world.startDaemon();
  const ui = await world.ui();
  await ui.respond(plan.requestId, { approved: true });
  assert.match((await model.after("exit")).told, /Plan approved/);
  assert.equal(await editAsks(), true);
});

scenario("a plan that ends in the inbox with no answer stays in the dialog", async (world) => {
  const { ui, plan, terminal, model } = await propose(world);
  await ui.call("plan.cancel", { requestId: plan.requestId });
  await terminal.press("Enter");
  assert.match((await model.after("exit")).told, /Plan approved/);
});

scenario("a blocked prompt is reported once, and the model never sees it", async (world) => {
  addBlockingHook(world);
  const ui = await world.ui();
  const { terminal, model } = await startCopilot(world, { flags: [], prompt: "FORBIDDEN" });
  const { params } = await until(() => ui.notifications[0]);
  assert.deepEqual(
    [params.agent, params.cwd, params.outcome],
    [
      "copilot",
      world.project,
      { kind: "blocked_by_hook", prompt_kept: false, reason: "Not TODAY" },
    ],
  );
  await terminal.see("Not TODAY");
  await terminal.enter("JUSTTALK");
  assert.doesNotMatch((await model.after("prompt")).told, /FORBIDDEN/);
  assert.equal((await ui.call("prompt.list")).outcomes.length, 1);
});

scenario("with -p, which has no dialog, the model is still offered no approval", async (world) => {
  const { model, env } = await prepareCopilot(world);
  assert.match(await world.output([COPILOT, "--plan", "-p", "JUSTTALK"], { env }), /TURN-ENDED/);
  assert.equal((await model.after("prompt")).tools.includes("exit_plan_mode"), false);
});
