import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { isRunning } from "../support/processes.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { procFile } from "../support/processes.mjs";
import { Gemini } from "./drivers/gemini.mjs";
import { conformance } from "./suite.mjs";

const GATE = "home/.gemini/planlatch-approved";

conformance(Gemini, (trying) => {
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
    const gemini = Number(procFile(hook, "status").match(/^PPid:\s+(\d+)/m)[1]);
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
    ["--prompt=", ["--prompt=HEADLESS"]],
    ["its output in a pipe", ["HEADLESS"], ["sh", "-c", '"$@" | cat', "sh"]],
    ["CI set", ["HEADLESS"], ["CI=true"]],
  ]) {
    trying(
      `with ${way}, which would approve by itself, a plan with no answer stops`,
      async (trial) => {
        const { world, agent, model } = trial;
        model.forget();
        model.on(/HEADLESS/, agent.planSteps("# Unattended\n"));
        model.on(agent.approved, [agent.writeStep(world.path("project/yolo.txt"))]);
        const argv = [...agent.argv, "--approval-mode", "plan", ...args];
        const terminal = await Terminal.open(world, [...wrapper, ...argv], { env: agent.env });
        const pid = await terminal.pid();
        const plan = await trial.pending();
        assert.match(plan.actionNotes.interactive, /YOLO/);
        assert.equal(plan.canHandBack, undefined);
        await trial.ui.call("plan.cancel", { requestId: plan.requestId });
        await until(() => !isRunning(pid));
        assert.doesNotMatch(model.told, agent.approved);
        assert.equal(existsSync(world.path("project/yolo.txt")), false);
      },
    );
  }
});
