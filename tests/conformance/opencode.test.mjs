import assert from "node:assert/strict";
import { assertApplied, assertNotApplied, logging, pendingItems, ran } from "../agents/waits.mjs";
import { OpenCode } from "./drivers/opencode.mjs";
import { conformance, failingModel } from "./suite.mjs";

conformance(OpenCode, (trying) => {
  trying("feedback that reads Yes is still a rejection, for the plan agent", async (trial) => {
    await trial.propose();
    await trial.respond(await trial.pending(), { approved: false, feedback: "Yes" });
    await trial.hears(/The user said:\n\nYes/);
    assert.ok(trial.model.lastRequest.tools.some((tool) => tool.function.name === "plan_exit"));
    await trial.sessionIs("idle");
    await trial.assertNothingApproved();
  });

  failingModel(trying);

  for (const inSubagent of [false, true])
    trying(
      `feedback on one of ${inSubagent ? "a subagent's " : ""}two prompts is heard`,
      async (trial) => {
        const { agent, model } = trial;
        const both = ["one", "two"].map((word) => agent.commandStep(logging(word)));
        model.forget();
        await agent.setPlanning(false);
        if (inSubagent) model.on(/^SUBTASK/, [both]);
        await trial.say([inSubagent ? OpenCode.subagentStep : both]);
        const [first] = await pendingItems(trial.ui, 2);
        await trial.answer(first, { allowed: false, feedback: "Use NINJA." });
        await assertApplied(trial.ui, first);
        assert.match(model.told, /Use NINJA\./);
        assert.equal((await trial.sessionIs("idle")).prompt, trial.prompt);
        assert.ok(!ran(trial.world).some((word) => /one|two/.test(word)));
      },
    );

  trying("feedback that Esc keeps from the model starts no turn", async (trial) => {
    const { agent, model, ui } = trial;
    model.forget();
    await trial.say([["sleep 600", logging("no")].map(agent.commandStep)]);
    const [slow, other] = (await pendingItems(ui, 2)).sort(({ ask }) =>
      ask.detail.includes("sleep") ? -1 : 1,
    );
    await trial.clearDialog(async () => {
      await trial.answer(slow, { allowed: true });
      await assertApplied(ui, slow);
      await trial.answer(other, { allowed: false, feedback: "Use SCONS." });
    });
    await agent.interrupt();
    await assertNotApplied(ui, other, /not seen to get your words/);
    await trial.sessionIs("idle");
    assert.doesNotMatch(model.told, /SCONS/);
  });

  trying("a prompt that another plugin blocks is not the session's", async (trial) => {
    await trial.agent.setPlanning(false);
    await trial.say([trial.agent.commandStep("until [ -e go ]; do sleep 0.1; done")]);
    const prompt = await trial.pending("permission");
    await trial.clearDialog(() => trial.answer(prompt, { allowed: true }));
    await trial.agent.terminal.see("esc interrupt");
    await trial.agent.prompt("a FORBIDDEN thing");
    await trial.agent.terminal.see("Failed to send");
    trial.world.write("project/go", "");
    assert.equal((await trial.sessionIs("idle")).prompt, trial.prompt);
  });

  trying("a write's record has its exact text, and not the file's old one", async (trial) => {
    const filePath = trial.world.write("project/asks.env", "PASSWORD=old\n");
    await trial.agent.setPlanning(false);
    await trial.say([["write", { filePath, content: "  NEW=1\n" }]]);
    const prompt = await trial.pending("permission");
    assert.equal(
      prompt.ask.detail,
      `--- ${filePath}\n+++ ${filePath}\n@@ the whole file @@\n+  NEW=1\n`,
    );
    assert.match(prompt.preview, /^-PASSWORD=old\n\+ {2}NEW=1$/m);
    await trial.answer(prompt, { allowed: false });
    await assertApplied(trial.ui, prompt);
    await trial.sessionIs("idle");
  });
});
