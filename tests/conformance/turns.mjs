// How every agent's turns end, and what a reply or a stop does. The manual's table decides which
// are tried, and an agent must offer no more than that says.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { assertApplied } from "../agents/waits.mjs";

const LONG_MESSAGE = `${Array.from({ length: 80 }, (_, i) => `- Step ${i} of the work is done, and tested.`).join("\n")}\n\nShall I go on?`;
const AWKWARD_REPLY = '!ls; exit\n\n\t"Tabs", $HOME, `ticks`, <b>é 設計</b> and a last \\';
const WAITING_COMMAND = "touch began; until [ -e go ]; do sleep 0.1; done; rm began";

/** Something that must not happen would have happened within this time. */
const SETTLE_MS = 700;

async function finish(trial, { planning = false } = {}) {
  trial.model.forget();
  await trial.agent.setPlanning(planning);
  await trial.say();
  return trial.turn("finished");
}

/** The last reply has reached the model once, and its turn has ended. */
async function assertReplied(trial, turn) {
  const next = await trial.turn("finished");
  await assertApplied(trial.ui, turn);
  assert.equal(trial.model.told.split(trial.prompt).length, 2, trial.model.told.slice(-2000));
  return next;
}

async function startCommand(trial) {
  const { agent, model, world } = trial;
  for (const name of ["go", "began"]) rmSync(world.path(`project/${name}`), { force: true });
  model.forget();
  await agent.setPlanning(false);
  await trial.say([agent.commandStep(WAITING_COMMAND)]);
  const hasBegun = () => existsSync(world.path("project/began"));
  await trial.until(async () => hasBegun() || (await agent.shows("permission")));
  if (!hasBegun()) await agent.allow();
  await trial.until(hasBegun);
}

/** Leaves the agent waiting for a model that does not answer. */
async function holdModel(trial) {
  trial.model.forget();
  await trial.agent.setPlanning(false);
  await trial.holdModel();
  return trial.sessionIs("working");
}

function endings(trying, can) {
  trying("a finished turn waits, whole, until the next prompt", async (trial) => {
    const { model, ui } = trial;
    model.lastWords = LONG_MESSAGE;
    const turn = await finish(trial);
    model.lastWords = "TURN-ENDED";
    assert.equal(turn.ask.message.trim(), LONG_MESSAGE);
    assert.equal(turn.ask.canReply ?? false, can("reply to it"));
    assert.ok(turn.ask.canReply || turn.ask.whyNoReply, "it says why it takes no reply");
    const session = await trial.sessionIs("idle");
    assert.equal(session.canStop ?? false, can("stop it"));
    assert.equal((await ui.call("daemon.status")).waiting, 0);

    await holdModel(trial);
    await trial.until(async () => !(await trial.turns()).length);
    model.release();
    assert.equal((await trial.turn("finished")).ask.message.trim(), "TURN-ENDED");
    await assert.rejects(ui.call("item.get", { requestId: turn.requestId }), { code: -32002 });
  });

  if (can("see that it failed, and why"))
    trying("a failed turn has the agent's error, and its own prompt", async (trial) => {
      const { agent, model } = trial;
      await finish(trial);
      model.failure = agent.failure;
      await trial.type();
      const turn = await trial.turn("failed");
      model.failure = undefined;
      assert.match(turn.ask.error, agent.showsError);
      assert.doesNotMatch(turn.ask.message ?? "", /TURN-ENDED|Prompt number/);
      assert.equal((await trial.ui.call("daemon.status")).failed, 1);
      await agent.clearFailure?.();
      if (!can("reply to it")) return;
      await trial.reply(turn, "continue, please");
      await trial.turn("finished");
      await assertApplied(trial.ui, turn);
    });

  trying("a turn that is retried has not ended", async (trial) => {
    const { agent, model } = trial;
    await finish(trial);
    model.failure = agent.passingFailure;
    const failures = model.failures;
    await trial.type();
    if (can("see that it retries")) await trial.doing(/^Retrying/);
    else await trial.until(() => model.failures > failures);
    assert.deepEqual(await trial.turns(), []);
    model.failure = undefined;
    await trial.turn("finished");
  });

  if (can("see which tool it runs"))
    trying("a working session names its command", async (trial) => {
      await startCommand(trial);
      assert.ok((await trial.doing(/touch began/)).activeAt);
      trial.world.write("project/go", "");
      await trial.turn("finished");
      assert.equal((await trial.sessionIs("idle")).activity, undefined);
    });

  trying("a turn that the person stops in the agent leaves no item", async (trial) => {
    await startCommand(trial);
    await trial.agent.interrupt();
    const session = await trial.sessionIs("idle");
    trial.world.write("project/go", "");
    await delay(SETTLE_MS);
    assert.deepEqual([await trial.turns(), session.unseen], [[], undefined]);
  });
}

