import { CLAUDE, prepareClaude } from "../../agents/claude/start.mjs";
import { bash, proposing } from "../../agents/claude/script.mjs";
import { newsIn, planFileIn } from "../../agents/claude/model.mjs";
import { turnCases } from "../../agents/claude/turn_cases.mjs";
import { MessagesModel } from "../models.mjs";
import { BLOCKING_COMMAND, QUESTION, TerminalAgent, shellHook } from "../terminal_agent.mjs";

export class Claude extends TerminalAgent {
  static title = "Claude Code";
  static hasPlanFile = true;
  static turnCases = turnCases;
  name = "claude-code";
  ready = /❯/;
  planning = /plan mode on/;
  notPlanning = /\? for shortcuts|manual mode on/;
  modes = /(plan mode|accept edits|auto mode|manual mode) on|\? for shortcuts/;
  dialogs = {
    plan: /Would you like to proceed\?/,
    permission: /Do you want to (create|proceed)/,
    question: /Enter to select/,
  };
  approveKey = "2";
  approved = /User has approved your plan/;
  picker = { command: "/model", shown: /Select model/ };
  shellMode = /! for (shell|bash) mode/;
  // It retries a 401, but not a limit that lifts so late.
  failure = { status: 429, headers: { "retry-after": "3600" } };
  isPlanningIn = (request) => /Plan mode is active/.test(newsIn(request).told);

  async prepare() {
    const settings = { hooks: { UserPromptSubmit: shellHook(BLOCKING_COMMAND) } };
    this.model = new MessagesModel();
    const { env } = await prepareClaude(this.world, {
      model: this.model,
      settings,
      install: false,
    });
    this.env = { ...env, CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false" };
    this.argv = [CLAUDE, "--permission-mode", "default"];
  }

  /** Claude puts it back in the input box. */
  async clearBlockedPrompt() {
    const inBox = /─\n❯.a FORBIDDEN/;
    await this.terminal?.see(inBox);
    await this.terminal?.pressUntil("C-u", (screen) => !inBox.test(screen));
  }

  /** The command that went on has ended, and Claude has a turn about that. */
  settleAfterStop(trial) {
    return trial.until(async () => (await trial.turns())[0]?.ask.quiet);
  }

  planSteps(text) {
    const [[[name, input]], [exit]] = proposing(text);
    return [[name, (request) => input({ planFile: planFileIn(request) })], exit];
  }

  headless = (prompt) => [...this.argv, "-p", prompt];
  writeStep = (file_path) => ["Write", { file_path, content: "implemented\n" }];
  commandStep = bash;
  questionStep = () => ["AskUserQuestion", { questions: [{ ...QUESTION, multiSelect: false }] }];
}
