// What is particular to the turns of a Gemini that was set up with --replies.
import assert from "node:assert/strict";
import { assertApplied, assertNotApplied } from "../agents/waits.mjs";
import { backgroundCommand } from "./background_command.mjs";
import { hangUp } from "./hang_up.mjs";

const HOOK = / hook gemini/;
const SESSION = /^planlatch session/;

/** The terminal tells the time of its last output only roughly. */
const STILL_SCREEN_SECONDS = 40;

async function finish(trial) {
  trial.model.forget();
  await trial.say();
  return trial.turn("finished");
}

/** Waits for the turn that says that Gemini has been let go. */
async function released(trial, outcome) {
  const isReleased = ({ ask }) => ask.outcome === outcome && /no longer/.test(ask.whyNoReply);
  const turn = await trial.until(async () => (await trial.turns()).find(isReleased));
  await trial.world.noProcess(HOOK);
  return turn;
}

function replies(trying) {
  trying("replies follow each other, and each turn has only its last message", async (trial) => {
    const { model, world } = trial;
    const first = await finish(trial);
    model.lastWords = "SECOND";
    await trial.reply(first, undefined, [
      ["read_file", { file_path: world.write("project/a", "") }],
    ]);
    const second = await trial.turn("finished");
    assert.equal(second.ask.message, "SECOND");
    model.lastWords = "Write `<!-- this -->` there.";
    await trial.reply(second);
    assert.ok((await trial.turn("finished")).ask.message.endsWith(model.lastWords));
    model.lastWords = "TURN-ENDED";
    for (const turn of [first, second]) await assertApplied(trial.ui, turn);
  });

  trying("a reply that Esc overtakes is not sent", async (trial) => {
    const { agent, world } = trial;
    const turn = await finish(trial);
    const [session] = world.processes(SESSION);
    process.kill(session, "SIGSTOP");
    await trial.reply(turn, "Too LATE");
    await agent.interrupt();
    await agent.terminal.see(/TURN-ENDED\s+ℹ Request cancelled\.(?![^]*TURN-ENDED)/);
    process.kill(session, "SIGCONT");
    await assertNotApplied(trial.ui, turn, /./);
    await world.noProcess(HOOK);
    await finish(trial);
    assert.doesNotMatch(await agent.screen(), /Too LATE/);
    assert.doesNotMatch(JSON.stringify(trial.model.lastRequest), /Too LATE/);
  });

  trying("a reply that Esc cancels on its way is not applied, and is kept", async (trial) => {
    const { model } = trial;
    const turn = await finish(trial);
    await trial.holdModel(() => trial.reply(turn));
    await trial.agent.interrupt();
    await assertNotApplied(trial.ui, turn, /Esc/);
    model.held = undefined;
    const { requestId } = await released(trial, "failed");
    const { draft } = await trial.ui.call("draft.get", { requestId });
    assert.equal(draft.feedback, trial.prompt);
  });

  trying("a reply whose request fails has that error, and can be sent again", async (trial) => {
    const { agent, model } = trial;
    const turn = await finish(trial);
    model.failure = agent.failure;
    await trial.reply(turn);
    await assertNotApplied(trial.ui, turn, agent.showsError);
    const failed = await trial.turn("failed");
    model.failure = undefined;
    const { draft } = await trial.ui.call("draft.get", { requestId: failed.requestId });
    await trial.reply(failed, draft.feedback);
    await assertApplied(trial.ui, failed);
    await trial.turn("finished");
    assert.equal(JSON.stringify(model.lastRequest).split(trial.prompt).length, 2);
  });

  trying("a reply that another hook blocks is not applied", async (trial) => {
    const turn = await finish(trial);
    await trial.reply(turn, "a FORBIDDEN thing");
    await assertNotApplied(trial.ui, turn, /a hook blocked it/);
    await released(trial, "failed");
    assert.doesNotMatch(trial.model.told, /FORBIDDEN/);
  });
}

function prompts(trying) {
  trying("a turn's prompt has an @file's name, and not its text", async (trial) => {
    trial.world.write("project/keys.txt", "PASSWORD");
    await trial.agent.prompt((trial.prompt = "@keys.txt is to be read"));
    await trial.hears(/PASSWORD/);
    await trial.turn("finished");
  });
}

function releases(trying) {
  trying("Esc lets Gemini go, and the turn then takes no reply", async (trial) => {
    await finish(trial);
    await trial.agent.interrupt();
    const turn = await released(trial, "finished");
    assert.equal(turn.ask.message, "TURN-ENDED");
    await assert.rejects(trial.reply(turn), { code: -32602 });
  });

  trying("a prompt that is typed meanwhile goes once the turn is dismissed", async (trial) => {
    const { terminal } = trial.agent;
    const turn = await finish(trial);
    await terminal.see("press Esc to go on here");
    await terminal.type((trial.prompt = "Typed BEHIND"));
    await terminal.see(trial.prompt);
    await terminal.pressUntil("Enter", (screen) => screen.includes("Queued"));
    await trial.answer(turn, { dismissed: true });
    await trial.turn("finished");
  });

  trying("with no daemon nothing is held, and the turn arrives later", async (trial) => {
    const { model, world } = trial;
    await trial.holdModel();
    await world.stopDaemon();
    model.lastWords = "UNHELD";
    model.release();
    model.lastWords = "TURN-ENDED";
    await trial.agent.terminal.see(/UNHELD(?![^]*(esc to cancel|Executing Hook))/);
    await trial.startDaemon();
    assert.equal((await released(trial, "finished")).ask.message, "UNHELD");
  });

  trying("a session's process that is killed lets Gemini go", async (trial) => {
    await finish(trial);
    process.kill(trial.world.processes(SESSION)[0], "SIGKILL");
    await trial.world.noProcess(HOOK);
    assert.ok((await finish(trial)).ask.canReply);
  });
}

function usageLimit(trying) {
  trying("the dialog about a usage limit shows as a wait, and Stop as a failure", async (trial) => {
    const { agent, model } = trial;
    const { reply } = model;
    const error = { code: 429, message: "API-FAILED: quota exceeded, limit: 0" };
    model.reply = (_, response) =>
      response
        .writeHead(429, { "content-type": "application/json" })
        .end(JSON.stringify({ error }));
    await trial.type();
    await agent.terminal.see("Usage limit reached");
    const isWaiting = ({ state, message }) => state === "waiting" && /usage limit/.test(message);
    await trial.until(async () => (await trial.sessions()).some(isWaiting), STILL_SCREEN_SECONDS);
    model.reply = reply;
    await agent.terminal.pressUntil("2", (screen) => !screen.includes("Keep trying"));
    assert.match((await trial.turn("failed")).ask.error, /API-FAILED/);
    await trial.sessionIs("idle");
  });
}

export function geminiTurns(trying) {
  for (const part of [backgroundCommand, prompts, replies, releases, usageLimit, hangUp])
    part(trying);
}
