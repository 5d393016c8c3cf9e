// Claude's own dialog beside planlatch, on the real interactive CLI.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isRunning } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { BATCHED, DIALOG, startClaude } from "./start.mjs";
import { sessionIn } from "../waits.mjs";

const dismiss = (terminal, key) => terminal.pressUntil(key, (screen) => !screen.includes(DIALOG));

async function choose(terminal, label) {
  const [, number] = (await terminal.see(DIALOG)).match(new RegExp(`(\\d)\\. ${label}`));
  await dismiss(terminal, number);
}

async function endsAs(world, act, options) {
  const claude = await startClaude(world, options);
  const ui = await world.ui();
  const { requestId } = await ui.onePending();
  await claude.terminal.see(DIALOG);
  // The edit that follows an approval has a hook of its own.
  const hooks = world.processes(/ hook /);
  assert.notDeepEqual(hooks, []);
  await act(claude.terminal);
  const record = await ui.recordWhen(requestId, ({ state }) => state === "cancelled");
  await until(() => !world.processes(/ hook /).some((pid) => hooks.includes(pid)));
  assert.deepEqual(await ui.pending(), []);
  return { ...claude, answeredElsewhere: record.answeredElsewhere };
}

scenario("an approval in the dialog is recorded, and the hook goes", async (world) => {
  const { answeredElsewhere, editAsks } = await endsAs(world, (terminal) =>
    choose(terminal, "Yes, manually"),
  );
  assert.deepEqual(answeredElsewhere, { approved: true, selectedAction: "interactive" });
  assert.equal(await editAsks(), true);
});

scenario("a rejection typed in the dialog is recorded with its text", async (world) => {
  const { answeredElsewhere, model } = await endsAs(world, async (terminal) => {
    await terminal.pressUntil("Up", (screen) => /❯ \d\. Tell Claude/.test(screen));
    await terminal.type("TYPED feedback");
    await terminal.see("TYPED feedback");
    await dismiss(terminal, "Enter");
  });
  assert.deepEqual(answeredElsewhere, { approved: false, feedback: "TYPED feedback" });
  assert.match((await model.after("exit")).told, /TYPED feedback/);
});

scenario("Esc is recorded as a rejection", async (world) => {
  const { answeredElsewhere } = await endsAs(world, (terminal) => dismiss(terminal, "Escape"));
  assert.deepEqual(answeredElsewhere, { approved: false });
});

scenario("approving with a cleared context is recorded as an approval", async (world) => {
  const settings = { showClearContextOnPlanAccept: true };
  const { answeredElsewhere } = await endsAs(
    world,
    (terminal) => choose(terminal, "Yes, clear context"),
    { settings },
  );
  assert.deepEqual(answeredElsewhere, { approved: true });
});

for (const [name, act] of [
  ["closed", (terminal) => terminal.close()],
  ["killed", async (terminal) => process.kill(await terminal.pid(), "SIGKILL")],
]) {
  scenario(
    `a Claude that is ${name} withdraws its plan and leaves nothing behind`,
    async (world) => {
      assert.equal((await endsAs(world, act)).answeredElsewhere, undefined);
      await world.noProcess(/session| hook /);
      const texts = ["-e", "ORIGINAL step", "-e", "MAKEPLAN"];
      assert.equal((await world.run(["grep", "-rl", ...texts, world.path("run")])).out, "");
    },
  );
}

for (const [name, prepare] of [
  ["no daemon", (world) => world.stopDaemon()],
  ["a frozen daemon", (world) => world.daemon.kill("SIGSTOP")],
]) {
  scenario(`with ${name}, the dialog works, and then the hook goes`, async (world) => {
    await prepare(world);
    const { terminal, model, noHookIsLeft } = await startClaude(world);
    await choose(terminal, "Yes, manually");
    assert.equal((await model.after("exit")).failed, false);
    await noHookIsLeft();
    assert.doesNotMatch(await terminal.screen(), /hook error/i);
    if (world.daemon) world.daemon.kill("SIGCONT");
    else await world.startDaemon();
    await until(async () => (await world.json("list")).length === 0);
  });
}

