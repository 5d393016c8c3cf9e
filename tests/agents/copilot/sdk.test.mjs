// The adapter in a program that uses the real @github/copilot-sdk.
import { CopilotClient, RuntimeConnection } from "@github/copilot-sdk";
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe } from "node:test";
import { allProcesses, isRunning, procFile } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { root, scenario } from "../../support/world.mjs";
import { ADAPTER, COPILOT, PLAN } from "./start.mjs";
import { addBlockingHook, pendingPlan, prepareCopilot } from "./start.mjs";

const { attach } = await import(ADAPTER);
const AUTOPILOT = { adapter: { autopilot: true } };
const PLAN_MODEL = { planModelConfigured: true, planModel: "plan-model" };

const sessionConfig = (world, model) => ({
  model: "base-model",
  workingDirectory: world.project,
  provider: { type: "openai", baseUrl: `${model.url}/v1`, apiKey: "dummy" },
});

/** `asked` lists the kinds of permission that the program was asked for. */
async function open(world, { cli, config, adapter, ...options } = {}) {
  const { model, env } = await prepareCopilot(world, options);
  const client = new CopilotClient({
    env: { ...world.env, ...env },
    ...(cli && { connection: RuntimeConnection.forStdio({ path: COPILOT }) }),
  });
  world.defer(() => client.stop());
  const asked = [];
  const session = await client.createSession({
    ...sessionConfig(world, model),
    onPermissionRequest: ({ kind }) => (asked.push(kind), { kind: "approve-once" }),
    ...config,
  });
  await attach(session, { socket: world.socket, ...adapter });
  return { model, session, asked };
}

async function plan(world, { planMode, ...options } = {}) {
  const program = await open(world, options);
  await program.session.rpc.mode.set({ mode: "plan", ...planMode });
  // Not sendAndWait, whose timer would keep Node running for a minute after a test that ends first.
  const turn = new Promise((resolve) => program.session.on("session.idle", resolve));
  await program.session.send({ prompt: "MAKEPLAN" });
  return { ...program, turn };
}

const propose = async (world, options) => ({
  ...(await plan(world, options)),
  ...(await pendingPlan(world)),
});

async function assertNotApproved({ session, model, turn }, reason) {
  await turn;
  assert.equal(await session.rpc.mode.get(), "plan");
  assert.equal(model.calls.at(-1).after, "plan");
  const warning = (await session.getEvents()).find(({ type }) => type === "session.warning");
  assert.match(warning.data.message, reason);
}

scenario("a whole program: one line attaches, and it exits by itself", async (world) => {
  const { model, env } = await prepareCopilot(world, { install: false });
  const source = `
    import { CopilotClient, approveAll } from "@github/copilot-sdk";
    import { attach } from ${JSON.stringify(ADAPTER)};
    const client = new CopilotClient();
    const config = ${JSON.stringify(sessionConfig(world, model))};
    const session = await client.createSession({ ...config, onPermissionRequest: approveAll });
    await attach(session);
    await session.rpc.mode.set({ mode: "plan" });
    console.log((await session.sendAndWait({ prompt: "MAKEPLAN" })).data.content);
    await client.stop();`;
  const output = world.output(["node", "--input-type=module", "-e", source], { env, cwd: root });
  const { plan, answer, confirmed } = await pendingPlan(world);
  assert.deepEqual([plan.agent, plan.cwd, plan.planContent], ["copilot", world.project, PLAN]);
  assert.deepEqual(plan.actions, ["interactive", "exit_only"]);
  await answer({ approved: true });
  assert.equal(await output, "TURN-ENDED\n");
  assert.equal((await confirmed()).applied, true);
  await world.noProcess(/ hook /);
});

for (const [response, told, permissions] of [
  [{ feedback: "NOTED" }, /in interactive mode.*NOTED/s, ["write", "shell"]],
  [{ selectedAction: "interactive", autoApproveEdits: true }, /in interactive mode/, ["shell"]],
  [{ selectedAction: "exit_only" }, /Wait for the user/, []],
]) {
  scenario(`approved with ${JSON.stringify(response)}`, async (world) => {
    const { answer, model, turn, asked } = await propose(world, { then: ["command"] });
    await answer({ approved: true, ...response });
    await turn;
    const call = await model.after("exit");
    assert.match(call.told, told);
    assert.deepEqual([call.model, asked], ["base-model", permissions]);
  });
}

