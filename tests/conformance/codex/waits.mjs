// Codex's waits beyond plans, plain questions and commands.
import assert from "node:assert/strict";
import { assertApplied, assertNotApplied, logging, ran } from "../../agents/waits.mjs";

export const SPAWN = [
  "spawn_agent",
  { task_name: "helper", message: "SUBTASK", fork_turns: "none" },
  "collaboration",
];

export const untilFile = (name) => `until [ -e ${name} ]; do sleep 0.1; done`;
export const shell = (cmd, more) => ["exec_command", { cmd, ...more }];

export const askInPassing = (...titles) => [
  "request_user_input_async",
  { questions: titles.map((title) => ({ title, options: ["Red", "Blue"] })) },
];

export function codexWaits(trying) {
  /** The subagent asks once its parent's turn has ended. */
  async function askAsSubagent(trial, word) {
    const { agent, model, world } = trial;
    const [tool, input, namespace] = SPAWN;
    model.forget();
    model.on(/NEW_TASK/, [shell(untilFile(word), { yield_time_ms: 30_000 })]);
    await trial.say([[tool, { ...input, task_name: word }, namespace]]);
    assert.match((await trial.turn("finished")).notice, /^Still running: a subagent/);
    model.on(/exited with code 0/, [agent.commandStep(logging(word))]);
    world.write(`project/${word}`, "");
    const prompt = await trial.pending("permission");
    assert.match(prompt.notice, /subagent/);
    assert.match(prompt.ask.detail, new RegExp(word));
    await trial.until(() => agent.shows("permission"));
    return prompt;
  }

  const assertAtRest = (trial) =>
    trial.until(async () => !(await trial.sessionIs("idle")).activity);

  trying("a subagent's prompt is answered, also after its parent's turn", async (trial) => {
    const prompt = await askAsSubagent(trial, "allowed");
    await trial.answer(prompt, { allowed: true });
    await assertApplied(trial.ui, prompt);
    await assertAtRest(trial);
    await trial.agent.dismiss("permission");
    assert.deepEqual(ran(trial.world), ["allowed"]);
  });

  trying("a subagent's denial holds, though the terminal's dialog stays", async (trial) => {
    const prompt = await askAsSubagent(trial, "denied");
    await trial.answer(prompt, { allowed: false, feedback: "Use MAKE." });
    await assertNotApplied(trial.ui, prompt, /got your answer, but refused .* feedback/);
    await assertAtRest(trial);
    await trial.agent.allow();
    await trial.say();
    await trial.turn("finished");
    assert.ok(!ran(trial.world).includes("denied"));
  });

  trying(
    "a question in mid-turn is answered, and one that is not stays in sight",
    async (trial) => {
      const { agent, model, ui, world } = trial;
      model.forget();
      await trial.say([
        askInPassing("Which colour?", "Which shade?"),
        shell(untilFile("answered")),
      ]);
      const list = async () => (await ui.call("item.list")).items;
      await trial.until(async () => (await list()).length === 2);
      const question = (await list()).find(({ summary }) => /colour/.test(summary));
      await agent.terminal.see("2 questions");
      await trial.answer(question, { answers: [{ selected: ["Blue"] }] });
      world.write("project/answered", "");
      await trial.hears(/"question":"Which colour\?","answer":"Blue"/);
      await assertApplied(ui, question);
      await agent.terminal.see("Re: Which colour?");
      const { ask } = await trial.turn("finished");
      assert.equal(ask.message, "TURN-ENDED\n\n*Asked earlier, with no answer:* Which shade?");
      assert.deepEqual(await list(), []);
    },
  );

  trying("a question in mid-turn goes once the terminal has answered it", async (trial) => {
    const { terminal } = trial.agent;
    trial.model.forget();
    const pause = (cmd) => shell(cmd, { yield_time_ms: 30_000 });
    await trial.say([askInPassing("Which tint?"), pause(untilFile("a")), pause(untilFile("b"))]);
    const question = await trial.pending("question");
    await terminal.see("1 question");
    await terminal.press("S-Left");
    await terminal.see(/1\. Red/);
    await terminal.pressUntil("Enter", (screen) => !/1\. Red/.test(screen));
    trial.world.write("project/a", "");
    await trial.assertWithdrawn(question);
    trial.world.write("project/b", "");
    assert.equal((await trial.turn("finished")).ask.message, "TURN-ENDED");
  });

  trying("wider permissions are refused, or granted as they were shown", async (trial) => {
    const permissions = { network: { enabled: true }, file_system: { write: ["/srv/x"] } };
    for (const [given, told] of [
      [{ allowed: false }, /"network":null.*"scope":"turn"/],
      [{ allowed: true }, /"enabled":true.*\/srv\/x.*"scope":"turn"/],
      [{ allowed: true, optionId: "session" }, /\/srv\/x.*"scope":"session"/],
    ]) {
      trial.model.forget();
      await trial.say([["request_permissions", { reason: "To fetch", permissions }]]);
      const prompt = await trial.pending("permission");
      assert.match(prompt.ask.detail, /To fetch[^]*network[^]*\/srv\/x/);
      await trial.answer(prompt, given);
      await trial.hears(told);
      await assertApplied(trial.ui, prompt);
      await trial.turn("finished");
    }
  });

  trying("an MCP server's tool is denied, or allowed for the session", async (trial) => {
    const call = (target) => trial.say([["deploy", { target }, "mcp__ops"]]);
    for (const [target, given] of [
      ["moon", { allowed: false }],
      ["mars", { allowed: true, optionId: "session" }],
    ]) {
      await call(target);
      const prompt = await trial.pending("permission");
      assert.equal(prompt.ask.tool, "mcp__ops__deploy");
      assert.deepEqual(JSON.parse(prompt.ask.detail), { target });
      await trial.answer(prompt, given);
      await assertApplied(trial.ui, prompt);
      await trial.turn("finished");
    }
    await call("venus");
    await trial.turn("finished");
    const calls = ran(trial.world).filter((line) => line.startsWith("deploy"));
    assert.deepEqual(calls, ["deploy mars", "deploy venus"]);
  });

  trying("an MCP server's form is filled in", async (trial) => {
    await trial.say([["choose", {}, "mcp__ops"]]);
    await trial.answer(await trial.pending("permission"), { allowed: true });
    const form = await trial.pending("question");
    assert.match(form.ask.questions[0].text, /ops asks: Which environment\?/);
    await trial.answer(form, { answers: [{ selected: ["live"] }] });
    await trial.hears(/MCP-CHOSE live/);
    await trial.turn("finished");
    await trial.until(async () => !(await trial.agent.shows("question")));
  });
}
