import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, statSync } from "node:fs";
import { itemWhen, logging } from "../agents/waits.mjs";
import { until } from "../support/until.mjs";
import { Qwen } from "./drivers/qwen.mjs";
import { exactWords } from "./exact_words.mjs";
import { conformance, failingModel } from "./suite.mjs";

conformance(Qwen, (trying) => {
  exactWords(trying);
  failingModel(trying);

  trying("feedback that a hook keeps from the model is not applied", async (trial) => {
    await trial.agent.setPlanning(false);
    await trial.say([trial.agent.commandStep(logging("no"))]);
    const prompt = await trial.pending("permission");
    await trial.answer(prompt, { allowed: false, feedback: "That is FORBIDDEN." });
    const { applied, appliedReason } = await itemWhen(trial.ui, prompt, (now) => "applied" in now);
    assert.equal(applied, false);
    assert.match(appliedReason, /did not reach/);
    await trial.sessionIs("idle");
  });

  trying("headless, it approves no plan by itself", async ({ world, agent, model, ui }) => {
    const file = world.path("project/headless.txt");
    model.forget();
    model.on(/HEADLESS/, [...agent.planSteps("# Unattended\n"), agent.writeStep(file)]);
    await world.run([...agent.argv, "--approval-mode", "plan", "-p", "HEADLESS"], {
      env: agent.env,
      input: "",
    });
    assert.match(model.told, /HEADLESS/);
    assert.doesNotMatch(model.told, agent.approved);
    assert.equal(existsSync(file), false);
    const { items } = await ui.call("item.list", { kind: "turn" });
    assert.ok(!items.some(({ prompt }) => prompt === "HEADLESS"), "it leaves no turn");
  });

  trying("after /clear, a plan comes from the new session", async (trial) => {
    const { sessionId } = await trial.sessionIs("idle");
    await trial.agent.prompt("/clear");
    await trial.until(async () => !(await trial.ui.call("session.list")).sessions.length);
    await trial.propose();
    const plan = await trial.pending();
    assert.notEqual(plan.sessionId, sessionId);
    await trial.respond(plan, { approved: false });
    await trial.sessionIs("idle");
  });

  trying("Esc while it works ends the turn", async (trial) => {
    await trial.agent.setPlanning(false);
    await trial.say([trial.agent.commandStep("perl -e 'sleep 60'")]);
    const prompt = await trial.pending("permission");
    await trial.clearDialog(() => trial.answer(prompt, { allowed: true }));
    await trial.sessionIs("working");
    await trial.agent.interrupt();
    await trial.sessionIs("idle");
  });

  trying(
    "its files are private, the conversation has no name, and both go, also after an uninstall",
    async (trial) => {
      await trial.say();
      const folder = trial.world.path("home/.qwen/planlatch");
      assert.equal(statSync(folder).mode & 0o777, 0o700);
      const [commands, ...others] = readdirSync(folder).sort();
      assert.deepEqual([commands.replace(/^\d+/, ""), others], [".in", ["README"]]);
      assert.equal(statSync(`${folder}/${commands}`).mode & 0o777, 0o600);
      await trial.agent.stop();
      await until(
        () => readdirSync(folder).length === 1,
        () => readdirSync(folder).join(" "),
      );

      const { planlatch } = trial.agent;
      renameSync(planlatch, `${planlatch}.away`);
      await trial.agent.start();
      await trial.say();
      await trial.agent.stop();
      assert.deepEqual(readdirSync(folder), ["README"]);
      renameSync(`${planlatch}.away`, planlatch);

      const leftBehind = trial.world.write(`home/.qwen/planlatch/${commands}`, "old");
      await trial.agent.start();
      await trial.until(() => !statSync(leftBehind, { throwIfNoEntry: false }));
    },
  );
});