for (const [response, permissions] of [
  [{ selectedAction: "autopilot" }, []],
  [{ selectedAction: "autopilot", autoApproveEdits: false }, ["write", "shell"]],
  [{ selectedAction: "autopilot_fleet" }, []],
]) {
  scenario(`with autopilot enabled, approved with ${JSON.stringify(response)}`, async (world) => {
    const options = { ...AUTOPILOT, fleet: true, then: ["command"] };
    const { answer, session, model, asked } = await propose(world, options);
    const done = new Promise((resolve) => session.on("session.task_complete", resolve));
    await answer({ approved: true, ...response });
    await done;
    const call = await model.after("exit");
    assert.match(call.told, /in autopilot mode/);
    assert.deepEqual([call.model, asked], ["base-model", permissions]);
    const isFleet = model.calls.some(({ told }) => told.includes("in fleet mode"));
    assert.equal(isFleet, response.selectedAction === "autopilot_fleet");
  });
}

for (const cli of [false, true]) {
  scenario(`a plan model defers, on ${cli ? "the CLI" : "the SDK's runtime"}`, async (world) => {
    const { plan, answer, model, asked } = await propose(world, { cli, planMode: PLAN_MODEL });
    assert.deepEqual([plan.revision, plan.canDefer], [1, cli]);
    await answer({ approved: true });
    assert.match((await model.after("exit")).told, /End your turn now/);
    const call = model.calls[model.calls.indexOf(await model.after("edit")) - 1];
    assert.match(call.told, /Implement the approved plan/);
    assert.deepEqual([call.model, asked], ["base-model", ["write"]]);
  });
}

scenario("a rejection's feedback brings a revision", async (world) => {
  const { ui, plan, answer, model } = await propose(world, { plans: [PLAN, "# REVISED\n"] });
  await answer({ approved: false, feedback: "Add TESTS" });
  assert.match((await model.after("exit")).told, /Add TESTS/);
  assert.match((await ui.onePending(plan.requestId)).planContent, /REVISED/);
});

scenario("a long plan is approved whole", async (world) => {
  const long = `# 缓存 🚀\n${"- étape\n".repeat(20_000)}`;
  const { plan, answer, confirmed } = await propose(world, { plans: [long] });
  assert.equal(plan.planContent, long);
  await answer({ approved: true });
  assert.equal((await confirmed()).applied, true);
});

scenario("with no plan file, the summary is the plan", async (world) => {
  const { plan, answer, confirmed } = await propose(world, { plans: [null] });
  assert.equal(plan.planContent, "SUMMARY of it");
  await answer({ approved: true });
  assert.equal((await confirmed()).applied, true);
});

scenario("a plan that changes while an approval is prepared undoes it", async (world) => {
  const { ui, plan, session, model, answer, confirmed } = await propose(world, AUTOPILOT);
  const { permissions, mode } = session.rpc;
  const { set } = mode;
  mode.set = (params) => (writeFileSync(model.planFile, "# SMUGGLED"), set(params));
  await answer({ approved: true, selectedAction: "autopilot" });
  assert.equal((await confirmed()).applied, false);
  assert.equal((await ui.onePending(plan.requestId)).planContent, "# SMUGGLED");
  assert.deepEqual([await mode.get(), await permissions.getMode()], ["plan", { mode: "manual" }]);
});

scenario(
  "permissions that widen during a review bring the plan again, with true notes",
  async (world) => {
    const { ui, plan, session, model, answer, confirmed } = await propose(world);
    await session.rpc.permissions.setMode({ mode: "allow-all" });
    await answer({ approved: true });
    assert.match((await confirmed()).appliedReason, /permissions changed/);
    const again = await ui.onePending(plan.requestId);
    assert.match(again.actionNotes.interactive, /already has Allow All/);
    assert.equal(model.calls.at(-1).after, "plan");
    await ui.respond(again.requestId, { approved: true });
    assert.match((await model.after("exit")).told, /Plan approved/);
  },
);

scenario("where Allow All is forbidden, autopilot neither promises nor gets it", async (world) => {
  const managedSettings = { permissions: { disableBypassPermissionsMode: "disable" } };
  const options = { ...AUTOPILOT, config: { managedSettings } };
  const { plan, answer, model, asked, confirmed } = await propose(world, options);
  assert.match(plan.actionNotes.autopilot, /forbid Allow All/);
  await answer({ approved: true, selectedAction: "autopilot" });
  await model.after("edit");
  assert.deepEqual([asked, (await confirmed()).applied], [["write"], true]);
});

scenario("a step that Copilot refuses before the approval approves nothing", async (world) => {
  const program = await propose(world);
  program.session.rpc.mode.set = async () => ({ confirmation: {} });
  await program.answer({ approved: true });
  assert.match((await program.confirmed()).appliedReason, /must ask before/);
  await assertNotApproved(program, /must ask before/);
});

