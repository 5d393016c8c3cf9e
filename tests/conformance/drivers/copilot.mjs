import { rmSync } from "node:fs";
import { COPILOT, addBlockingHook, prepareCopilot } from "../../agents/copilot/start.mjs";
import { bash } from "../../agents/copilot/model.mjs";
import { mcpServer } from "../../agents/waits.mjs";
import { backgroundCommand } from "../background_command.mjs";
import { CompletionsModel } from "../models.mjs";
import { OPTIONS, QUESTION, TerminalAgent } from "../terminal_agent.mjs";

const CONSENT = /wants elevated permissions/;

export class Copilot extends TerminalAgent {
  static title = "Copilot CLI and SDK";
  static hasPlanFile = true;
  static parts = ["daemon", "session"];
  static subagentStep = [
    "task",
    {
      name: "helper",
      description: "Help",
      prompt: "SUBTASK",
      agent_type: "general-purpose",
      mode: "sync",
    },
  ];
  static formStep = ["ops-choose", {}];
  static turnCases = backgroundCommand;
  name = "copilot";
  describesCommands = true;
  hasTurnAfterBackground = true;
  backgroundStep = (command) => this.commandStep(command, { mode: "async" });
  setupFlags = ["--permissions"];
  ready = /Interactive/;
  planning = /Plan · /;
  notPlanning = /Interactive · /;
  modes = /(Plan|Interactive|Autopilot) · /;
  // After quick presses it has been seen to show plan mode, and then to work in another.
  modePauseMs = 400;
  dialogs = {
    plan: /Plan Ready for Review/,
    permission: /Do you want to/,
    question: /Copilot needs information/,
  };
  approved = /Plan approved/;
  picker = { command: "/theme", shown: /esc.* (cancel|close)/i };
  shellMode = /^ ?! /m;
  leavesShellKey = "Escape";
  showsError = /401/;
  isPlanningIn = ({ messages }) => JSON.stringify(messages.at(-1)).includes("[[PLAN]]");
  toldToWait = /Wait for the user to prompt you/;

  async prepare() {
    this.model = new CompletionsModel();
    ({ env: this.env } = await prepareCopilot(this.world, { model: this.model, install: false }));
    addBlockingHook(this.world);
    const ops = { type: "local", tools: ["*"], ...mcpServer(this.world) };
    this.world.write("home/.copilot/mcp-config.json", { mcpServers: { ops } });
    this.argv = [COPILOT];
  }

  async greet() {
    await this.terminal.see(CONSENT);
    await this.terminal.pressUntil("1", (screen) => !CONSENT.test(screen));
  }

  /** Copilot ignores Enter for a moment after a dialog. */
  async prompt(text) {
    const inBox = (screen) => screen.includes(`─\n❯ ${text}`);
    await this.terminal.type(text);
    await this.terminal.see({ test: inBox });
    await this.terminal.pressUntil("Enter", (screen) => !inBox(screen));
  }

  /** The screen names no mode during a turn. A command that is typed then is queued, and never run. */
  async quit() {
    await this.terminal.see(this.modes);
    await super.quit();
  }

  /** It takes Esc twice within 0.5 s. In the kitty protocol's form, both can go in one write. */
  interrupt() {
    return this.terminal.type("\x1b[27u".repeat(2));
  }

  /** Esc also aborts the turn, and a prompt that is sent before that has ended is lost. */
  async dismiss(kind) {
    await super.dismiss(kind);
    await this.terminal.see({ test: (screen) => !screen.includes("esc interrupt") });
  }

  planSteps(text) {
    const write = (request) => {
      const [folder] = JSON.stringify(request).match(/\/[\w./-]*\/session-state\/[\da-f-]{36}/);
      rmSync(`${folder}/plan.md`, { force: true }); // `create` refuses a file that is there
      return { path: `${folder}/plan.md`, file_text: text };
    };
    const exit = { summary: "A summary", recommendedAction: "interactive", showFleet: true };
    return [
      ["create", write],
      ["exit_plan_mode", exit],
    ];
  }

  headless = (prompt) => [COPILOT, "-p", prompt];
  writeStep = (path) => ["create", { path, file_text: "implemented\n" }];
  commandStep = bash;
  finishSteps = [["task_complete", { summary: "TURN-ENDED" }]];

  questionStep() {
    const backend = { type: "string", title: "Backend", enum: OPTIONS.map(({ label }) => label) };
    const requestedSchema = { type: "object", properties: { backend } };
    return ["ask_user", { message: QUESTION.question, requestedSchema }];
  }
}
