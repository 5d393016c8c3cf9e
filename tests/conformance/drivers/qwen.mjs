import { join } from "node:path";
import { allProcesses, procFile } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { root } from "../../support/world.mjs";
import { CompletionsModel } from "../models.mjs";
import { qwenTurns } from "../qwen_turns.mjs";
import {
  BLOCKING_COMMAND,
  QUESTION,
  TerminalAgent,
  nodeEnv,
  shellHook,
} from "../terminal_agent.mjs";

export class Qwen extends TerminalAgent {
  static title = "Qwen Code";
  static parts = ["daemon", "session"];
  static turnCases = qwenTurns;
  static subagentStep = [
    "agent",
    {
      description: "Help",
      prompt: "SUBTASK",
      subagent_type: "general-purpose",
      run_in_background: false,
    },
  ];
  name = "qwen";
  asksForSubagent = true;
  ready = /Type your message/;
  planning = /plan mode \(shift/;
  notPlanning = /Ask permissions|\? for shortcuts/;
  modes = /plan mode \(|auto-accept edits|auto mode \(|YOLO mode|Ask permissions/i;
  dialogs = {
    plan: /Would you like to proceed/,
    permission: /Apply this change|Allow execution|Approval requested by/,
    question: /Type something/,
  };
  approveKey = "3";
  approved = /User approved\./;
  quitCommand = "/quit";

  start() {
    // Qwen outlives its launcher for a moment, and writes to its home meanwhile.
    const isOurs = (pid) =>
      /^\S*node\0.*qwen/.test(procFile(pid, "cmdline")) &&
      procFile(pid, "environ").includes(this.world.dir);
    this.world.defer(() => until(() => !allProcesses().some(isOurs)));
    return super.start();
  }

  async prepare() {
    const { world } = this;
    this.model = await new CompletionsModel().listen(world);
    const settings = {
      security: { auth: { selectedType: "openai" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      memory: { enableManagedAutoMemory: false },
      ui: { enableFollowupSuggestions: false },
      tools: { approvalMode: "default" },
      hooks: { UserPromptSubmit: shellHook(BLOCKING_COMMAND) },
    };
    world.write("home/.qwen/settings.json", `// mine\n${JSON.stringify(settings)}`);
    this.env = {
      ...nodeEnv(world),
      OPENAI_API_KEY: "dummy",
      OPENAI_BASE_URL: `${this.model.url}/v1`,
      OPENAI_MODEL: "stand-in",
    };
    this.argv = [join(root, "node_modules/.bin/qwen")];
  }

  planSteps = (plan) => [["exit_plan_mode", { plan }]];
  headless = (prompt) => [...this.argv, "-p", prompt];
  writeStep = (file_path) => ["write_file", { file_path, content: "implemented\n" }];
  commandStep = (command) => ["run_shell_command", { command }];
  backgroundStep = (command) => ["run_shell_command", { command, is_background: true }];
  hasTurnAfterBackground = true;
  questionStep = () => ["ask_user_question", { questions: [{ ...QUESTION, multiSelect: false }] }];
}
