// What an agent behind `planlatch acp` or `planlatch run` must do beyond turns.mjs. Its driver
// fails on the end of a turn that it has not asked for.
import assert from "node:assert/strict";
import { assertApplied, assertNotApplied } from "../agents/waits.mjs";

export function proxyTurns(trying) {
  async function finish(trial) {
    trial.model.forget();
    await trial.agent.setPlanning(false);
    await trial.say();
    return trial.turn("finished");
  }

  trying("a prompt that comes during a reply's turn gets a turn of its own", async (trial) => {
    const { agent, model } = trial;
    const turn = await finish(trial);
    await trial.holdModel(() => trial.reply(turn));
    await trial.type();
    await agent.sync();
    model.release();
    await agent.turn;
    assert.match(model.told, new RegExp(`Reply number[^]*${trial.prompt}`));
    await trial.turn("finished");
    await assertApplied(trial.ui, turn);
  });

  trying("a reply that a hook blocks says so, and comes back as a draft", async (trial) => {
    const turn = await finish(trial);
    const { prompt } = trial;
    await trial.reply(turn, "a FORBIDDEN reply");
    await assertNotApplied(trial.ui, turn, /hook.* blocked it/);
    trial.prompt = prompt;
    const { requestId, ask } = await trial.turn("failed");
    assert.match(ask.error, /^Your reply did not arrive/);
    const { draft } = await trial.ui.call("draft.get", { requestId });
    assert.equal(draft.feedback, "a FORBIDDEN reply");
    assert.doesNotMatch(trial.model.told, /FORBIDDEN/);
  });
}