function replies(trying, Driver) {
  trying("a reply arrives once, exactly as it was typed", async (trial) => {
    const turn = await finish(trial);
    await trial.reply(turn, AWKWARD_REPLY);
    await assertReplied(trial, turn);
  });

  trying("a reply that starts with a slash is refused, or is no command", async (trial) => {
    const turn = await finish(trial);
    const sent = trial.reply(turn, "/help me with this");
    if (turn.ask.commandMarks?.includes("/")) return assert.rejects(sent, { code: -32602 });
    await sent;
    await assertReplied(trial, turn);
  });

  trying("a reply leaves a planning session planning", async (trial) => {
    const turn = await finish(trial, { planning: true });
    await trial.reply(turn);
    await assertReplied(trial, turn);
    assert.ok(trial.agent.isPlanningIn(trial.model.lastRequest), "the model is told so");
    assert.ok(await trial.agent.isPlanning());
  });

  trying("a turn outlasts a restart of the daemon, and takes a reply", async (trial) => {
    const { requestId } = await finish(trial);
    await trial.world.stopDaemon("SIGKILL");
    await trial.startDaemon();
    const turn = await trial.turn("finished");
    assert.equal(turn.requestId, requestId);
    await trial.reply(turn);
    await assertReplied(trial, turn);
  });

  trying("a dismissed turn comes back only on request, and takes a reply", async (trial) => {
    await trial.answer(await finish(trial), { dismissed: true });
    await delay(SETTLE_MS);
    assert.deepEqual(await trial.turns(), []);
    await trial.ui.call("session.reopen", { ref: (await trial.sessionIs("idle")).ref });
    const turn = await trial.turn("finished");
    assert.ok(turn.ask.quiet);
    if (Driver.isHeldForReply) return assert.ok(!turn.ask.canReply && turn.ask.whyNoReply);
    await trial.reply(turn);
    await assertReplied(trial, turn);
  });

  if (Driver.hasNoPromptBox) return;

  trying("a reply leaves a half-typed prompt as it is", async (trial) => {
    const { terminal } = trial.agent;
    const turn = await finish(trial);
    await terminal.type("HALF-typed");
    await terminal.see("HALF-typed");
    await trial.reply(turn);
    await assertReplied(trial, turn);
    await terminal.see("HALF-typed");
    assert.doesNotMatch(trial.model.told, /HALF-typed/);
    await terminal.pressUntil("C-u", (screen) => !screen.includes("HALF-typed"));
  });

  trying("a reply is no command while the prompt is in shell mode", async (trial) => {
    const { terminal, shellMode } = trial.agent;
    const turn = await finish(trial);
    await terminal.type("!");
    await terminal.see(shellMode);
    await trial.reply(turn, "touch ran-as-command");
    await assertReplied(trial, turn);
    assert.equal(existsSync(trial.world.path("project/ran-as-command")), false);
    await terminal.pressUntil(
      trial.agent.leavesShellKey ?? "BSpace",
      (screen) => !shellMode.test(screen),
    );
  });

  if (Driver.isHeldForReply) return;

  trying("a reply answers no dialog", async (trial) => {
    const { agent } = trial;
    const turn = await finish(trial);
    await agent.openPicker();
    await trial.reply(turn);
    await delay(SETTLE_MS);
    assert.match(await agent.screen(), agent.picker.shown);
    await agent.terminal.pressUntil("Escape", (screen) => !agent.picker.shown.test(screen));
    await assertReplied(trial, turn);
  });
}

function stops(trying, can) {
  trying("a stop ends the turn, and says if its command goes on", async (trial) => {
    await startCommand(trial);
    const turn = await trial.stop();
    await delay(SETTLE_MS);
    trial.world.write("project/go", "");
    await delay(SETTLE_MS);
    const wentOn = !existsSync(trial.world.path("project/began"));
    assert.equal(/^Still running/.test(turn.notice ?? ""), wentOn, turn.notice);
    await trial.agent.settleAfterStop?.(trial);
    await trial.sessionIs("idle");
  });

  trying("a stop ends a wait for the model, and a late one ends no later turn", async (trial) => {
    const { ref, turnId } = await holdModel(trial);
    const turn = await trial.stop();
    trial.model.held = undefined;
    await trial.agent.clearStoppedPrompt?.();
    await assert.rejects(trial.ui.call("session.stop", { ref, turnId }), { code: -32003 });
    if (!can("reply to it")) return;
    await trial.reply(turn);
    await assertReplied(trial, turn);
  });

  trying("a stop closes a plan's dialog, and approves nothing", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await trial.stop();
    await trial.assertWithdrawn(plan);
    await trial.assertNothingApproved();
  });
}

function stopsQuestion(trying) {
  trying("a stop closes a question's dialog", async (trial) => {
    const { agent, model } = trial;
    model.forget();
    await agent.setPlanning(agent.asksOnlyWhilePlanning ?? false);
    await trial.say([agent.questionStep()]);
    const question = await trial.pending("question");
    await trial.stop();
    await trial.assertWithdrawn(question);
    await trial.until(async () => !(await agent.shows("question")));
  });
}

export function turns(trying, can, Driver) {
  endings(trying, can);
  if (can("reply to it")) replies(trying, Driver);
  if (can("stop it")) stops(trying, can);
  if (can("stop it") && can("questions")) stopsQuestion(trying);
}

/** Each of these ends the agent, so they come last. */
export function turnsOfEndingAgent(trying) {
  trying("an agent that the person quits takes its turn with it", async (trial) => {
    await finish(trial);
    await trial.agent.quit();
    await trial.until(async () => !(await trial.sessions()).length);
    await trial.until(async () => !(await trial.turns()).length);
    await trial.agent.stop();
    await trial.agent.start();
  });

  trying("so does one whose terminal or editor is closed", async (trial) => {
    await finish(trial);
    await trial.agent.stop();
    await trial.until(async () => !(await trial.sessions()).length);
    await trial.until(async () => !(await trial.turns()).length);
    await trial.agent.start();
  });

  trying("an agent that is killed in mid-turn has died", async (trial) => {
    await startCommand(trial);
    await trial.agent.kill();
    const turn = await trial.turn("died");
    assert.ok(!turn.ask.canReply);
    await trial.until(async () => !(await trial.sessions()).length);
    trial.world.write("project/go", "");
  });
}
