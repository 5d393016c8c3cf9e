import assert from "node:assert/strict";
import { assertApplied, logging, mcpServer, ran } from "../agents/waits.mjs";
import { ClaudeInEditor } from "./drivers/editor.mjs";
import { conformance } from "./suite.mjs";
import { inOneRun } from "./trial.mjs";

const TASK = { description: "Help", prompt: "SUBTASK", subagent_type: "general-purpose" };

function subagent(trying) {
  trying("the prompt of a subagent that has its own session is answered", async (trial) => {
    const { agent, model, world } = trial;
    model.forget();
    await agent.setPlanning(false);
    model.on(/^SUBTASK/m, [agent.commandStep(logging("subagent"))]);
    await trial.say([["Agent", { ...TASK, run_in_background: false }]]);
    const prompt = await trial.pending("permission");
    assert.equal(prompt.sessionId, agent.sessionId);
    assert.equal(prompt.ask.detail.split("\n").at(-1), logging("subagent"));
    assert.match(prompt.notice, /own description, unchecked: "Run it"/);
    assert.ok(prompt.subagentId);
    await trial.answer(prompt, { allowed: true });
    await assertApplied(trial.ui, prompt);
    await trial.sessionIs("idle");
    assert.ok(ran(world).includes("subagent"));
  });
}

/** Its requests leave out what updates have said, and it is told of subagents in another way. */
class ClaudeInJetBrains extends ClaudeInEditor {
  capabilities = {
    elicitation: { form: {} },
    _meta: { jetbrains: { air: { version: 1, capabilities: ["nativeSubagentSessions"] } } },
  };
  mcpServers = [{ name: "ops", env: [], ...mcpServer(this.world) }];
}

function inJetBrains(trying) {
  subagent(trying);

  trying("an MCP server's form is filled in", async (trial) => {
    await trial.agent.setPlanning(false);
    await trial.say([["mcp__ops__choose", {}]]);
    await trial.agent.allow();
    await trial.until(() => trial.agent.shows("question"));
    const form = await trial.pending("question");
    await trial.answer(form, { answers: [{ selected: ["live"] }] });
    await trial.hears(/MCP-CHOSE live/);
    await assertApplied(trial.ui, form);
  });

  trying("a plan is approved", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await trial.respond(plan, { approved: true });
    await trial.implements();
    await assertApplied(trial.ui, plan);
  });
}

conformance(ClaudeInEditor, subagent, () => inOneRun("JetBrains", ClaudeInJetBrains, inJetBrains));
