// What the daemon shows for a while, and puts on no disk.
import assert from "node:assert/strict";
import { permission } from "../support/asks.mjs";
import { onDisk } from "../support/history.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason: "It holds a key" };
const prompt = "Deploy with sk-SECRET";
const texts = async (world) => (await world.json("prompts")).map((record) => record.prompt);

scenario("a blocked prompt's text can be had back, and is on no disk", async (world) => {
  const ui = await world.ui();
  const { id } = await ui.call("prompt.report", { outcome, prompt });
  assert.deepEqual(await texts(world), [prompt]);
  assert.equal(onDisk(world, "It holds a key"), true);
  assert.equal(onDisk(world, "SECRET"), false);
  assert.equal((await ui.call("prompt.get", { id })).prompt, prompt);
  assert.equal(ui.notifications[0].params.prompt, prompt);
  const exported = JSON.parse(await world.output(["planlatch", "export", "--prompts"]));
  assert.deepEqual([exported.outcome, exported.prompt], [outcome, undefined]);

  await world.stopDaemon();
  await world.startDaemon();
  assert.deepEqual(await texts(world), [undefined]);
});

scenario("one blocked prompt is deleted by its id, and older history stays", async (world) => {
  const ui = await world.ui();
  await ui.call("prompt.report", { outcome, prompt: "older" });
  const { id } = await ui.call("prompt.report", { outcome, prompt });
  assert.deepEqual(await world.json("delete", "--prompt", `${id}`), { plans: 0, prompts: 1 });
  assert.deepEqual(await texts(world), ["older"]);
  await assert.rejects(ui.call("prompt.get", { id }), { code: -32002 });
  assert.match(
    (await world.cli("delete", "--prompt", `${id}`)).err,
    /no blocked prompt has the id/,
  );
  for (const usage of [["1.5"], ["x"], ["1", "--before", "now"], ["1", "some-item"]])
    assert.equal((await world.cli("delete", "--prompt", ...usage)).status, 2);
  assert.deepEqual(await texts(world), ["older"]);
});

scenario("a flood of blocked prompts takes only its own socket's oldest texts", async (world) => {
  const [ui, sandbox] = [world.connect(), world.connect(world.agentSocket)];
  await ui.call("prompt.report", { outcome, prompt });
  for (let i = 0; i < 40; i++)
    await sandbox.call("prompt.report", { outcome, prompt: "x".repeat(1 << 20) });
  const { outcomes } = await ui.call("prompt.list", { brief: true });
  assert.deepEqual(
    outcomes.map((record) => [record.prompt?.length, record.cut]),
    [...Array(31).fill([2048, true]), ...Array(9).fill([undefined, undefined]), [21, undefined]],
  );
  assert.equal((await ui.call("prompt.list")).outcomes.length, 8);
});

scenario("a file's old text is shown while its item waits, and never stored", async (world) => {
  const preview = "-PASSWORD=hunter2\n+PASSWORD=";
  const params = permission({ requestId: "w", preview }, { detail: "+PASSWORD=" });
  const get = () => world.connect().call("item.get", { requestId: "w" });
  await world.connect().ask(params);
  assert.equal((await get()).preview, preview);

  await world.stopDaemon("SIGKILL");
  await world.startDaemon();
  const ui = world.connect();
  await ui.call("ui.register", { items: true });
  await world.connect().ask(params);
  await until(() => ui.notifications.some(({ params }) => params.preview === preview));
  await ui.call("item.mark", { requestId: "w", unreachable: true });
  assert.equal((await get()).preview, preview);

  const { item } = await ui.call("item.answer", { requestId: "w", answer: { allowed: false } });
  assert.deepEqual([item.preview, (await get()).preview], [undefined, undefined]);
  assert.deepEqual([onDisk(world, "+PASSWORD="), onDisk(world, "hunter2")], [true, false]);
});
