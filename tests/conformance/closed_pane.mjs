// For an agent that tells its hooks when its terminal closes.
import assert from "node:assert/strict";

export function closedPane(trying) {
  trying("a pane that is closed in mid-turn leaves no turn", async (trial) => {
    const { agent, model, world } = trial;
    model.held = [];
    await trial.type();
    await trial.until(() => model.held.length);
    await trial.sessionIs("working");
    await agent.stop();
    await world.noProcess(/^planlatch session/);
    assert.deepEqual(await trial.turns(), []);
    model.held = undefined;
    await agent.start();
  });
}
