import { join } from "node:path";
import { root } from "../../support/world.mjs";
import { geminiTurns } from "../gemini_turns.mjs";
import { GeminiModel } from "../models.mjs";
import {
  BLOCKING_COMMAND,
  QUESTION,
  TerminalAgent,
  nodeEnv,
  shellHook,
} from "../terminal_agent.mjs";

const STOPPING_COMMAND = `test ! -e overrule || echo '{"continue":false,"stopReason":"Overruled"}'`;

export class Gemini extends TerminalAgent {
  static title = "Gemini CLI";
  static hasPlanFile = true;
  static headlessParts = undefined; // a plan waits there too, in a run of its own
  static turnCases = geminiTurns;
  static isHeldForReply = true;
  static subagentStep = ["invoke_agent", { agent_name: "generalist", prompt: "SUBTASK" }];
  name = "gemini";
  subagentEnding = [["complete_task", { result: "Done" }]];
  ready = /Type your message/;
  planning = /\n +plan /;
  notPlanning = /Shift\+Tab to accept edits/i;
  modes = /Shift\+Tab to (accept edits|plan|manual)/i;
  dialogs = {
    plan: /Ready to start implementation/,
    permission: /Apply this change|Allow execution/,
    question: /Answer Questions/,
  };
  approveKey = "2";
  approved = /Plan approved/;
  quitCommand = "/quit";

  static get forTurns() {
    return GeminiWithReplies;
  }

  async prepare() {
    const { world } = this;
    this.model = await new GeminiModel().listen(world);
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-flash", disableLoopDetection: true },
      hooks: { BeforeAgent: shellHook(BLOCKING_COMMAND), BeforeTool: shellHook(STOPPING_COMMAND) },
    };
    world.write("home/.gemini/settings.json", `// mine\n${JSON.stringify(settings)}`);
    world.write("home/.gemini/trustedFolders.json", { [world.project]: "TRUST_FOLDER" });
    this.env = {
      ...nodeEnv(world),
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: this.model.url,
    };
    this.argv = [join(root, "node_modules/.bin/gemini")];
  }

  /** A session is idle at its last hook. Gemini ends the turn later, and may lose a prompt meanwhile. */
  #rests() {
    return this.terminal.see({ test: (screen) => !/\(esc to cancel|Executing Hook/.test(screen) });
  }

  async prompt(text) {
    await this.#rests();
    await super.prompt(text);
  }

  async setPlanning(wanted) {
    await this.#rests();
    await super.setPlanning(wanted);
  }

  planSteps = (content) => [
    ["write_file", { file_path: "plan.md", content }],
    ["exit_plan_mode", { plan_filename: "plan.md" }],
  ];
  writeStep = (file_path) => ["write_file", { file_path, content: "implemented\n" }];
  commandStep = (command) => ["run_shell_command", { command }];
  backgroundStep = (command) => ["run_shell_command", { command, is_background: true }];
  questionStep = () => ["ask_user", { questions: [{ ...QUESTION, type: "choice" }] }];
  isPlanningIn = (request) => /Active Approval Mode: Plan/.test(JSON.stringify(request));
}

class GeminiWithReplies extends Gemini {
  setupFlags = ["--replies"];
  shellMode = /shell mode enabled/;
  leavesShellKey = "!";

  isHeld() {
    return this.world.processes(/ hook gemini/).length > 0;
  }

  /** As its screen tells a person to. */
  async release() {
    if (this.isHeld()) await this.interrupt();
    await this.world.noProcess(/ hook gemini/);
  }

  async setPlanning(wanted) {
    await this.release();
    await super.setPlanning(wanted);
  }

  async prompt(text) {
    await this.release();
    await super.prompt(text);
  }
}
