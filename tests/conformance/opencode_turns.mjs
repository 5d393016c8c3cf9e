// What is particular to OpenCode's turns.
import assert from "node:assert/strict";

export function opencodeTurns(trying) {
  trying("after /new, only the new session and its turn are listed", async (trial) => {
    await trial.say();
    const old = await trial.turn("finished");
    await trial.agent.prompt("/new");
    await trial.agent.terminal.see(trial.agent.ready);
    await trial.say();
    const { sessionId } = await trial.turn("finished");
    assert.notEqual(sessionId, old.sessionId);
    assert.deepEqual(
      (await trial.sessions()).map((each) => each.sessionId),
      [sessionId],
    );
  });

  trying("a headless run leaves a turn only on request, and that takes no reply", async (trial) => {
    const { world, agent } = trial;
    const run = (prompt, env) =>
      world.output([...agent.argv, "--log-level", "ERROR", "run", prompt], {
        env: { ...agent.env, ...env },
        input: "",
      });
    const ofScripts = async () =>
      (await trial.turns()).filter(({ prompt }) => /SCRIPT/.test(prompt));
    const listed = (await trial.sessions()).length;
    await run("SCRIPT-unseen");
    await run("SCRIPT-seen", { PLANLATCH_TURNS: "1" });
    await trial.until(async () => (await trial.sessions()).length === listed);
    const [turn, ...others] = await ofScripts();
    assert.deepEqual([turn.prompt, turn.ask.outcome, others], ["SCRIPT-seen", "finished", []]);
    assert.match(turn.ask.whyNoReply, /headless/);
    await trial.answer(turn, { dismissed: true });
  });
}
