// What is particular to Codex's turns: its limits, its shared server, and running without that.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { assertApplied, assertNotApplied, logging } from "../../agents/waits.mjs";
import { procFile } from "../../support/processes.mjs";
import { CODEX, stopServers } from "../drivers/codex.mjs";
import { SPAWN, askInPassing, shell, untilFile } from "./waits.mjs";

async function finish(trial, steps) {
  trial.model.forget();
  await trial.say(steps);
  return trial.turn("finished");
}

async function startCommand(trial, name) {
  trial.model.forget();
  await trial.say([shell(untilFile(name), { yield_time_ms: 30_000 })]);
  await trial.doing(new RegExp(`^shell: .*until \\[ -e ${name} `));
}

async function review(trial, subject) {
  trial.model.forget();
  await trial.agent.prompt(`/review ${(trial.prompt = subject)}`);
}

async function assertNothingIsLeft(trial) {
  await trial.until(async () => !(await trial.sessions()).length);
  await trial.until(async () => !(await trial.turns()).length);
}

async function restart({ agent }, ...flags) {
  await agent.stop();
  agent.argv = [CODEX, ...flags];
  await agent.start();
}

async function assertDied(trial) {
  const turn = await trial.turn("died");
  assert.match(turn.ask.error, /Its last step: shell: .*until/);
  await trial.answer(turn, { dismissed: true });
  await assertNothingIsLeft(trial);
}

/** These hold with the shared server and without it. */
function eitherWay(trying, how) {
  trying(`${how}, a usage limit says when it lifts`, async (trial) => {
    const { model } = trial;
    const { reply } = model;
    const liftsAt = Math.floor(Date.now() / 1000) + 3600;
    const headers = {
      "x-codex-primary-used-percent": 100,
      "x-codex-primary-window-minutes": 300,
      "x-codex-primary-reset-at": liftsAt,
    };
    const error = { type: "usage_limit_reached", resets_at: liftsAt };
    model.reply = (_, response) => response.writeHead(429, headers).end(JSON.stringify({ error }));
    await trial.type();
    const { ask } = await trial.turn("failed");
    model.reply = reply;
    assert.match(ask.error, /hit your usage limit/);
    assert.equal(Date.parse(ask.retryAt), liftsAt * 1000);
  });

  trying(`${how}, a command in the background is named until it ends`, async (trial) => {
    const name = `ends-${how.split(" ")[0]}`;
    const turn = await finish(trial, [shell(untilFile(name), { yield_time_ms: 250 })]);
    assert.equal(turn.notice, `Still running: ${untilFile(name)}`);
    trial.world.write(`project/${name}`, "");
    await trial.until(async () => !(await trial.sessionIs("idle")).activity);
  });

  trying(`${how}, /compact leaves the last turn as it is`, async (trial) => {
    const { requestId } = await finish(trial);
    await trial.agent.prompt("/compact");
    await trial.agent.terminal.see(/Context compacted/);
    assert.equal((await trial.turn("finished")).requestId, requestId);
  });

  trying(`${how}, /clear, /fork and /new take the old session away`, async (trial) => {
    for (const command of ["/clear", "/fork", "/new"]) {
      await finish(trial);
      await trial.agent.prompt(command);
      await assertNothingIsLeft(trial);
      await trial.agent.terminal.see(trial.agent.ready);
    }
  });

  trying(`${how}, quitting in mid-turn leaves nothing`, async (trial) => {
    await startCommand(trial, "never");
    await trial.agent.quit();
    await assertNothingIsLeft(trial);
    await restart(trial, ...trial.agent.argv.slice(1));
  });

  trying(`${how}, /review is a turn, as a thread's first and later`, async (trial) => {
    for (const subject of ["the first thing", "the second thing"]) {
      await review(trial, subject);
      assert.equal((await trial.turn("finished")).ask.message, "TURN-ENDED");
      await finish(trial);
    }
  });
}

