// What the daemon does for a client that stands in for another daemon's agents.
import assert from "node:assert/strict";
import { question } from "../support/asks.mjs";
import { scenario } from "../support/world.mjs";

const imported = { machine: "box1", createdAt: "2026-01-31T09:00:00.000Z", own: [1] };
const yes = { approved: true };

scenario("an answer with the nonce of an earlier asking is refused", async (world) => {
  const [ui, first] = [await world.ui(), world.connect()];
  await first.request({ requestId: "p" });
  const { nonce, digest } = await ui.get("p");
  first.hangUp();
  await ui.recordWhen("p", ({ state }) => state === "abandoned");
  await ui.request({ requestId: "p" });
  await assert.rejects(ui.respond("p", yes, { digest, nonce }), { code: -32003 });
  await assert.rejects(ui.respond("p", yes, { digest, nonce: "" }), { code: -32003 });
  const by = { name: "ana", receipt: "r" };
  const { plan } = await ui.respond("p", yes, { nonce: (await ui.get("p")).nonce, by });
  assert.deepEqual(plan.answeredBy, { ...by, pid: process.pid });
});

scenario("an imported answer is kept as undelivered until it is confirmed", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "p", imported });
  await ui.respond("p", yes);
  assert.equal((await world.json("delete", "--before", "now")).plans, 0);
  const undelivered = async () =>
    (await ui.call("item.list", { state: "answered", undelivered: true })).items;
  const [item] = await undelivered();
  assert.deepEqual([item.imported, item.createdAt], [imported, imported.createdAt]);
  const confirm = async (applied) =>
    (await ui.call("item.confirm", { requestId: "p", applied })).success;
  assert.equal(await confirm(true), true);
  assert.deepEqual(await undelivered(), []);
  assert.deepEqual([await confirm(false), await confirm(true)], [true, false]);
});

scenario("a mark outlasts a restart, and only UIs of items hear of it", async (world) => {
  const [ofPlans, ofItems] = [await world.ui(), world.connect()];
  await ofItems.request({ requestId: "p", imported });
  await ofItems.call("ui.register", { items: true });
  await ofItems.call("item.mark", { requestId: "p", unreachable: true });
  assert.deepEqual(await ofItems.announced(), ["item.updated p pending"]);
  assert.deepEqual(await ofPlans.announced(), ["plan.requested p pending"]);
  await world.stopDaemon();
  await world.startDaemon();
  const ui = await world.ui();
  assert.equal((await ui.get("p")).unreachable, true);
  assert.equal((await ui.respond("p", yes)).plan.unreachable, undefined);
});

scenario("the agent socket cannot import, mark, or name who answered", async (world) => {
  const sandbox = world.connect(world.agentSocket);
  await sandbox.ask(question({ requestId: "q", imported }));
  await assert.rejects(sandbox.call("item.mark", { requestId: "q", unreachable: true }), {
    code: -32001,
  });
  await sandbox.call("item.cancel", { requestId: "q", answeredElsewhere: {}, by: { name: "ana" } });
  const item = await world.connect().call("item.get", { requestId: "q" });
  assert.deepEqual([item.imported, item.answeredBy], [undefined, undefined]);
});
