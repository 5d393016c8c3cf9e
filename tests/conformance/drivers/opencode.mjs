import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../support/world.mjs";
import { CompletionsModel } from "../models.mjs";
import { opencodeTurns } from "../opencode_turns.mjs";
import { planFileIn } from "../../agents/claude/model.mjs";
import { QUESTION, TerminalAgent } from "../terminal_agent.mjs";

/** Makes a folder of settings look as if OpenCode had fetched its package for plugins there. */
function skipDownload(world, folder) {
  const dependencies = { "@opencode-ai/plugin": "1.19.5" };
  world.write(`${folder}/package.json`, { dependencies });
  world.write(`${folder}/package-lock.json`, { packages: { "": { dependencies } } });
  mkdirSync(world.path(`${folder}/node_modules`));
}

export class OpenCode extends TerminalAgent {
  static title = "OpenCode";
  static hasWiderGrant = true;
  static hasPlanFile = true;
  static parts = ["daemon", "session"];
  static subagentStep = [
    "task",
    { description: "Do it", prompt: "SUBTASK", subagent_type: "general" },
  ];
  static turnCases = opencodeTurns;
  name = "opencode";
  describesCommands = true;
  ready = /Ask anything/;
  modeKey = "Tab";
  planning = /┃ +Plan · one/;
  notPlanning = /┃ +Build · one/;
  modes = /(?<=┃ +)(Plan|Build) · one/;
  dialogs = {
    plan: /Would you like to switch to the build[^]*esc dismiss/,
    permission: /Permission required/,
    question: /Which backend\?[^]*esc dismiss/,
  };
  approveKey = "1";
  approved = /has been approved, you can now edit files/;
  editsAsk = false;
  picker = { command: "/models", shown: /Select model/ };
  shellMode = /┃ +Shell/;
  leavesShellKey = "Escape";
  isPlanningIn = ({ tools }) => tools.some((tool) => tool.function.name === "plan_exit");

  /** The screen may lag, and a hint that is not drawn yet would pass for one that has gone. */
  async interrupt() {
    const hint = /esc.*interrupt|interrupt *\n/;
    await this.terminal.see(hint);
    await this.terminal.pressUntil("Escape", (screen) => !hint.test(screen));
  }

  async prepare() {
    const { world } = this;
    this.model = await new CompletionsModel().listen(world);
    await world.output(["git", "init", "-q"]);
    const options = { baseURL: `${this.model.url}/v1`, apiKey: "dummy" };
    world.write("home/.config/opencode/opencode.json", {
      model: "stand_in/one",
      permission: { bash: "ask", edit: { "asks.*": "ask" } },
      provider: { stand_in: { npm: "@ai-sdk/openai-compatible", models: { one: {} }, options } },
    });
    world.write(
      "project/.opencode/plugins/block.js",
      `export const Block = async () => ({
        "chat.message": async (_, { parts }) => {
          if (parts[0].text?.includes("FORBIDDEN")) throw new Error("Not TODAY");
        },
      });`,
    );
    for (const folder of ["home/.config/opencode", "project/.opencode"])
      skipDownload(world, folder);
    this.env = {
      TMPDIR: world.dir,
      OPENCODE_EXPERIMENTAL_PLAN_MODE: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    };
    this.argv = [join(root, `node_modules/opencode-linux-${process.arch}/bin/opencode`)];
  }

  planSteps(content) {
    return [
      ["write", (request) => ({ filePath: planFileIn(request), content })],
      ["plan_exit", {}],
    ];
  }

  /** Without this setting, the first refusal would end the run. */
  headless(prompt) {
    const settings = JSON.stringify({ experimental: { continue_loop_on_deny: true } });
    return ["env", `OPENCODE_CONFIG_CONTENT=${settings}`, ...this.argv, "run", prompt];
  }

  writeStep = (filePath) => ["write", { filePath, content: "implemented\n" }];
  commandStep = (command) => ["bash", { command, description: "Run it" }];
  questionStep = () => ["question", { questions: [QUESTION] }];
}
