import assert from "node:assert/strict";
import { GeminiInEditor } from "./drivers/editor.mjs";
import { conformance } from "./suite.mjs";

function absolutePlanPath(trying) {
  trying("a plan that is named by its absolute path is found", async (trial) => {
    const { agent, model } = trial;
    model.forget();
    await agent.setPlanning(true);
    const [write] = agent.planSteps("# ABSOLUTE\n");
    const pathIn = (request) => JSON.stringify(request).match(/\/[\w./-]*\/plans\/plan\.md/)[0];
    await trial.say([write, ["exit_plan_mode", (request) => ({ plan_filename: pathIn(request) })]]);
    const plan = await trial.pending();
    assert.equal(plan.planContent, "# ABSOLUTE\n");
    await trial.respond(plan, { approved: false });
    await trial.sessionIs("idle");
  });
}

conformance(GeminiInEditor, absolutePlanPath);
