import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { mcpServer } from "../../agents/waits.mjs";
import { allProcesses, isRunning, procFile, processTree } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { root } from "../../support/world.mjs";
import { ResponsesModel } from "../models.mjs";
import { BLOCKING_COMMAND, QUESTION, TerminalAgent, shellHook } from "../terminal_agent.mjs";

export const CODEX = join(root, "node_modules/.bin/codex");

/** Codex leaves its shared server and an updater running, with sockets outside its home. */
export async function stopServers(world) {
  const ours = allProcesses().filter(
    (pid) =>
      procFile(pid, "cmdline").startsWith(world.path("home/.codex/")) &&
      procFile(pid, "environ").includes(world.dir),
  );
  for (const pid of ours) process.kill(pid, "SIGKILL");
  await until(() => !ours.some(isRunning));
  for (const link of ["control/app-server-control.sock", "daemon/daemon-updater.sock"]) {
    const path = world.path(`home/.codex/app-server-${link}`);
    if (existsSync(path)) rmSync(realpathSync(path));
  }
}

export class Codex extends TerminalAgent {
  static title = "Codex";
  static hasWiderGrant = true;
  name = "codex";
  // The effort reads "default" until the thread has started, which undoes a mode chosen before it.
  ready = /GPT-\S+ low .*· /;
  planning = /Plan mode[^\n]*\n[^\n]*\n*$|Plan mode[^\n]*\n*$/;
  notPlanning = { test: (screen) => this.ready.test(screen) && !this.planning.test(screen) };
  modes = /GPT-\S+ (low|high)(?= .*· )/;
  dialogs = {
    plan: /Implement this plan\?/,
    permission: /Would you like to (run|make) the following/,
    question: /enter to submit/,
  };
  approved = /Implement the plan\./;
  editsAsk = false;
  asksOnlyWhilePlanning = true;
  picker = { command: "/model", shown: /Select Model and Effort/ };
  shellMode = /Shell mode/;
  quitCommand = "/quit";
  passingFailure = { status: 429, headers: { "retry-after": "2" } };

  async prepare() {
    const { world } = this;
    const { command, args } = mcpServer(world);
    this.model = await new ResponsesModel().listen(world);
    world.write(
      "home/.codex/config.toml",
      `model = "gpt-6-sol"
      model_provider = "stand_in"
      model_reasoning_effort = "low"
      plan_mode_reasoning_effort = "high"
      check_for_update_on_startup = false
      disable_paste_burst = true
      suppress_unstable_features_warning = true
      [model_providers.stand_in]
      name = "stand_in"
      base_url = "${this.model.url}/v1"
      env_key = "DUMMY_KEY"
      stream_max_retries = 3
      [features]
      request_permissions_tool = true
      [mcp_servers.ops]
      command = "${command}"
      args = ${JSON.stringify(args)}
      [projects."${world.project}"]
      trust_level = "trusted"\n`,
    );
    world.write("home/.codex/hooks.json", {
      hooks: { UserPromptSubmit: shellHook(BLOCKING_COMMAND) },
    });
    mkdirSync(world.path("tmp"));
    this.env = { TMPDIR: world.path("tmp"), DUMMY_KEY: "dummy" };
    this.argv = [CODEX];
    world.defer(() => stopServers(world));
  }

  async greet() {
    if (this.trustsHooks) return;
    await this.terminal.see("Hooks need review");
    await this.terminal.pressUntil("Down", (screen) => /› 2\./.test(screen));
    await this.terminal.pressUntil("Enter", (screen) => !screen.includes("Hooks need review"));
    this.trustsHooks = true;
  }

  /** Only Codex itself, as when memory runs out. The server was once its child, and lives on. */
  async kill() {
    const [, codex] = processTree(await this.terminal.pid());
    process.kill(codex, "SIGKILL");
  }

  isPlanningIn({ input }) {
    const texts = input.flatMap(({ content }) => content ?? []).map(({ text }) => text ?? "");
    return /# Plan Mode/.test(texts.findLast((text) => text.includes("<collaboration_mode>")));
  }

  planSteps = (text) => [`Here it is.\n<proposed_plan>\n${text}</proposed_plan>`];
  headless = (prompt) => [CODEX, "exec", "--skip-git-repo-check", prompt];
  writeStep = (path) => ["exec_command", { cmd: `touch ${path}` }];
  commandStep = (cmd) => [
    "exec_command",
    { cmd, sandbox_permissions: "require_escalated", justification: "May I?" },
  ];
  questionStep = () => ["request_user_input", { questions: [{ id: "backend", ...QUESTION }] }];
}
