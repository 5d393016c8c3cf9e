// The released version is installed and set up, and this one is then installed over it.
import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { build, releasedBuild, requireReleasedBuild, scenario } from "../../support/world.mjs";
import { DIALOG, propose, startCopilot } from "./start.mjs";

requireReleasedBuild();

async function install(world, from) {
  const prefix = world.path("prefix");
  mkdirSync(prefix, { recursive: true });
  const files = [
    "bin/planlatch",
    "bin/planlatch-terminal",
    "bin/planlatch-setup",
    "share/planlatch",
  ];
  const built = files.filter((file) => existsSync(join(from, file)));
  await world.output(["cp", "-r", "--parents", "--remove-destination", ...built, prefix], {
    cwd: from,
  });
  world.env.PATH = `${prefix}/bin:${world.env.PATH}`;
}

scenario("the extension that the released setup wrote loads the new adapter", async (world) => {
  await install(world, releasedBuild);
  await world.output(["planlatch", "setup", "--no-service", "copilot"]);
  await install(world, build);
  const { answer, model, confirmed } = await propose(world, {
    install: false,
    settings: { enabledFeatureFlags: { EXTENSIONS: true } },
  });
  await answer({ approved: true });
  assert.match((await model.after("exit")).told, /Plan approved/);
  assert.equal((await confirmed()).applied, true);
});

scenario("a Copilot that still has the released modules loaded asks by itself", async (world) => {
  await install(world, releasedBuild);
  const { terminal, model } = await startCopilot(world, { prompt: "JUSTTALK" });
  await terminal.see("TURN-ENDED");
  await install(world, build);
  await terminal.enter("MAKEPLAN");
  await terminal.see(DIALOG);
  assert.deepEqual([await world.json("list"), model.calls.at(-1).after], [[], "plan"]);
  await terminal.press("Enter");
  assert.match((await model.after("exit")).told, /Plan approved/);
});
