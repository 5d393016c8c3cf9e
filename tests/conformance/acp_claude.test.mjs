import { assertApplied, mcpServer } from "../agents/waits.mjs";
import { ClaudeInEditor } from "./drivers/editor.mjs";
import { abilitiesOf } from "./manual.mjs";
import { otherAskers } from "./other_askers.mjs";
import { conformance } from "./suite.mjs";
import { inOneRun } from "./trial.mjs";

/** Its requests leave out what updates have said, and it is told of subagents in another way. */
class ClaudeInJetBrains extends ClaudeInEditor {
  static formStep = ["mcp__ops__choose", {}];
  capabilities = {
    elicitation: { form: {} },
    _meta: { jetbrains: { air: { version: 1, capabilities: ["nativeSubagentSessions"] } } },
  };
  mcpServers = [{ name: "ops", env: [], ...mcpServer(this.world) }];
}

function inJetBrains(trying) {
  otherAskers(trying, abilitiesOf(ClaudeInJetBrains.title), ClaudeInJetBrains);

  trying("a plan is approved", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await trial.respond(plan, { approved: true });
    await trial.implements();
    await assertApplied(trial.ui, plan);
  });
}

conformance(ClaudeInEditor, undefined, () => inOneRun("JetBrains", ClaudeInJetBrains, inJetBrains));
