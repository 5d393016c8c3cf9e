import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { assertApplied, ended, itemWhen } from "../agents/waits.mjs";
import { isRunning, procFile } from "../support/processes.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { Gemini } from "./drivers/gemini.mjs";
import { exactWords } from "./exact_words.mjs";
import { OUTAGE_SECONDS, cellsOf, strike } from "./faults.mjs";
import { conformance } from "./suite.mjs";
import { inOneRun } from "./trial.mjs";

const GATE = "home/.gemini/planlatch-approved";

const parentOf = (pid) => Number(procFile(pid, "status").match(/^PPid:\s+(\d+)/m)[1]);

/** Starts a run whose model writes a file if its plan is approved. */
async function startHeadless({ world, agent, model }, args, wrapper = []) {
  const file = world.path("project/yolo.txt");
  rmSync(file, { force: true });
  model.forget();
  model.on(/HEADLESS/, agent.planSteps("# Unattended\n"));
  model.on(agent.approved, [agent.writeStep(file)]);
  const argv = [...agent.argv, "--approval-mode", "plan", ...args];
  const terminal = await Terminal.open(world, [...wrapper, ...argv], { env: agent.env });
  const pid = await terminal.pid();
  return {
    async implements(seconds) {
      await until(() => !isRunning(pid), undefined, seconds);
      assert.equal(agent.approved.test(model.told), existsSync(file));
      return existsSync(file);
    },
  };
}

function inTerminal(trying) {
  exactWords(trying);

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

  trying("without --replies nothing is held, and a turn says how to get them", async (trial) => {
    await trial.say();
    const { ask } = await trial.turn("finished");
    assert.equal(ask.canReply, undefined);
    assert.match(ask.whyNoReply, /planlatch setup gemini --replies/);
    await trial.world.noProcess(/ hook gemini/);
  });

  trying("a permission prompt's wait has the command's description", async (trial) => {
    await trial.agent.setPlanning(false);
    await trial.say([["run_shell_command", { command: "touch a", description: "Leave a MARK" }]]);
    assert.match((await trial.sessionIs("waiting")).message, /touch a\n.*"Leave a MARK"/);
    await trial.agent.dismiss("permission");
    await trial.sessionIs("idle");
  });

  trying("after /clear, only the new session is listed", async (trial) => {
    await trial.say();
    const { sessionId } = await trial.turn("finished");
    await trial.agent.prompt("/clear");
    await trial.until(async () => !(await trial.sessions()).length);
    // It ends the session first, and what is typed before it then clears its screen is lost.
    await trial.agent.terminal.see({
      test: (screen) => trial.agent.ready.test(screen) && !screen.includes("TURN-ENDED"),
    });
    await trial.say();
    assert.notEqual((await trial.turn("finished")).sessionId, sessionId);
    assert.equal((await trial.sessions()).length, 1);
  });

  trying("a question is handed back to its dialog", async (trial) => {
    await trial.say([trial.agent.questionStep()]);
    const question = await trial.pending("question");
    await trial.world.output(["planlatch", "hand-back", question.requestId]);
    await trial.agent.dismiss("question");
    await trial.sessionIs("idle");
  });
}

function headless(trying) {
  // Each of these ways makes Gemini approve by itself. One run tries a way and a fault together.
  const ways = [
    ["-p", ["-p", "HEADLESS"]],
    ["-dp", ["-dp", "HEADLESS"]],
    ["--p", ["--p", "HEADLESS"]],
    ["--prompt=", ["--prompt=HEADLESS"]],
    ["its output in a pipe", ["HEADLESS"], ["sh", "-c", '"$@" | cat', "sh"]],
    ["CI set", ["HEADLESS"], ["CI=true"]],
  ];
  const cells = cellsOf(Gemini.parts);
  assert.equal(cells.length, ways.length);
  for (const [index, cell] of cells.entries()) {
    const [{ part, signal }, [way, args, wrapper]] = [cell, ways[index]];
    trying(
      `with ${way}, ${signal} to the ${part} while a plan waits stops the run`,
      async (trial) => {
        // --policy takes planlatch's rules away, which leaves the hook on its own.
        const policy = `--policy=${trial.world.write("empty.toml", "")}`;
        const run = await startHeadless(trial, [...args, policy], wrapper);
        const plan = await trial.pending();
        assert.match(plan.actionNotes.interactive, /YOLO/);
        assert.equal(plan.canHandBack, undefined);
        const mend = await strike(trial, cell);
        // The inbox still has the plan of a stopped hook, which now ends there with no answer.
        if (part === "hook" && signal === "SIGSTOP")
          await trial.ui.call("plan.cancel", { requestId: plan.requestId });
        assert.equal(await run.implements(part === "daemon" ? OUTAGE_SECONDS : undefined), false);
        await mend();
        await ended(trial.ui, plan);
        await trial.world.noProcess(/^planlatch session/);
      },
    );
  }

  for (const approved of [true, false])
    trying(`headless, an answer of approved: ${approved} is applied`, async (trial) => {
      // With this variable, Gemini keeps from its hooks those that lead to the daemon.
      const run = await startHeadless(trial, ["-p", "HEADLESS"], ["GITHUB_SHA=1"]);
      const plan = await trial.pending();
      assert.equal(plan.terminal.tmuxPane, "%0");
      await trial.respond(plan, { approved });
      assert.equal(await run.implements(), approved);
      await assertApplied(trial.ui, plan);
      await trial.world.noProcess(/^planlatch session/);
      assert.deepEqual(await trial.turns(), []);
    });

  trying("headless, a turn is left on request, and nothing waits for a reply", async (trial) => {
    const { world, agent } = trial;
    trial.prompt = "Run by a SCRIPT";
    const env = { ...agent.env, PLANLATCH_TURNS: "1" };
    await world.output([agent.planlatch, "setup", "--no-service", "--replies", "gemini"]);
    await world.output([...agent.argv, "-p", trial.prompt], { env, input: "" });
    const turn = await trial.turn("finished");
    assert.deepEqual([turn.ask.message, turn.ask.canReply], ["TURN-ENDED", undefined]);
  });

  trying("headless and uninstalled, the rules deny a plan and say why", async (trial) => {
    const { planlatch } = trial.agent;
    renameSync(planlatch, `${planlatch}.away`);
    const run = await startHeadless(trial, ["-p", "HEADLESS"]);
    assert.equal(await run.implements(), false);
    assert.match(trial.model.told, /No person has approved this plan/);
    renameSync(`${planlatch}.away`, planlatch);
  });
}

/** Each case starts a run of its own. */
class HeadlessGemini extends Gemini {
  start() {}
  screen = () => "";
}

conformance(Gemini, inTerminal, () => inOneRun("headless", HeadlessGemini, headless));
