import assert from "node:assert/strict";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { startClaude } from "./claude/start.mjs";
import { hostClaude } from "./claude/host.mjs";
import { startCopilot } from "./copilot/start.mjs";

scenario(
  "Copilot and two Claude Codes wait in one inbox, ride out a restart, and each gets its own answer",
  async (world) => {
    const models = {};
    for (const [name, start] of Object.entries({
      Interactive: startClaude,
      Hosted: hostClaude,
      Copilot: startCopilot,
    })) {
      models[name] = (await start(world, { plans: [`# ${name}\n`] })).model;
      await until(async () => (await world.json("status")).pending === Object.keys(models).length);
    }
    const plans = await world.json("list");
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    assert.deepEqual(await world.json("list"), plans);

    for (const [i, name] of Object.keys(models).entries()) {
      await world.output(["planlatch", "approve", plans[i].requestId, "-m", `FOR-${name}`]);
    }
    for (const [name, model] of Object.entries(models)) {
      assert.deepEqual((await model.after("exit")).told.match(/FOR-\w+/g), [`FOR-${name}`]);
    }
  },
);
