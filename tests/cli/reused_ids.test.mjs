// A name that a person has read for one item never answers another.
import assert from "node:assert/strict";
import { permission, question } from "../support/asks.mjs";
import { onDisk } from "../support/history.mjs";
import { scenario } from "../support/world.mjs";

const FIRST = "3fa85f64-1111-4111-8111-111111111111";
const SECOND = "3fa85f64-2222-4222-8222-222222222222";

async function askAndDelete(world, requestId) {
  const agent = world.connect();
  await agent.request({ requestId, planContent: "# To staging" });
  const shown = await world.output(["planlatch", "show", requestId]);
  await agent.call("plan.cancel", { requestId });
  await world.output(["planlatch", "delete", requestId]);
  return shown;
}

const approvalIn = (shown) => shown.match(/^ {2}planlatch approve .*/m)[0];

async function assertRefused(world, why, ...args) {
  const { status, err } = await world.cli(...args);
  assert.equal(status, 2, args.join(" "));
  assert.match(err, why);
}

scenario("a deleted item's id answers its next one only with a digest", async (world) => {
  const stale = await askAndDelete(world, "deploy-hunter2");
  await askAndDelete(world, "q");
  await askAndDelete(world, "ask");
  await world.stopDaemon();
  assert.ok(!(await onDisk(world, "hunter2")));
  await world.startDaemon();
  const agent = world.connect();
  const { result } = await agent.request({
    requestId: "deploy-hunter2",
    planContent: "# To production",
  });
  await agent.ask(question({ requestId: "q" }));
  await agent.ask(permission({ requestId: "ask" }));
  for (const args of [
    ["approve", "deploy-hunter2"],
    ["approve", " DEPLOY-hunter2 "],
    ["reject", "deploy-hunter2"],
    ["answer", "q", "Redis"],
    ["approve", "ask"],
  ])
    await assertRefused(world, /has also named another item, so this needs --digest/, ...args);
  assert.match((await world.run(["sh", "-c", approvalIn(stale)])).err, /nothing was approved/);
  assert.equal((await agent.sync()).waiting, 3);

  const shown = await world.output(["planlatch", "show", "deploy-hunter2"]);
  assert.match(shown, /To production/);
  await world.output(["sh", "-c", approvalIn(shown)]);
  assert.equal((await result).response.approved, true);
});

scenario("the start of a deleted item's id stands for no other item", async (world) => {
  const agent = world.connect();
  await agent.request({ requestId: FIRST });
  await agent.call("plan.cancel", { requestId: FIRST });
  await world.output(["planlatch", "delete", "--before", "2999-01-01"]);
  await askAndDelete(world, "deploy-staging");
  for (const requestId of [SECOND, "deploy-production"]) await agent.request({ requestId });
  for (const start of ["3fa8", "3fa85f", "3fa85f64", "3fa85f64-", "deploy"])
    await assertRefused(world, /may mean an item that has been deleted/, "approve", start);
  await agent.request({ requestId: "deploy" });
  await assertRefused(world, /needs --digest/, "approve", "deploy");
  for (const name of [SECOND, "deploy-p"]) await world.output(["planlatch", "approve", name]);
});

scenario("a whole id that was short for an ended item needs a digest", async (world) => {
  const agent = world.connect();
  await agent.request({ requestId: FIRST });
  await agent.call("plan.cancel", { requestId: FIRST });
  await agent.request({ requestId: "3fa8" });
  await assertRefused(world, /needs --digest/, "approve", "3fa8");
});
