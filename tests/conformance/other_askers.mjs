// The waits that a subagent or an MCP server causes. The manual's table says how each appears.
import assert from "node:assert/strict";
import { assertApplied, logging, ran } from "../agents/waits.mjs";
import { columnOf } from "./manual.mjs";

function subagent(trying, can, Driver) {
  const row = "a subagent's permission prompts";
  trying("a subagent's prompt is answered or shown, in its parent's session", async (trial) => {
    const { agent, model, world } = trial;
    model.forget();
    await agent.setPlanning(false);
    const steps = [agent.commandStep(logging("subagent")), ...(agent.subagentEnding ?? [])];
    model.on(/(^|>)SUBTASK/m, steps);
    await trial.say([Driver.subagentStep]);
    if (agent.asksForSubagent)
      await trial.answer(await trial.pending("permission"), { allowed: true });
    if (can(row)) {
      const prompt = await trial.pending("permission");
      const sessionIds = (await trial.sessions()).map(({ sessionId }) => sessionId);
      assert.deepEqual(sessionIds, [prompt.sessionId]);
      assert.equal(prompt.ask.detail.split("\n").at(-1), logging("subagent"));
      if (agent.describesCommands) {
        assert.match(prompt.notice, /own description, unchecked: "Run it"/);
        assert.ok(prompt.subagentId);
      }
      await trial.answer(prompt, { allowed: true });
      await assertApplied(trial.ui, prompt);
    } else {
      assert.equal(columnOf(Driver.title)(row), "only shown");
      await trial.sessionIs("waiting");
      await agent.allow();
    }
    await trial.until(() => ran(world).includes("subagent"));
    await trial.sessionIs("idle");
  });
}

function form(trying, can, Driver) {
  trying("an MCP server's form is filled in", async (trial) => {
    const { agent, model } = trial;
    assert.ok(can("an MCP server's form"));
    model.forget();
    await agent.setPlanning(false);
    await trial.say([Driver.formStep]);
    await trial.answer(await trial.pending("permission"), { allowed: true });
    const isForm = ({ kind }) => kind === "question";
    await trial.until(async () => (await trial.ui.call("item.list")).items.some(isForm));
    const asked = await trial.pending("question");
    await trial.answer(asked, { answers: [{ selected: ["live"] }] });
    await trial.hears(/MCP-CHOSE live/);
    await assertApplied(trial.ui, asked);
    await trial.sessionIs("idle");
  });
}

export function otherAskers(trying, can, Driver) {
  if (Driver.subagentStep) subagent(trying, can, Driver);
  if (Driver.formStep) form(trying, can, Driver);
}
