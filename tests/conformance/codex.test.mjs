import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { assertApplied, assertNotApplied, logging, ran } from "../agents/waits.mjs";
import { scenario } from "../support/world.mjs";
import { codexTurns } from "./codex/turns.mjs";
import { codexWaits } from "./codex/waits.mjs";
import { CODEX, Codex } from "./drivers/codex.mjs";
import { conformance, failingModel } from "./suite.mjs";
import { inOneRun } from "./trial.mjs";

/** With Codex alone on PATH, since doctor starts each agent that it finds to ask for its version. */
function doctor(world, env) {
  const folder = dirname(world.write("only-codex/codex", `#!/bin/sh\nexec ${CODEX} "$@"`, 0o755));
  return world.run(["planlatch", "doctor"], {
    env: { ...env, PATH: `${world.env.PATH}:${folder}` },
  });
}

function answers(trying) {
  trying("an approval goes back to the effort of the default mode", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    assert.equal(trial.model.lastRequest.reasoning.effort, "high");
    await trial.respond(plan, { approved: true });
    await trial.implements();
    assert.equal(trial.model.lastRequest.reasoning.effort, "low");
  });

  trying("after a rejection with no new plan, a stray Enter approves nothing", async (trial) => {
    await trial.propose();
    await trial.respond(await trial.pending(), { approved: false, feedback: "Just TALK." });
    await trial.hears(/Just TALK/);
    await trial.sessionIs("idle");
    await trial.agent.terminal.press("Enter");
    await trial.assertNothingApproved();
  });

  failingModel(trying);

  trying("notes that a hook blocks are not applied", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    trial.model.forget();
    await trial.respond(plan, { approved: true, feedback: "FORBIDDEN notes" });
    await assertNotApplied(trial.ui, plan, /blocked the message/);
    assert.equal((await trial.sessionIs("idle")).prompt, trial.prompt);
    assert.doesNotMatch(trial.model.told, /FORBIDDEN/);
  });

  async function askToRun(trial, command) {
    trial.model.forget();
    await trial.agent.setPlanning(false);
    await trial.say([trial.agent.commandStep(command)]);
    return trial.pending("permission");
  }

  trying("a denial whose feedback a hook blocks is not applied", async (trial) => {
    const prompt = await askToRun(trial, logging("blocked"));
    assert.match(prompt.summary, /^shell: \/bin/);
    assert.match(prompt.notice, /"May I\?"/);
    await trial.answer(prompt, { allowed: false, feedback: "FORBIDDEN words" });
    await assertNotApplied(trial.ui, prompt, /blocked the message/);
    await trial.sessionIs("idle");
    assert.ok(!ran(trial.world).includes("blocked"));
  });

  trying("a denial that the dialog's answer beat is not applied, nor passed on", async (trial) => {
    const prompt = await askToRun(trial, logging("dialog"));
    const [session] = trial.world.processes(/^planlatch session/);
    process.kill(session, "SIGSTOP");
    try {
      await trial.answer(prompt, { allowed: false, feedback: "Too LATE." });
      await trial.agent.allow();
    } finally {
      process.kill(session, "SIGCONT");
    }
    await assertNotApplied(trial.ui, prompt, /./);
    await trial.sessionIs("idle");
    await trial.say();
    assert.ok(ran(trial.world).includes("dialog"));
    assert.doesNotMatch(trial.model.told, /Too LATE/);
  });

  trying("an allowed command that Esc then stops is applied", async (trial) => {
    const prompt = await askToRun(trial, "touch started; sleep 600");
    await trial.clearDialog(() => trial.answer(prompt, { allowed: true }));
    await trial.until(() => existsSync(trial.world.path("project/started")));
    await trial.agent.interrupt();
    await assertApplied(trial.ui, prompt);
    await trial.sessionIs("idle");
  });

  trying("a change of a protected file shows as a diff", async (trial) => {
    const file = trial.world.path("project/.codex/outside.txt");
    await trial.agent.setPlanning(false);
    const patch = `*** Begin Patch\n*** Add File: ${file}\n+NEW line\n*** End Patch\n`;
    await trial.say([["apply_patch", patch]]);
    const prompt = await trial.pending("permission");
    assert.match(prompt.ask.detail, /outside\.txt[^]*^\+NEW line$/m);
    await trial.answer(prompt, { allowed: true });
    await assertApplied(trial.ui, prompt);
    await trial.sessionIs("idle");
    assert.ok(existsSync(file));
  });

  trying("a change that also moves a file shows both paths", async (trial) => {
    const from = trial.world.write("project/.codex/from.txt", "OLD line\n");
    const to = trial.world.path("project/.codex/to.txt");
    await trial.agent.setPlanning(false);
    const change = `*** Update File: ${from}\n*** Move to: ${to}\n@@\n-OLD line\n+NEW line\n`;
    await trial.say([["apply_patch", `*** Begin Patch\n${change}*** End Patch\n`]]);
    const prompt = await trial.pending("permission");
    assert.ok(prompt.ask.detail.startsWith(`--- ${from}\n+++ ${to}\n`), prompt.ask.detail);
    assert.match(prompt.ask.detail, /^-OLD line\n\+NEW line$/m);
    await trial.answer(prompt, { allowed: true });
    await assertApplied(trial.ui, prompt);
    await trial.sessionIs("idle");
    assert.deepEqual([from, to].map(existsSync), [false, true]);
  });

  trying("a second terminal's plan has that terminal's pane, and goes with it", async (trial) => {
    const elsewhere = ["-C", dirname(trial.world.write("project/other/README", "")), CODEX];
    await trial.inSecondTerminal(elsewhere, async (second) => {
      await trial.propose();
      const plan = await trial.pending();
      assert.equal(plan.terminal.tmuxSocket, second.socket);
      await second.close();
      await trial.assertWithdrawn(plan);
    });
  });

  trying("a terminal that runs its thread by itself still shows its waits", async (trial) => {
    await trial.inSecondTerminal([CODEX, "--no-daemon"], async () => {
      await trial.propose();
      assert.match((await trial.sessionIs("waiting")).message, /implement its plan/);
      await trial.agent.dismiss("plan");
      await trial.say([trial.agent.questionStep()]);
      await trial.until(() => trial.agent.shows("question"));
      assert.match((await trial.sessionIs("waiting")).message, /asks a question/);
    });
  });

  trying("doctor says ok once its hooks are trusted", async ({ world, agent }) => {
    world.env.PATH = `${dirname(agent.planlatch)}:${world.env.PATH}`;
    const { out } = await doctor(world, agent.env);
    assert.match(out, /^ok +codex: connected/m);
    assert.doesNotMatch(out, /^note/m);
  });
}

conformance(Codex, answers, () =>
  inOneRun("what only Codex does", Codex, (trying) => {
    for (const part of [codexWaits, codexTurns]) part(trying);
  }),
);

scenario(
  "doctor says to trust the hooks, and that Codex is broken with them off",
  async (world) => {
    await world.output(["planlatch", "setup", "--no-service", "codex"]);
    assert.match((await doctor(world)).out, /^next +codex: start Codex, and trust the hooks/m);
    world.write("home/.codex/config.toml", "[features]\nhooks = false\n");
    assert.match((await doctor(world)).out, /^broken +codex: .*turned off/m);
  },
);
