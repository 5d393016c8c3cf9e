import assert from "node:assert/strict";
import { logging, ran } from "../agents/waits.mjs";
import { Claude } from "./drivers/claude.mjs";
import { ClaudeUnderHost } from "./drivers/host.mjs";
import { faultsWhilePlanWaits, strike } from "./faults.mjs";
import { conformance } from "./suite.mjs";
import { inOneRun } from "./trial.mjs";

const TASK = { description: "Help", prompt: "SUBTASK", subagent_type: "general-purpose" };

function stalledSubagentHook(trying) {
  const ways = {
    "a hand-back": ({ world }, { requestId }) =>
      world.output(["planlatch", "hand-back", requestId]),
    "a key": ({ agent }) =>
      agent.terminal.pressUntil("Right", (screen) => agent.dialogs.permission.test(screen)),
  };
  for (const [way, openDialog] of Object.entries(ways))
    trying(`${way} opens the dialog of a subagent whose hook is stopped`, async (trial) => {
      const { agent, model } = trial;
      model.forget();
      await agent.setPlanning(false);
      model.on(/^SUBTASK/m, [agent.commandStep(logging("subagent"))]);
      await trial.say([["Agent", { ...TASK, run_in_background: false }]]);
      const prompt = await trial.pending("permission");
      await strike(trial, { part: "hook", signal: "SIGSTOP" });
      await openDialog(trial, prompt);
      await agent.dismiss("permission");
      await trial.assertWithdrawn(prompt);
      await trial.sessionIs("idle");
      assert.ok(!ran(trial.world).includes("subagent"));
    });
}

conformance(Claude, stalledSubagentHook, () =>
  inOneRun("under a host", ClaudeUnderHost, (trying) =>
    faultsWhilePlanWaits(trying, ClaudeUnderHost),
  ),
);