function withServer(trying) {
  trying("a reply keeps the model, the effort, the approvals and the sandbox", async (trial) => {
    await restart(trial, "-m", "gpt-6-sol", "-s", "read-only", "-a", "never");
    const { model } = trial;
    const settings = () => {
      const { model: name, reasoning, input } = model.lastRequest;
      const rules = JSON.stringify(input).match(/<permissions instructions>.*?<\/permissions/g);
      return { name, reasoning, rules };
    };
    const turn = await finish(trial);
    const before = settings();
    assert.match(before.rules.join(), /read-only.*never/);
    await trial.reply(turn);
    await trial.turn("finished");
    await assertApplied(trial.ui, turn);
    assert.deepEqual(settings(), before);
    await trial.agent.quit();
    await assertNothingIsLeft(trial);
    await restart(trial);
  });

  trying("a goal is work from its start, and only its end is news", async (trial) => {
    const { model } = trial;
    await finish(trial);
    model.on(/Be done/, ["Not yet", ["update_goal", { status: "complete" }, "goals"], "ALL-DONE"]);
    await trial.holdModel(() => trial.agent.prompt(`/goal ${(trial.prompt = "Be done")}`));
    await trial.sessionIs("working");
    model.release();
    const turn = await trial.until(async () => (await trial.turns()).find(({ ask }) => !ask.quiet));
    assert.deepEqual([turn.prompt, turn.ask.message], ["Be done", "ALL-DONE"]);
  });

  trying("/review can be stopped, and then takes a reply", async (trial) => {
    const { model } = trial;
    await finish(trial);
    await trial.holdModel(() => review(trial, "a slow thing"));
    await trial.sessionIs("working");
    const turn = await trial.stop();
    model.held = undefined;
    await trial.reply(turn);
    await trial.turn("finished");
    await assertApplied(trial.ui, turn);
  });

  trying("a reply that a hook blocks comes back as a failure", async (trial) => {
    const turn = await finish(trial);
    await trial.answer(turn, { reply: "a FORBIDDEN reply" });
    await assertNotApplied(trial.ui, turn, /hook blocked/);
    assert.match((await trial.turn("failed")).ask.error, /did not arrive/);
    assert.doesNotMatch(trial.model.told, /FORBIDDEN/);
  });

  trying("a reply does not join a turn that began meanwhile", async (trial) => {
    const { agent, model, world } = trial;
    const turn = await finish(trial);
    await agent.terminal.type("!");
    await agent.prompt(`touch busy; ${untilFile("free")}`);
    await agent.terminal.see(/esc to interrupt/);
    await trial.answer(turn, { reply: "LATE reply" });
    await assertNotApplied(trial.ui, turn, /had begun another turn/);
    world.write("project/free", "");
    await trial.until(async () => !/esc to interrupt/.test(await agent.screen()));
    await finish(trial);
    assert.doesNotMatch(JSON.stringify(model.lastRequest), /LATE reply/);
  });

  trying("another terminal's turns and subagents wake no idle session", async (trial) => {
    const { agent, world } = trial;
    const { requestId, sessionId } = await finish(trial);
    const idle = world.processes(/^planlatch session/);
    const folder = dirname(world.write("project/other/README", ""));
    await trial.inSecondTerminal(["-C", folder, CODEX], async () => {
      await agent.prompt("/clear");
      await trial.say();
      const switches = () =>
        idle.map((pid) => procFile(pid, "status").match(/^voluntary_ctxt.*/m)?.[0]);
      const turnOf = async () =>
        (await trial.turns()).find(({ prompt }) => prompt === trial.prompt);
      await trial.until(turnOf);
      const live = (await trial.sessions()).find((each) => each.sessionId === sessionId);
      assert.equal(live.turnRequestId, requestId, "a /clear elsewhere leaves it listed");
      const before = switches();
      await trial.say([SPAWN]);
      await trial.hears(/NEW_TASK/);
      await trial.until(turnOf);
      // The process of a thread that Codex has closed meanwhile is gone.
      for (const [i, now] of switches().entries()) assert.equal(now ?? before[i], before[i]);
    });
  });

  trying("a server that is killed in mid-turn has died", async (trial) => {
    await startCommand(trial, "server");
    await stopServers(trial.world);
    await assertDied(trial);
    trial.world.write("project/server", "");
  });
}

function withoutServer(trying) {
  trying("without the server, a turn says why it takes no reply", async (trial) => {
    // A profile's name is no command, though it is spelled like one that runs headless.
    trial.world.write("home/.codex/review.config.toml", "");
    await restart(trial, "-p", "review");
    const { ask } = await finish(trial);
    assert.deepEqual([ask.message, ask.canReply], ["TURN-ENDED", undefined]);
    assert.match(ask.whyNoReply, /shared server/);
    assert.equal((await trial.sessionIs("idle")).canStop, undefined);
  });

  trying("without the server, a failure has its error, and Esc leaves nothing", async (trial) => {
    trial.model.failure = { status: 401 };
    await trial.type();
    assert.match((await trial.turn("failed")).ask.error, /401.*API-FAILED/);
    trial.model.failure = undefined;
    await startCommand(trial, "esc");
    await trial.agent.interrupt();
    await trial.sessionIs("idle");
    trial.world.write("project/esc", "");
    assert.deepEqual(await trial.turns(), []);
  });

  trying("without the server, a subagent's prompt and a question are waits", async (trial) => {
    const { agent, model, world } = trial;
    model.forget();
    await trial.say([askInPassing("Which hue?"), shell(untilFile("hue"))]);
    assert.match((await trial.sessionIs("waiting")).message, /asks a question/);
    world.write("project/hue", "");
    await trial.turn("finished");
    model.on(/NEW_TASK/, [agent.commandStep(logging("subagent"))]);
    await trial.say([SPAWN]);
    assert.match((await trial.sessionIs("waiting")).message, /subagent/);
    await agent.allow();
    await trial.sessionIs("idle");
  });

  eitherWay(trying, "without the server");

  trying("without the server, a Codex that is killed in mid-turn has died", async (trial) => {
    await startCommand(trial, "killed");
    await trial.agent.kill();
    await assertDied(trial);
    trial.world.write("project/killed", "");
  });

  trying("codex exec leaves a turn only if it is asked to", async (trial) => {
    const { agent, world } = trial;
    const run = (env) =>
      world.output(agent.headless((trial.prompt = "Run alone.")), {
        env: { ...agent.env, ...env },
      });
    await run();
    await assertNothingIsLeft(trial);
    await run({ PLANLATCH_TURNS: "1" });
    const { ask } = await trial.turn("finished");
    assert.deepEqual([ask.message, ask.canReply], ["TURN-ENDED", undefined]);
  });
}

export function codexTurns(trying) {
  eitherWay(trying, "with the server");
  withServer(trying);
  withoutServer(trying);
}
