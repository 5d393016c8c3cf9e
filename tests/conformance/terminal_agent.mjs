// What the drivers of agents in a terminal share. A driver adds:
//   title, name    its column of the manual's table, and its name for setup
//   prepare()      makes its home, and sets `model`, `argv` and `env`
//   ready          is on the screen when it takes prompts
//   planning       is on the screen in plan mode, which `modeKey` leads to and from
//   modes          matches what names any mode on the screen
//   dialogs        {plan, permission, question}: what each shows; `approveKey` and `allowKey`
//   approved       is in what the model is told after an approval, and only then
//   editsAsk       whether an edit asks after a plain approval
//   planSteps(text), writeStep(path), commandStep(command), questionStep(): the model's steps
//   backgroundStep(command): the same for the background; `hasTurnAfterBackground` if its end begins one
//   subagentStep   starts a subagent on "SUBTASK", which ends with any `subagentEnding`
//   asksForSubagent: whether starting one needs a permission
//   formStep       calls the tool "choose" of the tests' MCP server
//   describesCommands: whether a subagent's prompt names it, and has the model's description
//   hasPlanFile, hasWiderGrant: whether those cases apply
//   parts          planlatch's processes while a plan waits; `commandOf` finds each
//   headlessParts, headless(prompt): the same for a run that asks nobody, and its command
//   picker         {command, shown}: opens a dialog while it is idle, such as /model
//   shellMode      is on the screen once "!" has been typed, if it has such a mode
//   quitCommand    ends it
//   failure, passingFailure: errors of the model's that it gives up on, and that it tries again after
//   forTurns       another driver for the cases about turns, where they need another setup
//   isHeldForReply it opens no dialog while a reply may come, and takes none after a dismissal
//   showsError     matches its words for the first
//   isPlanningIn(request): whether a request to the model is a planning session's
// Where the agent has hooks for prompts, its home has one that blocks those with FORBIDDEN.
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { killAgent } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { build, root } from "../support/world.mjs";
import { WatchedTerminal } from "./watched_terminal.mjs";

export const NODE_22 = join(root, "build/conda/bin/node");

/** For an agent that is written in JavaScript. */
export const nodeEnv = (world) => ({
  PATH: `${dirname(NODE_22)}:${world.env.PATH}`,
  NODE_COMPILE_CACHE: join(build, "node-cache"),
  TMPDIR: world.dir,
});

export const BLOCKING_COMMAND = `if grep -q FORBIDDEN; then echo '{"decision":"block","reason":"Not TODAY"}'; fi`;
export const shellHook = (command) => [{ hooks: [{ type: "command", command }] }];

export const OPTIONS = ["Redis", "In-process"].map((label) => ({ label, description: "A cache" }));
export const QUESTION = { question: "Which backend?", header: "Backend", options: OPTIONS };

export class TerminalAgent {
  static parts = ["daemon", "session", "hook"];
  static headlessParts = ["daemon", "session"];
  commandOf = { session: /^planlatch session/, hook: / hook /, proxy: / (acp|run) / };
  modeKey = "BTab";
  modePauseMs = 0;
  approveKey = "Enter";
  allowKey = "Enter";
  editsAsk = true;
  setupFlags = [];
  quitCommand = "/exit";
  failure = { status: 401 };
  passingFailure = { status: 500 };
  showsError = /API-FAILED/;

  constructor(world) {
    this.world = world;
  }

  openTerminal(argv) {
    return WatchedTerminal.open(this.world, argv, { env: this.env, rows: 60 });
  }

  async start() {
    this.terminal = await this.openTerminal(this.argv);
    await this.greet?.();
    await this.terminal.see(this.ready);
  }

  stop() {
    return this.terminal.close();
  }

  /** As a person ends it. */
  quit() {
    return this.prompt(this.quitCommand);
  }

  async openPicker() {
    await this.prompt(this.picker.command);
    await this.terminal.see(this.picker.shown);
  }

  async kill() {
    killAgent(await this.terminal.pid());
  }

  screen() {
    return this.terminal.screen();
  }

  /** With a person's pause, since an Enter right behind other keys counts as part of a paste. */
  async prompt(text) {
    await this.terminal.type(text);
    await this.terminal.see(text);
    await delay(150);
    await this.terminal.press("Enter");
  }

  async isPlanning() {
    return this.planning.test(await this.screen());
  }

  /** Presses only on a screen that names a mode: on any other, the wanted one may be on its way. */
  async setPlanning(wanted) {
    const modeOn = (screen) => screen.match(this.modes)?.[0];
    await until(
      async () => {
        const screen = await this.screen();
        if ((wanted ? this.planning : this.notPlanning).test(screen)) return true;
        const mode = modeOn(screen);
        if (!mode) return false;
        const isNext = (now) => (modeOn(now) ?? mode) !== mode;
        // A slow agent may take both presses, and then only passes through the next mode.
        const presses = await this.terminal.pressUntil(this.modeKey, isNext);
        await delay(presses <= 1 ? this.modePauseMs : 1500);
      },
      () => this.screen(),
    );
  }

  async shows(kind) {
    return this.dialogs[kind].test(await this.screen());
  }

  async #answerDialog(kind, key) {
    await until(
      () => this.shows(kind),
      () => this.screen(),
    );
    await this.terminal.pressUntil(key, (screen) => !this.dialogs[kind].test(screen));
  }

  approve() {
    return this.#answerDialog("plan", this.approveKey);
  }

  allow() {
    return this.#answerDialog("permission", this.allowKey);
  }

  dismiss(kind) {
    return this.#answerDialog(kind, "Escape");
  }

  /** Esc, while a hook holds the dialog back. */
  interrupt() {
    return this.terminal.press("Escape");
  }
}
