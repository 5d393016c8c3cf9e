// The real Claude Code, with the settings that the released setup wrote and today's program.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { bin, releasedBin, requireReleasedBuild, scenario } from "../../support/world.mjs";
import { BATCHED, DIALOG, startClaude } from "./start.mjs";

requireReleasedBuild();

async function approveToExit(world, options = {}) {
  const print = [`${releasedBin}/planlatch`, "hook", "claude-code", "--print-settings"];
  const released = JSON.parse((await world.output(print)).replaceAll(releasedBin, bin));
  const settings = { ...options.settings, ...released };
  const claude = await startClaude(world, { ...options, settings, install: false });
  const ui = await world.ui();
  const { requestId } = await ui.onePending();
  await claude.terminal.see(DIALOG);
  await ui.respond(requestId, { approved: true, selectedAction: "exit_only" });
  return { ...claude, record: await ui.recordWhen(requestId, (record) => "applied" in record) };
}

scenario("exit_only works as it did", async (world) => {
  const { terminal, record } = await approveToExit(world);
  await terminal.see("only to leave plan mode");
  assert.equal(record.applied, true);
});

scenario("a call that came with the plan does not run", async (world) => {
  const { terminal } = await approveToExit(world, { batched: BATCHED.batched });
  await terminal.see("This call came with a plan");
  assert.equal(existsSync(world.path("project/ran.txt")), false);
});
