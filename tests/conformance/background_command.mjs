// For the agents whose driver has a `backgroundStep`.
import assert from "node:assert/strict";

export function backgroundCommand(trying) {
  trying("a turn names a command left running, whose end tells nobody again", async (trial) => {
    const { agent, model, world } = trial;
    const command = "until [ -e ended ]; do sleep 0.1; done";
    model.forget();
    await agent.setPlanning(false);
    await trial.say([agent.backgroundStep(command)]);
    await agent.allow();
    const first = await trial.turn("finished");
    assert.deepEqual([first.notice, first.ask.quiet], [`Still running: ${command}`, undefined]);
    assert.equal((await trial.sessionIs("idle")).activity, first.notice);

    world.write("project/ended", "");
    if (agent.hasTurnAfterBackground) {
      await trial.until(async () => (await trial.turns()).some(({ ask }) => ask.quiet));
      assert.equal((await trial.turn("finished")).notice, undefined);
    } else {
      await trial.until(async () => !(await trial.sessionIs("idle")).activity);
    }
    assert.equal((await trial.sessionIs("idle")).activity, undefined);
  });
}
