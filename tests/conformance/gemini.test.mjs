import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { assertApplied, itemWhen } from "../agents/waits.mjs";
import { isRunning, procFile } from "../support/processes.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { Gemini } from "./drivers/gemini.mjs";
import { exactWords } from "./exact_words.mjs";
import { conformance } from "./suite.mjs";

const GATE = "home/.gemini/planlatch-approved";

const parentOf = (pid) => Number(procFile(pid, "status").match(/^PPid:\s+(\d+)/m)[1]);

/** Starts a run whose model writes a file if its plan is approved. */
async function startHeadless({ world, agent, model }, args, wrapper = []) {
  const file = world.path("project/yolo.txt");
  rmSync(file, { force: true });
  model.forget();
  model.on(/HEADLESS/, agent.planSteps("# Unattended\n"));
  model.on(agent.approved, [agent.writeStep(file)]);
  const others = world.processes(/^planlatch session/);
  const argv = [...agent.argv, "--approval-mode", "plan", ...args];
  const terminal = await Terminal.open(world, [...wrapper, ...argv], { env: agent.env });
  const pid = await terminal.pid();
  return {
    session: () => world.processes(/^planlatch session/).find((pid) => !others.includes(pid)),
    hook: () => world.processes(/ hook gemini/)[0],
    async implements() {
      await until(() => !isRunning(pid));
      assert.equal(agent.approved.test(model.told), existsSync(file));
      return existsSync(file);
    },
  };
}

conformance(Gemini, (trying) => {
  exactWords(trying);

  trying("a hook that is stopped does not hold Gemini once there is an answer", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    const [hook] = trial.world.processes(/ hook gemini/);
    process.kill(hook, "SIGSTOP");
    await until(() => /^State:\s+T/m.test(procFile(hook, "status")));
    await trial.respond(plan, { approved: false });
    await assertApplied(trial.ui, plan);
    await trial.sessionIs("idle");
  });

  trying("a refusal that another hook's stop overrules is not applied", async (trial) => {
    trial.world.write("project/overrule", "");
    await trial.say([trial.agent.questionStep()]);
    const question = await trial.pending("question");
    await trial.answer(question, { declined: true, feedback: "UNHEARD" });
    assert.equal((await itemWhen(trial.ui, question, (now) => "applied" in now)).applied, false);
    rmSync(trial.world.path("project/overrule"));
    await trial.sessionIs("idle");
  });

  trying("a question of yes or no offers both", async (trial) => {
    await trial.say([
      ["ask_user", { questions: [{ question: "Go?", header: "Q", type: "yesno" }] }],
    ]);
    await trial.answer(await trial.pending("question"), { answers: [{ selected: ["No"] }] });
    await trial.hears(/Answer: No/);
    await trial.sessionIs("idle");
  });

  trying("a link that a killed adapter leaves behind approves nothing", async (trial) => {
    const { world, agent, model } = trial;
    await trial.propose();
    await trial.respond(await trial.pending(), { approved: true });
    await trial.implements();
    assert.deepEqual(readdirSync(world.path(GATE)), [], "a link goes once it is used");

    await trial.propose();
    const plan = await trial.pending();
    // Gemini is held, so the link is still there when the adapter dies.
    const [hook] = world.processes(/ hook gemini/);
    const gemini = parentOf(hook);
    process.kill(gemini, "SIGSTOP");
    await trial.respond(plan, { approved: true });
    const link = await trial.until(() => readdirSync(world.path(GATE))[0]);
    for (const pid of world.processes(/^planlatch session/)) process.kill(pid, "SIGKILL");
    await world.noProcess(/^planlatch session/);
    process.kill(gemini, "SIGCONT");
    await trial.hears(/outside|denied|invalid/i);

    // The model names it again, with no hook to stop that.
    renameSync(agent.planlatch, `${agent.planlatch}.away`);
    await agent.terminal.see(agent.ready);
    model.told = "";
    await trial.say([["exit_plan_mode", { plan_filename: world.path(`${GATE}/${link}`) }]]);
    await trial.hears(/outside|denied|invalid/i);
    renameSync(`${agent.planlatch}.away`, agent.planlatch);
    await trial.assertNothingApproved();
  });

  trying("a question is handed back to its dialog", async (trial) => {
    await trial.say([trial.agent.questionStep()]);
    const question = await trial.pending("question");
    await trial.world.output(["planlatch", "hand-back", question.requestId]);
    await trial.agent.dismiss("question");
    await trial.sessionIs("idle");
  });

  for (const [way, args, wrapper = []] of [
    ["-p", ["-p", "HEADLESS"]],
    ["-dp", ["-dp", "HEADLESS"]],
    ["--p", ["--p", "HEADLESS"]],
    ["--prompt=", ["--prompt=HEADLESS"]],
    ["its output in a pipe", ["HEADLESS"], ["sh", "-c", '"$@" | cat', "sh"]],
    ["CI set", ["HEADLESS"], ["CI=true"]],
  ]) {
    trying(
      `with ${way}, which would approve by itself, a plan with no answer stops`,
      async (trial) => {
        const run = await startHeadless(trial, args, wrapper);
        const plan = await trial.pending();
        assert.match(plan.actionNotes.interactive, /YOLO/);
        assert.equal(plan.canHandBack, undefined);
        await trial.ui.call("plan.cancel", { requestId: plan.requestId });
        assert.equal(await run.implements(), false);
      },
    );
  }

  for (const approved of [true, false])
    trying(`headless, an answer of approved: ${approved} is applied`, async (trial) => {
      const run = await startHeadless(trial, ["-p", "HEADLESS"]);
      const plan = await trial.pending();
      await trial.respond(plan, { approved });
      assert.equal(await run.implements(), approved);
      await assertApplied(trial.ui, plan);
    });

  // --policy takes planlatch's rules away, which leaves the hook on its own.
  for (const [part, signal] of [
    ["session", "SIGKILL"],
    ["session", "SIGSTOP"],
    ["hook", "SIGKILL"],
  ])
    trying(
      `headless with other policies, ${signal} to its ${part} approves nothing`,
      async (trial) => {
        const policy = trial.world.write("empty.toml", "");
        const run = await startHeadless(trial, ["--policy", policy, "-p", "HEADLESS"]);
        await trial.pending();
        const pid = run[part]();
        process.kill(pid, signal);
        assert.equal(await run.implements(), false);
        if (signal === "SIGSTOP") process.kill(pid, "SIGCONT");
        await trial.until(async () => !(await trial.ui.pending()).length);
      },
    );

  trying("headless and uninstalled, the rules deny a plan and say why", async (trial) => {
    const { planlatch } = trial.agent;
    renameSync(planlatch, `${planlatch}.away`);
    const run = await startHeadless(trial, ["-p", "HEADLESS"]);
    assert.equal(await run.implements(), false);
    assert.match(trial.model.told, /No person has approved this plan/);
    renameSync(`${planlatch}.away`, planlatch);
  });
});
