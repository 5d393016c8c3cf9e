// A real agent, a daemon and a person, and the steps that the cases are made of.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { answer, ended, pendingItems } from "../agents/waits.mjs";
import { until } from "../support/until.mjs";
import { World, bin } from "../support/world.mjs";

export class Trial {
  #count = 0;

  /** Sets planlatch up through a link, so that taking that away is an uninstall. */
  async start(Driver) {
    const world = (this.world = new World());
    const agent = (this.agent = new Driver(world));
    await this.startDaemon();
    await agent.prepare();
    this.model = agent.model;
    mkdirSync(world.path("bin"));
    symlinkSync(join(bin, "planlatch"), (agent.planlatch = world.path("bin/planlatch")));
    await world.output([agent.planlatch, "setup", "--no-service", ...agent.setupFlags, agent.name]);
    await agent.start();
  }

  async startDaemon(args) {
    await this.world.startDaemon(args);
    this.ui = await this.world.ui();
  }

  until(condition, seconds) {
    return until(
      condition,
      async () => `${await this.agent.screen()}\n${this.model.told.slice(-1500)}`,
      seconds,
    );
  }

  hears(pattern) {
    return this.until(() => pattern.test(this.model.told));
  }

  /** Types a prompt of its own, on which the model takes these steps. */
  async type(steps = []) {
    this.prompt = `Prompt number ${++this.#count}.`;
    this.model.on(new RegExp(this.prompt), steps);
    await this.agent.prompt(this.prompt);
  }

  /** The same, and waits until the model has it. */
  async say(steps) {
    await this.type(steps);
    await this.hears(new RegExp(this.prompt));
  }

  /** Begins a turn, and waits until the model holds its request back. `model.release()` answers. */
  async holdModel(begin = () => this.type()) {
    this.model.held = [];
    await begin();
    await this.until(() => this.model.held.length);
  }

  /** Stops the one session's turn from the inbox, and gives the turn that this leaves. */
  async stop() {
    const [{ ref, turnId }] = await this.sessions();
    await this.ui.call("session.stop", { ref, turnId });
    return this.turn("stopped");
  }

  async turns() {
    return (await this.ui.call("item.list", { kind: "turn" })).items;
  }

  /** Waits for the turn that the last prompt led to. It must be the only one in the inbox. */
  async turn(outcome) {
    const turns = await until(
      async () =>
        [await this.turns()].find((all) => all.some(({ prompt }) => prompt === this.prompt)),
      async () =>
        JSON.stringify([await this.turns(), await this.sessions()]) + (await this.agent.screen()),
    );
    assert.deepEqual(
      turns.map(({ ask }) => ask.outcome),
      [outcome],
      JSON.stringify(turns),
    );
    return turns[0];
  }

  /** Sends a reply, on which the model takes these steps. */
  async reply(turn, text = `Reply number ${++this.#count}.`, steps = []) {
    this.prompt = text;
    this.model.on({ test: (told) => told.includes(text) }, steps);
    await this.answer(turn, { reply: text });
  }

  async sessions() {
    return (await this.ui.call("session.list")).sessions;
  }

  /** Waits for a session whose activity matches. */
  doing(pattern) {
    return until(
      async () => (await this.sessions()).find(({ activity = "" }) => pattern.test(activity)),
      async () =>
        `${pattern} ${JSON.stringify(await this.sessions())}\n${await this.agent.screen()}`,
    );
  }

  /** The model proposes a plan, and will write a file if it is told of an approval. */
  async propose({ afterwards = [] } = {}) {
    const { agent, model } = this;
    model.forget();
    await agent.setPlanning(true);
    this.plan = `# Plan ${this.#count}\n\n1. ORIGINAL step\n`;
    this.file = this.world.path(`project/made-${this.#count}.txt`);
    const work = [...(agent.stepsAfterApproval ?? []), agent.writeStep(this.file), ...afterwards];
    model.on(agent.approved, work);
    await this.say(agent.planSteps(this.plan));
  }

  /** The one item that waits, whole. */
  async pending(kind = "plan") {
    const [{ requestId }] = await pendingItems(this.ui).catch(async (error) => {
      throw new Error(
        `${error.message}\n${await this.agent.screen()}\n${this.model.told.slice(-1500)}`,
      );
    });
    const item = await this.ui.call("item.get", { requestId });
    assert.deepEqual([item.kind, item.agent], [kind, this.agent.agent ?? this.agent.name]);
    return item;
  }

  async respond({ requestId, digest }, response, more) {
    assert.ok((await this.ui.respond(requestId, response, { digest, ...more })).success);
  }

  async answer(item, given) {
    assert.ok((await answer(this.ui, item, given)).success);
  }

  /**
   * Answers permission prompts once their dialog is drawn, and waits until that has gone. The screen
   * lags behind the inbox, and a dialog that showed late would take the keys that follow.
   */
  async clearDialog(answerPrompts) {
    await this.until(() => this.agent.shows("permission"));
    await answerPrompts();
    await this.until(async () => !(await this.agent.shows("permission")));
  }

  async assertWithdrawn(item) {
    assert.equal((await ended(this.ui, item)).state, "cancelled");
  }

  /** Waits for the approved work, allowing it in the dialog if that asks. Gives whether it did. */
  async implements() {
    const { agent } = this;
    await this.until(async () => existsSync(this.file) || (await agent.shows("permission")));
    const asks = !existsSync(this.file);
    if (asks) await agent.allow();
    await this.until(() => existsSync(this.file));
    assert.match(this.model.told, agent.approved);
    await this.sessionIs("idle");
    assert.equal(await agent.shows("plan"), false, "no stale dialog is left");
    return asks;
  }

  async sessionIs(state) {
    const list = () => this.sessions();
    return until(
      async () => (await list()).find((session) => session.state === state && !session.items),
      async () => `${JSON.stringify(await list())}\n${await this.agent.screen()}`,
    );
  }

  assertNoApprovalYet() {
    assert.doesNotMatch(this.model.told, this.agent.approved);
    assert.equal(existsSync(this.file), false);
  }

  /** Shows, by another prompt, that the agent is usable and has heard of no approval. */
  async assertNothingApproved({ isCutOff = false } = {}) {
    await this.until(async () => !(await this.agent.shows("plan")));
    await this.say();
    this.assertNoApprovalYet();
    assert.equal(await this.agent.shows("plan"), false, "no stale dialog is left");
    await this.until(() => this.agent.isPlanning());
    if (!isCutOff) await this.sessionIs("idle");
  }

  /** Runs `body` with the agent in one more terminal, which is closed afterwards. */
  async inSecondTerminal(argv, body, ready = this.agent.ready) {
    const { agent } = this;
    const first = agent.terminal;
    agent.terminal = await agent.openTerminal(argv);
    await agent.terminal.see(ready);
    await body(agent.terminal);
    await agent.terminal.close();
    agent.terminal = first;
  }

  /** The adapter's processes, by id. */
  adapters() {
    return this.world.processes(/ (hook|session|acp)/);
  }
}

/** `addCases` gets a function that adds one. The cases share a run of the agent, until one fails. */
export function inOneRun(title, Driver, addCases) {
  let trial;
  const close = () => [trial?.world.close(), (trial = undefined)][0];
  const trying = (name, body) =>
    test(name, { timeout: 120_000 }, async () => {
      try {
        if (!trial) await (trial = new Trial()).start(Driver);
        await body(trial);
      } catch (error) {
        await close();
        throw error;
      }
    });
  describe(title, { concurrency: 1 }, () => {
    after(close);
    addCases(trying);
  });
}
