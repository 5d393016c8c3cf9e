// What is particular to Claude Code's turns. These join the conformance suite's run of it.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { procFile } from "../../support/processes.mjs";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { assertApplied, assertNotApplied } from "../waits.mjs";
import { bash } from "./script.mjs";

/** Longer than any wait for a further sign of Claude's. */
const SETTLE_MS = 1000;

async function finish(trial, steps) {
  trial.model.forget();
  await trial.agent.setPlanning(false);
  await trial.say(steps);
  return trial.turn("finished");
}

async function runAllowed(trial, step) {
  trial.model.forget();
  await trial.agent.setPlanning(false);
  await trial.say([step]);
  await trial.answer(await trial.pending("permission"), { allowed: true });
  return trial.turn("finished");
}

export function turnCases(trying) {
  trying("/model and /compact leave the last turn as it was", async (trial) => {
    const { agent, ui } = trial;
    const { requestId } = await finish(trial);
    await agent.openPicker();
    await delay(SETTLE_MS);
    assert.equal((await ui.call("daemon.status")).waiting, 0);
    await agent.terminal.pressUntil("Escape", (screen) => !agent.picker.shown.test(screen));
    await agent.prompt("/compact");
    await agent.terminal.see(/Compacted/);
    await delay(SETTLE_MS);
    assert.equal((await trial.turn("finished")).requestId, requestId);
  });

  trying("a prompt that is typed in mid-turn is the prompt of the next", async (trial) => {
    const { model } = trial;
    await finish(trial);
    await trial.holdModel();
    await trial.type();
    await trial.agent.terminal.see("edit queued messages");
    await delay(SETTLE_MS);
    model.release();
    await trial.turn("finished");
  });

  trying("a command in the background is named, and its end is no news", async (trial) => {
    rmSync(trial.world.path("project/go"), { force: true });
    const command = "until [ -e go ]; do sleep 0.1; done; rm go";
    const first = await runAllowed(trial, ["Bash", { command, run_in_background: true }]);
    assert.deepEqual([first.notice, first.ask.quiet], [`Still running: ${command}`, undefined]);
    trial.world.write("project/go", "");
    await trial.until(async () => (await trial.turns())[0]?.ask.quiet);
    assert.equal((await trial.turn("finished")).notice, undefined);
    assert.equal((await trial.sessionIs("idle")).activity, undefined);
  });

  trying("the end of /code-review, which runs in the background, is news", async (trial) => {
    const { model } = trial;
    await finish(trial);
    await trial.holdModel(() => trial.agent.prompt("/code-review it"));
    await trial.until(async () => (await trial.sessions())[0].prompt === "/code-review it");
    model.release();
    const turn = await trial.until(async () => (await trial.turns())[0]);
    assert.deepEqual([turn.prompt, turn.ask.quiet], ["/code-review it", undefined]);
  });

  trying("a reply that a hook blocks comes back, and says so", async (trial) => {
    const turn = await finish(trial);
    await trial.answer(turn, { reply: "a FORBIDDEN reply" });
    await assertNotApplied(trial.ui, turn, /Not TODAY/);
    assert.match((await trial.turn("failed")).ask.error, /reply did not arrive/);
    assert.doesNotMatch(trial.model.told, /FORBIDDEN/);
  });

  trying("a reply tells the model of a mode that has changed since it spoke", async (trial) => {
    let turn = await finish(trial);
    for (const isPlanning of [true, false]) {
      await trial.agent.setPlanning(isPlanning);
      trial.model.forget();
      await trial.reply(turn);
      turn = await trial.turn("finished");
      assert.match(trial.model.told, isPlanning ? /Plan mode is active/ : /plan mode off/);
    }
  });

  trying("after Esc Claude takes no reply, and the turn says so", async (trial) => {
    const { model, agent, ui } = trial;
    await finish(trial);
    await trial.say([bash("touch escaped")]);
    await agent.allow();
    model.held = [];
    await trial.until(() => existsSync(trial.world.path("project/escaped")) && model.held.length);
    await agent.interrupt();
    const { ref } = await trial.sessionIs("idle");
    model.held = undefined;
    await ui.call("session.reopen", { ref });
    const turn = await trial.turn("stopped");
    await trial.answer(turn, { reply: "Go on" });
    await assertNotApplied(ui, turn, /stopped/);
  });

  trying("a reply of 1 MiB arrives whole", async (trial) => {
    const turn = await finish(trial);
    const reply = "é line\n".repeat(1 << 17);
    await trial.answer(turn, { reply });
    await assertApplied(trial.ui, turn);
    await trial.until(() => trial.model.told.includes(reply));
    await trial.sessionIs("idle");
  });

  trying(
    "after /clear, /branch or /resume one session is listed, and takes a reply",
    async (trial) => {
      const { sessionId: first } = await finish(trial);
      for (const command of ["/clear", "/branch", `/resume ${first}`]) {
        const [{ sessionId }] = await trial.sessions();
        await trial.agent.prompt(command);
        await trial.until(async () => {
          const [session, ...others] = await trial.sessions();
          return session?.canStop && session.sessionId !== sessionId && !others.length;
        });
        const turn = await finish(trial);
        await trial.reply(turn);
        await trial.turn("finished");
        await assertApplied(trial.ui, turn);
      }
    },
  );

  trying("nothing wakes the mod's process", async (trial) => {
    await finish(trial);
    const [listener, ...others] = trial.world.processes(/^planlatch mod/);
    const switches = () => procFile(listener, "status").match(/^voluntary_ctxt.*/m)[0];
    const before = switches();
    await delay(1200);
    assert.deepEqual([switches(), others], [before, []]);
  });

  trying("a nested headless run has no pane, and leaves no turn", async (trial) => {
    const { agent, model, world } = trial;
    rmSync(world.path("project/go"), { force: true });
    world.write("project/nested.sh", `${agent.headless("NESTED").join(" ")} --allowedTools Bash`);
    model.forget();
    model.on(/^NESTED/m, [bash("until [ -e go ]; do sleep 0.1; done")]);
    await trial.say([bash("sh nested.sh")]);
    await trial.answer(await trial.pending("permission"), { allowed: true });
    const nested = await trial.doing(/until/);
    assert.deepEqual([nested.terminal, nested.canStop], [undefined, undefined]);
    world.write("project/go", "");
    await trial.turn("finished");
  });

  trying("--continue in a second terminal is a session of its own", async (trial) => {
    const { agent, world } = trial;
    const turn = await finish(trial);
    const second = await Terminal.open(world, [...agent.argv, "--continue"], { env: agent.env });
    const both = await until(
      async () => [await trial.sessions()].find(({ length }) => length === 2),
      async () => JSON.stringify(await trial.sessions()) + (await second.screen()),
    );
    assert.equal(both[0].sessionId, both[1].sessionId);
    assert.notEqual(both[0].terminal.tmuxSocket, both[1].terminal.tmuxSocket);
    await second.close();
    await trial.until(async () => (await trial.sessions()).length === 1);
    assert.equal((await trial.sessionIs("idle")).terminal.tmuxSocket, agent.terminal.socket);
    assert.equal((await trial.turn("finished")).requestId, turn.requestId);
  });
}