scenario("if the session's process is killed, the dialog's approval holds", async (world) => {
  const { terminal, editAsks } = await startClaude(world);
  await (await world.ui()).onePending();
  process.kill(world.processes(/^planlatch session/)[0], "SIGKILL");
  await choose(terminal, "Yes, manually");
  assert.equal(await editAsks(), true);
});

/** Settings with a hook that kills the session's process at that event, before ours has it. */
async function killingAt(world, event, matcher) {
  const { hooks } = JSON.parse(
    await world.output(["planlatch", "hook", "claude-code", "--print-settings"]),
  );
  const victim = world.path("victim");
  const kill = `if grep -q '"tool_name":"${matcher}"' "$0"; then kill -9 $(cat ${victim}); fi`;
  const script = `cat > "$0"; ${kill}; exec planlatch hook claude-code < "$0"`;
  hooks[event] = [
    { hooks: [{ type: "command", command: "sh", args: ["-c", script, world.path("event")] }] },
  ];
  return { hooks, ...BATCHED.settings };
}

for (const [event, tool, words] of [
  ["PostToolUse", "ExitPlanMode", /planlatch failed before/],
  ["PreToolUse", "Bash", /only to leave plan mode/],
]) {
  scenario(`exit_only holds if the session's process is killed at ${event}`, async (world) => {
    const settings = await killingAt(world, event, tool);
    const options = { ...BATCHED, settings, install: false };
    const { terminal, model } = await startClaude(world, options);
    const ui = await world.ui();
    const { requestId } = await ui.onePending();
    await terminal.see(DIALOG);
    const [victim] = world.processes(/^planlatch session/);
    world.write("victim", `${victim}`);
    await ui.respond(requestId, { approved: true, selectedAction: "exit_only" });
    await terminal.see(words);
    await until(() => !isRunning(victim));
    await sessionIn(ui, "idle");
    assert.equal(existsSync(world.path("project/ran.txt")), false);
    assert.equal(model.calls.at(-1).after, "plan");
  });
}

scenario("with no plan file, the hook goes and the dialog works", async (world) => {
  const { terminal, model } = await startClaude(world, { plans: [null] });
  await terminal.see("Exit plan mode?");
  await world.noProcess(/ hook /);
  await terminal.pressUntil("1", (screen) => !screen.includes("Exit plan mode?"));
  assert.equal((await model.after("exit")).failed, false);
});

scenario(
  "a plan that is proposed while the daemon is stopped arrives when it starts",
  async (world) => {
    const { terminal, model, editAsks } = await startClaude(world);
    await terminal.see(DIALOG);
    await delay(2000);
    await world.startDaemon();
    const ui = await world.ui();
    const { requestId } = await ui.onePending();
    await world.output(["planlatch", "approve", requestId]);
    assert.match((await model.after("exit")).told, /approved your plan/);
    assert.equal(await editAsks(), true);
    await ui.recordWhen(requestId, ({ applied }) => applied === true);
  },
  { daemon: false },
);

scenario(
  "where a rule says to ask, an approval leaves the plan shown as waiting",
  async (world) => {
    const settings = { permissions: { ask: ["ExitPlanMode"] } };
    const { terminal, model, noHookIsLeft } = await startClaude(world, { settings });
    const ui = await world.ui();
    const { requestId } = await ui.onePending();
    await terminal.see(DIALOG);
    await ui.respond(requestId, { approved: true });
    const reminder = await ui.onePending(requestId);
    assert.match(reminder.summary, /Still waiting in Claude Code's terminal/);
    assert.equal((await ui.get(requestId)).applied, false);
    assert.equal(model.calls.at(-1).after, "plan");

    await choose(terminal, "Yes, manually");
    await ui.recordWhen(reminder.requestId, ({ state }) => state === "cancelled");
    assert.equal((await model.after("exit")).failed, false);
    await noHookIsLeft();
  },
);
