// Turns of a Claude Code that is set up or started in a way of its own.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { allProcesses, isRunning, procFile } from "../../support/processes.mjs";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { answer, assertApplied, logging, pendingItems, ran, sessionIn } from "../waits.mjs";
import { bash } from "./script.mjs";
import { CLAUDE, prepareClaude, shellHook, startClaude } from "./start.mjs";

const turnsOf = async (ui) => (await ui.call("item.list", { kind: "turn" })).items;

const turnOn = (ui, prompt, condition = () => true) =>
  until(
    async () => (await turnsOf(ui)).find((turn) => turn.prompt === prompt && condition(turn)),
    async () => JSON.stringify([await turnsOf(ui), await ui.call("session.list")]),
  );

const takesReply = ({ ask }) => ask.canReply;

scenario("a Stop that another hook blocks is no ending", async (world) => {
  const ui = world.connect();
  await ui.call("ui.register", { name: "test", turns: true });
  const once = `grep -q '"stop_hook_active":true' || { sleep 0.5; echo AGAIN >&2; exit 2; }`;
  const { model } = await startClaude(world, {
    mode: "default",
    prompt: "WORK",
    script: { WORK: [[], [bash(logging("again"))]] },
    settings: { hooks: { Stop: shellHook(once) } },
  });
  const [prompt] = await pendingItems(ui);
  assert.doesNotMatch(JSON.stringify(ui.notifications), /TURN-ENDED/);
  model.lastWords = "REALLY-ENDED";
  await answer(ui, prompt, { allowed: true });
  assert.equal((await turnOn(ui, "WORK")).ask.message, "REALLY-ENDED");
});

scenario("a subscription's limit says when it lifts", async (world) => {
  const ui = await world.ui();
  const { model, env } = await prepareClaude(world, { script: {} });
  const lifts = Math.floor(Date.now() / 1000) + 3600;
  const limit = { status: "rejected", reset: lifts, "representative-claim": "five_hour" };
  const headers = Object.entries(limit).map(([name, value]) => [
    `anthropic-ratelimit-unified-${name}`,
    value,
  ]);
  model.failure = { status: 429, headers: Object.fromEntries(headers) };
  await Terminal.open(world, [CLAUDE, "--permission-mode", "default", "WORK"], {
    env: { ...env, ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-dummy" },
  });
  const { ask } = await turnOn(ui, "WORK");
  assert.deepEqual([ask.outcome, Date.parse(ask.retryAt)], ["failed", lifts * 1000]);
  assert.match(ask.error, /limit/);
});

scenario("with no mod, turns still end, and say why they take no reply", async (world) => {
  const ui = await world.ui();
  const { model, env } = await prepareClaude(world, { script: {} });
  rmSync(world.path("home/.claude/skills"), { recursive: true });
  const argv = [CLAUDE, "--permission-mode", "default", "WORK"];
  const terminal = await Terminal.open(world, argv, { env });
  const { ask } = await turnOn(ui, "WORK");
  assert.deepEqual([ask.outcome, ask.message, ask.canReply], ["finished", "TURN-ENDED", undefined]);
  assert.match(ask.whyNoReply, /mod/);
  assert.equal((await sessionIn(ui, "idle")).canStop, undefined);
  model.failure = { status: 400 };
  await terminal.enter("MORE");
  assert.equal((await turnOn(ui, "MORE")).ask.outcome, "failed");
});

scenario("a reply leaves auto mode on", async (world) => {
  const ui = await world.ui();
  const settings = { hooks: { UserPromptSubmit: shellHook("cat > submitted") } };
  await startClaude(world, { mode: "auto", prompt: "WORK", script: {}, settings });
  const turn = await turnOn(ui, "WORK", takesReply);
  await answer(ui, turn, { reply: "MORE" });
  await turnOn(ui, "MORE");
  await assertApplied(ui, turn);
  const { prompt, permission_mode } = JSON.parse(world.read("project/submitted"));
  assert.deepEqual([prompt, permission_mode], ["MORE", "auto"]);
});

scenario("a headless run leaves a turn only if it is asked to", async (world) => {
  const ui = await world.ui();
  const { env } = await prepareClaude(world, { script: {} });
  await world.output([CLAUDE, "-p", "FIRST"], { env });
  await world.output([CLAUDE, "-p", "SECOND"], { env: { ...env, PLANLATCH_TURNS: "1" } });
  assert.equal((await turnOn(ui, "SECOND")).ask.message, "TURN-ENDED");
  assert.equal((await turnsOf(ui)).length, 1);
});

/** `claude --bg` leaves a service of its own running. */
async function endBackground(world) {
  const isOfWorld = (pid) =>
    procFile(pid, "environ").includes(`HOME=${world.env.HOME}\0`) &&
    /^([^\0 ]*\/)?claude[\0 ]/.test(procFile(pid, "cmdline")) &&
    isRunning(pid);
  await until(async () => {
    const left = allProcesses().filter(isOfWorld);
    if (left.length) await world.run(["sh", "-c", `kill -9 ${left.join(" ")}`]);
    return !left.length;
  });
}

scenario("claude --bg takes answers and replies, and its own claude -p none", async (world) => {
  const ui = await world.ui();
  world.write("project/nested.sh", `${CLAUDE} --permission-mode default -p NESTED && touch done`);
  const { env } = await prepareClaude(world, {
    script: { WORK: [[bash("sh nested.sh")]], NESTED: [[bash(logging("nested"))]] },
  });
  world.defer(() => endBackground(world));
  await world.output([CLAUDE, "--permission-mode", "default", "--bg", "WORK"], { env });
  await answer(ui, (await pendingItems(ui))[0], { allowed: true });
  const turn = await turnOn(ui, "WORK", takesReply);
  assert.deepEqual([existsSync(world.path("project/done")), ran(world)], [true, []]);
  await answer(ui, turn, { reply: "MORE" });
  await turnOn(ui, "MORE");
  await assertApplied(ui, turn);
});

scenario(
  "a session that /fork starts leaves turns, though it runs below an agent",
  async (world) => {
    const ui = await world.ui();
    const { terminal } = await startClaude(world, { mode: "default", prompt: "WORK", script: {} });
    world.defer(() => endBackground(world));
    const { sessionId } = await turnOn(ui, "WORK");
    await terminal.type("/fork look around");
    await terminal.see("/fork look around");
    await terminal.pressUntil("Enter", (screen) => screen.includes("session running"));
    await until(async () => (await turnsOf(ui)).some((turn) => turn.sessionId !== sessionId));
  },
);
