import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { OpenCode } from "./drivers/opencode.mjs";
import { conformance } from "./suite.mjs";

conformance(OpenCode, (trying) => {
  trying("feedback that reads Yes is still a rejection, for the plan agent", async (trial) => {
    await trial.propose();
    await trial.respond(await trial.pending(), { approved: false, feedback: "Yes" });
    await trial.hears(/The user said:\n\nYes/);
    assert.ok(trial.model.lastRequest.tools.some((tool) => tool.function.name === "plan_exit"));
    await trial.sessionIs("idle");
    await trial.assertNothingApproved();
  });

  trying("a subagent's prompt belongs to its parent's session", async (trial) => {
    const { agent, model, world } = trial;
    await agent.setPlanning(false);
    model.on(/^SUBTASK/, [agent.commandStep("mkdir sub")]);
    await trial.say([
      ["task", { description: "Do it", prompt: "SUBTASK", subagent_type: "general" }],
    ]);
    const prompt = await trial.pending("permission");
    const { sessions } = await trial.ui.call("session.list");
    assert.ok(prompt.subagentId && sessions.some((each) => each.sessionId === prompt.sessionId));
    await trial.answer(prompt, { allowed: true });
    await trial.until(() => existsSync(world.path("project/sub")));
    await trial.sessionIs("idle");
  });
});
