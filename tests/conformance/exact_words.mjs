// Cases for the agents that get an answer as words: from a hook, or as a prompt.
import assert from "node:assert/strict";
import { assertApplied } from "../agents/waits.mjs";

export function exactWords(trying) {
  trying(
    "labels with commas, quotes and line breaks reach the model as one each",
    async (trial) => {
      const labels = ["Lint, then build", 'say "hi"', "one\ntwo"];
      const [tool, { questions }] = trial.agent.questionStep();
      const options = labels.map((label) => ({ label, description: "A step" }));
      trial.model.forget();
      await trial.say([[tool, { questions: [{ ...questions[0], multiSelect: true, options }] }]]);
      const question = await trial.pending("question");
      await trial.answer(question, { answers: [{ selected: labels }] });
      await assertApplied(trial.ui, question);
      await trial.hears(/Answer: \\*"Lint, then build\\*", \\*"say \\+"hi\\+"\\*", \\*"one\\+ntwo/);
      await trial.sessionIs("idle");
    },
  );

  trying("notes with < and > are not turned into entities", async (trial) => {
    await trial.propose();
    await trial.respond(await trial.pending(), { approved: true, feedback: "Use Vec<u8>." });
    await trial.implements();
    assert.match(trial.model.told, /JSON string.*Use Vec\\+u003cu8\\+u003e\./s);
  });

  trying("a blocked prompt does not become the session's", async (trial) => {
    await trial.say();
    await trial.sessionIs("idle");
    const seen = trial.ui.notifications.length;
    await trial.agent.prompt("a FORBIDDEN secret");
    await trial.agent.terminal.see(/blocked[^"]*Not TODAY/i);
    assert.equal((await trial.sessionIs("idle")).prompt, trial.prompt);
    const news = trial.ui.notifications
      .slice(seen)
      .filter(({ method }) => method !== "prompt.outcome");
    assert.doesNotMatch(JSON.stringify(news), /FORBIDDEN/);
  });
}
