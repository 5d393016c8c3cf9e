// Claude's own dialog beside planlatch, on the real interactive CLI.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { DIALOG, startClaude } from "./claude.mjs";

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
  await act(claude.terminal);
  const record = await ui.recordWhen(requestId, ({ state }) => state === "cancelled");
  await world.noProcess(/ hook /);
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
      await until(() => readdirSync(world.path("run/planlatch/claude-code")).length === 0);
    },
  );
}

for (const [name, prepare, options] of [
  ["no daemon", (world) => world.stopDaemon()],
  ["a frozen daemon", (world) => world.daemon.kill("SIGSTOP")],
  ["no plan file", () => {}, { plans: [null] }],
]) {
  scenario(`with ${name}, the hook goes and the dialog works`, async (world) => {
    delete world.env.PLANLATCH_PATIENCE_MS;
    await prepare(world);
    const { terminal, model, editAsks } = await startClaude(world, options);
    const [dialog] = (await terminal.see(/Would you like to proceed|Exit plan mode\?/)).match(
      /Would you like to proceed|Exit plan mode\?/,
    );
    await world.noProcess(/ hook /);
    assert.doesNotMatch(await terminal.screen(), /hook error/i);
    await terminal.pressUntil(options ? "1" : "2", (screen) => !screen.includes(dialog));
    assert.equal((await model.after("exit")).failed, false);
    assert.equal(await editAsks(), true);
  });
}
