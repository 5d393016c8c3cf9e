// Approving with the preselected choice keeps the real Claude Code in the mode that it had.
import assert from "node:assert/strict";
import { Terminal } from "../../support/terminal.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox } from "../../ui/inbox.mjs";
import { CLAUDE, prepareClaude } from "./start.mjs";
import { planning, proposing } from "./script.mjs";
import { assertApplied, pendingItems } from "../waits.mjs";

const FOOTERS = {
  acceptEdits: /accept edits on/,
  auto: /auto mode on/,
  bypassPermissions: /bypass permissions on/,
};

async function start(world, messages, argv, settings = {}) {
  const { env, model } = await prepareClaude(world, {
    script: { WORK: messages },
    settings: {
      skipDangerousModePermissionPrompt: true,
      skipAutoPermissionPrompt: true,
      ...settings,
    },
  });
  // Without IS_SANDBOX, Claude refuses bypass mode to root.
  const terminal = await Terminal.open(world, [CLAUDE, ...argv], {
    env: { ...env, IS_SANDBOX: "1" },
  });
  return { model, terminal };
}

/** Gives the record's priorMode, and the mode that Claude then shows. */
async function approve(world, terminal, keys = []) {
  const ui = await world.ui();
  const [plan] = await pendingItems(ui);
  const inbox = await openInbox(world);
  await inbox.step(["Enter"], "a approve");
  await inbox.answer("a", keys);
  await assertApplied(ui, plan);
  const screen = await terminal.see(/TURN-ENDED(?!.*plan mode on)/s);
  const mode = Object.keys(FOOTERS).find((mode) => FOOTERS[mode].test(screen));
  return [plan.priorMode, mode];
}

for (const mode of Object.keys(FOOTERS)) {
  scenario(`a session in ${mode} is in it again`, async (world) => {
    const { terminal } = await start(world, planning("# Plan\n"), [
      "--permission-mode",
      mode,
      "WORK",
    ]);
    assert.deepEqual(await approve(world, terminal), [mode, mode]);
  });
}

scenario("so is one that went into plan mode before its first prompt", async (world) => {
  const settings = { permissions: { defaultMode: "acceptEdits" } };
  const { terminal } = await start(world, proposing("# Plan\n"), [], settings);
  await terminal.see(FOOTERS.acceptEdits);
  await terminal.enter("/plan");
  await terminal.see("plan mode on");
  await terminal.enter("WORK");
  assert.deepEqual(await approve(world, terminal), ["acceptEdits", "acceptEdits"]);
});

scenario("another choice takes the mode away", async (world) => {
  const argv = ["--dangerously-skip-permissions", "WORK"];
  const { terminal } = await start(world, planning("# Plan\n"), argv);
  assert.deepEqual(await approve(world, terminal, ["1"]), ["bypassPermissions", undefined]);
});

scenario("passing through a mode with Shift+Tab does not grant it", async (world) => {
  const { terminal } = await start(world, proposing("# Plan\n"), ["--permission-mode", "default"]);
  await terminal.see("❯");
  await terminal.pressUntil("BTab", (screen) => screen.includes("plan mode on"));
  await terminal.enter("WORK");
  assert.deepEqual(await approve(world, terminal), [undefined, undefined]);
});
