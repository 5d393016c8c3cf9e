import { ClaudeUnderHost } from "./drivers/host.mjs";
import { abilitiesOf } from "./manual.mjs";
import { proxyTurns } from "./proxy_turns.mjs";
import { inOneRun } from "./trial.mjs";
import { turns, turnsOfEndingAgent } from "./turns.mjs";

inOneRun(`${ClaudeUnderHost.title}: turns`, ClaudeUnderHost, (trying) => {
  turns(trying, abilitiesOf(ClaudeUnderHost.title), ClaudeUnderHost);
  proxyTurns(trying);
  turnsOfEndingAgent(trying);
});
