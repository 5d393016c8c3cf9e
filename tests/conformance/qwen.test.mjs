import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { Qwen } from "./drivers/qwen.mjs";
import { conformance } from "./suite.mjs";

conformance(Qwen, (trying) => {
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
    await trial.answer(await trial.pending("permission"), { allowed: true });
    await trial.until(async () => !(await trial.agent.shows("permission")));
    await trial.sessionIs("working");
    await trial.agent.interrupt();
    await trial.sessionIs("idle");
  });

  trying("its files are private, the conversation has no name, and both go", async (trial) => {
    const folder = trial.world.path("home/.qwen/planlatch");
    assert.equal(statSync(folder).mode & 0o777, 0o700);
    const [commands, ...others] = readdirSync(folder).sort();
    assert.deepEqual([commands.replace(/^\d+/, ""), others], [".in", ["README"]]);
    assert.equal(statSync(`${folder}/${commands}`).mode & 0o777, 0o600);
    await trial.agent.stop();
    await trial.until(() => readdirSync(folder).length === 1);

    const leftBehind = trial.world.write(`home/.qwen/planlatch/${commands}`, "old");
    await trial.agent.start();
    await trial.until(() => !statSync(leftBehind, { throwIfNoEntry: false }));
  });
});
