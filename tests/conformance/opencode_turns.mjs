// What is particular to OpenCode's turns.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { assertApplied } from "../agents/waits.mjs";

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

  trying("/compact and a ! command leave the last turn as it was", async (trial) => {
    const { agent, world } = trial;
    await trial.say();
    const { requestId } = await trial.turn("finished");
    await agent.prompt("/compact");
    await agent.terminal.see(/▣ +Compaction · one · /);
    await agent.terminal.type("!");
    await agent.terminal.see(agent.shellMode);
    await agent.prompt("touch running; until [ -e done ]; do sleep 0.1; done");
    await trial.until(() => existsSync(world.path("project/running")));
    const turn = await trial.turn("finished");
    assert.equal(turn.requestId, requestId);

    // The reply waits behind the command, and its turn counts.
    await trial.reply(turn);
    await assertApplied(trial.ui, turn);
    world.write("project/done", "");
    assert.equal((await trial.turn("finished")).ask.message, "TURN-ENDED");
  });

  trying("/review is the prompt of its turn", async (trial) => {
    await trial.agent.prompt("/review it");
    trial.prompt = "/review";
    await trial.turn("finished");
  });

  trying("--continue in a second terminal is a session of its own", async (trial) => {
    const { agent } = trial;
    await trial.say();
    const { sessionId } = await trial.turn("finished");
    const shown = trial.prompt;
    await trial.inSecondTerminal(
      [...agent.argv, "--continue"],
      async () => {
        await trial.say();
        await trial.turn("finished");
        const ids = (await trial.sessions()).map((each) => each.sessionId);
        assert.deepEqual(ids, [sessionId, sessionId]);
      },
      shown,
    );
    await trial.until(async () => (await trial.sessions()).length === 1);
    assert.equal((await trial.sessionIs("idle")).terminal.tmuxSocket, agent.terminal.socket);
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
