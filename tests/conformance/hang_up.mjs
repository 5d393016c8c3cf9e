// For an agent that tells its hooks when its terminal closes.
import assert from "node:assert/strict";

export function hangUp(trying) {
  trying("a hang-up in mid-turn leaves no turn", async (trial) => {
    const { agent, model, world } = trial;
    await trial.holdModel();
    // Only the signal: with its terminal gone too, the agent may exit before its last hook.
    process.kill(Number((await trial.sessionIs("working")).instance), "SIGHUP");
    await world.noProcess(/^planlatch session/);
    assert.deepEqual(await trial.turns(), []);
    model.held = undefined;
    await agent.stop();
    await agent.start();
  });
}