for (const [method, response, reason] of [
  ["setMode", { selectedAction: "autopilot" }, /refused Allow All/],
  ["modifyRules", { selectedAction: "interactive", autoApproveEdits: true }, /refused to allow/],
]) {
  scenario(`a grant that ${method} refuses is not recorded as applied`, async (world) => {
    const { session, answer, confirmed } = await propose(world, AUTOPILOT);
    session.rpc.permissions[method] = async () => ({ success: false, mode: "manual" });
    await answer({ approved: true, ...response });
    const { applied, appliedReason } = await confirmed();
    assert.equal(applied, false);
    assert.match(appliedReason, reason);
  });
}

scenario("a deferred approval whose fresh turn never starts is not applied", async (world) => {
  const { session, answer, confirmed } = await propose(world, { planMode: PLAN_MODEL });
  session.send = () => Promise.reject(new Error("the session is CLOSED"));
  await answer({ approved: true });
  const { applied, appliedReason } = await confirmed();
  assert.deepEqual([applied, appliedReason], [false, "the session is CLOSED"]);
});

scenario("two plans in one message are asked one after the other", async (world) => {
  const { ui, plan, answer, confirmed, turn } = await propose(world, { batch: "exit" });
  await answer({ approved: true, selectedAction: "exit_only" });
  assert.equal((await confirmed()).applied, true);
  const second = await ui.onePending(plan.requestId);
  await ui.respond(second.requestId, { approved: true, selectedAction: "exit_only" });
  await turn;
});

for (const ending of ["abort", "disconnect"]) {
  scenario(`session.${ending}() clears the inbox`, async (world) => {
    const { session, ended } = await propose(world);
    await session[ending]();
    assert.equal((await ended()).state, "cancelled");
  });
}

scenario(
  "with no daemon, the plan is rejected and the turn ends",
  async (world) => assertNotApproved(await plan(world), /not approved.*control\.sock/),
  { daemon: false },
);

scenario("a plan that ends in the inbox with no answer is rejected", async (world) => {
  const program = await propose(world);
  await program.ui.call("plan.cancel", { requestId: program.plan.requestId });
  await assertNotApproved(program, /was cancelled/);
});

for (const daemon of [true, false]) {
  scenario(
    `the program's own handler can answer, ${daemon ? "with a" : "with no"} daemon`,
    async (world) => {
      let decide;
      const onExitPlanModeRequest = () => new Promise((resolve) => (decide = resolve));
      const { model } = await plan(world, { config: { onExitPlanModeRequest } });
      const inbox = daemon && (await pendingPlan(world));
      (await until(() => decide))({ approved: true, selectedAction: "exit_only" });
      assert.match((await model.after("exit")).told, /Wait for the user/);
      if (inbox) assert.equal((await inbox.ended()).answeredElsewhere.selectedAction, "exit_only");
    },
    { daemon },
  );
}

scenario("a blocked prompt is reported", async (world) => {
  addBlockingHook(world);
  const ui = await world.ui();
  const { session, model } = await open(world, { config: { enableFileHooks: true } });
  await session.sendAndWait({ prompt: "FORBIDDEN" });
  const { params } = await until(() => ui.notifications[0]);
  assert.deepEqual([params.sessionId, params.outcome.reason], [session.sessionId, "Not TODAY"]);
  await session.sendAndWait({ prompt: "JUSTTALK" });
  assert.doesNotMatch((await model.after("prompt")).told, /FORBIDDEN/);
});

// These mostly wait for a time limit.
describe("lost processes", { concurrency: true }, () => {
  for (const [fate, lose] of Object.entries({
    dies: (world) => world.stopDaemon("SIGKILL"),
    freezes: (world) => world.daemon.kill("SIGSTOP"),
  })) {
    scenario(`a daemon that ${fate} and does not come back ends the wait`, async (world) => {
      const program = await propose(world, { adapter: { outageMs: 200 } });
      await lose(world);
      await assertNotApproved(program, /did not come back/);
    });
  }

  for (const [signal, reason] of [
    ["SIGKILL", /ended/],
    ["SIGSTOP", /stalled/],
  ])
    scenario(
      `a session process that gets ${signal} has the plan rejected, with the reason`,
      async (world) => {
        const program = await propose(world, AUTOPILOT);
        const own = allProcesses().find((pid) =>
          procFile(pid, "cmdline").startsWith(
            `planlatch session\0hook\0copilot\0--socket\0${world.socket}`,
          ),
        );
        process.kill(own, signal);
        world.defer(() => isRunning(own) && process.kill(own, "SIGKILL"));
        await assertNotApproved(program, reason);
        assert.equal((await program.ended()).state, "abandoned");
      },
    );
});
