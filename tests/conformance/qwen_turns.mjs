// What is particular to Qwen's turns.
import assert from "node:assert/strict";
import { isRunning } from "../support/processes.mjs";
import { Terminal } from "../support/terminal.mjs";
import { backgroundCommand } from "./background_command.mjs";
import { hangUp } from "./hang_up.mjs";

export function qwenTurns(trying) {
  trying("Ctrl+Y overtakes a failed turn", async (trial) => {
    const { agent, model } = trial;
    model.failure = agent.failure;
    await trial.type();
    await trial.turn("failed");
    [model.failure, model.held] = [undefined, []];
    await agent.terminal.pressUntil("C-y", () => model.held.length);
    await trial.sessionIs("working");
    await trial.until(async () => !(await trial.turns()).length);
    model.release();
    await trial.turn("finished");
  });

  trying("a prompt as a bare argument is a headless run, even in a terminal", async (trial) => {
    const { world, agent } = trial;
    trial.prompt = "Run by a SCRIPT";
    const env = { ...agent.env, PLANLATCH_TURNS: "1" };
    const pid = await (await Terminal.open(world, [...agent.argv, trial.prompt], { env })).pid();
    await trial.until(() => !isRunning(pid));
    const turn = (await trial.turns()).find(({ prompt }) => prompt === trial.prompt);
    assert.deepEqual([turn.ask.outcome, turn.ask.message], ["finished", "TURN-ENDED"]);
    assert.match(turn.ask.whyNoReply, /headless/);
    await trial.answer(turn, { dismissed: true });
  });

  backgroundCommand(trying);
  hangUp(trying);
}
