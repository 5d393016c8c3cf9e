// Every limit, with the daemon's memory and CPU time capped.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { cpuTicks } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { capped, scenario } from "../support/world.mjs";

const MiB = 1 << 20;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const pastLimit = (message) => ({ code: -32004, message });

function limit(name, body, rlimits = []) {
  scenario(
    name,
    async (world) => {
      await world.startDaemon([], [...capped(world), ...rlimits]);
      await body(world);
    },
    { daemon: false },
  );
}

limit("10,000 pending plans, and 20,000 waiting calls, on one connection", async (world) => {
  const [agent, ui] = [world.connect(), world.connect()];
  await ui.call("ui.register", { watch: false });
  const request = (i) => agent.call("plan.request", { requestId: `p${i}`, summary: "s" });
  times(10_000, request);
  await assert.rejects(request("one more"), pastLimit(/10000 items/));
  times(10_000, request);
  await assert.rejects(request(0), pastLimit(/20000 calls/));
  await ui.respond("p0", { approved: true });
  await agent.request({});
  assert.equal((await world.connect().call("ui.register")).plans.length, 10_000);
});

limit("256 MiB of pending text", async (world) => {
  const agent = world.connect();
  const planContent = "x".repeat(8 * MiB - 1024);
  for (let i = 0; i < 32; i++) await agent.request({ planContent });
  await assert.rejects(agent.call("plan.request", { planContent }), pastLimit(/256 MiB/));
  await agent.request({});
  assert.equal((await agent.sync()).pending, 33);
});

limit("32 MiB of pending records for each socket, which a UI can still take in", async (world) => {
  const [own, flood] = [world.connect(), world.connect(world.agentSocket)];
  const long = "x".repeat(8 * MiB - 1024);
  for (const member of ["summary", "notice", "notice", "notice"])
    await flood.request({ [member]: long });
  const more = { summary: "x".repeat(8192) };
  await assert.rejects(flood.call("plan.request", more), pastLimit(/32 MiB/));
  await own.request(more);
  assert.equal((await world.connect().call("ui.register")).plans.length, 5);
});

limit("comments, ids, names and searches", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "p", planContent: "x".repeat(MiB) });
  const comment = (count) =>
    ui.respond(
      "p",
      { approved: false },
      { comments: times(count, () => ({ startLine: 1, endLine: 1, text: "" })) },
    );
  await assert.rejects(comment(1001), pastLimit(/1000 comments/));
  await assert.rejects(comment(1000), pastLimit(/8 MiB/));
  const long = "x".repeat(1025);
  await assert.rejects(ui.call("ui.register", { name: long }), pastLimit(/name/));
  await assert.rejects(ui.call("plan.list", { search: long }), pastLimit(/search/));
  ui.send(`{"jsonrpc":"2.0","id":"${long}","method":"daemon.status"}\n`);
  assert.equal((await ui.nextStray()).error.code, -32004);
});

limit("half-sent lines in total: the longest go, and others carry on", async (world) => {
  const hogs = times(40, () => world.connect(world.agentSocket));
  const bytes = Buffer.alloc(7 * MiB, "x");
  for (const hog of hogs) await hog.send(bytes);
  const refused = await until(() =>
    [hogs.filter((hog) => hog.strays.length)].find((list) => list.length >= 40 - 18),
  );
  assert.match(refused[0].strays[0].error.message, /half-sent/);
  const agent = world.connect(world.agentSocket);
  await agent.request({ planContent: "x".repeat(4 * MiB) });
  await refused[0].send("\n");
  assert.equal((await refused[0].sync()).pending, 1);
});

limit("a UI that stops reading is disconnected, and slows nobody", async (world) => {
  const [stalled, ui, agent] = [await world.ui(), await world.ui(), world.connect()];
  stalled.input.pause();
  const send = async (count) => {
    for (let i = 0; i < count; i++)
      await agent.request({ planContent: "x".repeat(4 * MiB) }).then(() => ui.sync());
    return (await agent.sync()).uiClients;
  };
  assert.equal(await send(8), 2);
  assert.equal(await send(3), 1);
  assert.equal(ui.notifications.length, 11);
});

limit("unread output in total: those with the most are disconnected", async (world) => {
  const ui = world.connect();
  // A pending record is kept as text, so its many copies cost no encoding.
  const ask = { tool: "t", detail: "d" };
  await ui.ask({ requestId: "big", kind: "permission", ask, notice: "x".repeat(7 * MiB) });
  for (let i = 0; i < 12; i++) {
    const stalled = await world.ui();
    stalled.input.pause();
    times(1000, () => stalled.call("item.get", { requestId: "big" }));
  }
  await until(async () => (await ui.sync()).uiClients <= 128 / 21);
  assert.equal((await ui.call("item.get", { requestId: "big" })).notice.length, 7 * MiB);
});

limit(
  "connections: a full agent socket says so, and the control socket is still open",
  async (world) => {
    const flood = times(200, () => world.connect(world.agentSocket));
    assert.match((await flood.at(-1).nextStray()).error.message, /18 connections already/);
    assert.equal((await flood[0].sync()).pending, 0);
    await world.ui();
    const request = await world.cli("request", "--socket", world.agentSocket, "--summary", "s");
    assert.match(request.err, /connections already/);
  },
  ["--nofile=100"],
);

limit("a flood of calls on the agent socket does not keep a UI from answering", async (world) => {
  const { result } = await world.connect().request({ requestId: "p" });
  const report = JSON.stringify({
    jsonrpc: "2.0",
    method: "prompt.report",
    params: { outcome: { prompt_kept: true } },
  });
  const reports = world.write("reports", `${report}\n`.repeat(500_000));
  const flooders = times(8, () =>
    world.start(["socat", "-u", reports, `UNIX-CONNECT:${world.agentSocket}`]),
  );
  await until(async () => (await world.json("prompts")).length);
  await world.output(["planlatch", "approve", "p"]);
  assert.equal((await result).state, "answered");
  assert.deepEqual(
    flooders.map((flooder) => flooder.exitCode),
    times(8, () => null),
    "the flood must still be on",
  );
});

for (const [descriptors, canRefuse] of [
  [40, true],
  [3, false],
]) {
  limit(`with only ${descriptors} descriptors the daemon neither dies nor spins`, async (world) => {
    const [ui, { pid }] = [await world.ui(), world.daemon];
    const setLimit = (count) => world.output(["prlimit", `--pid=${pid}`, `--nofile=${count}:`]);
    await setLimit(descriptors);
    const flood = times(60, () => world.connect());
    if (canRefuse)
      assert.match((await flood.at(-1).nextStray()).error.message, /Too many open files/);
    await ui.sync();
    // CPU time, not speed: a daemon that spun would use all that it was given.
    const before = cpuTicks(pid);
    await delay(1000);
    assert.ok(cpuTicks(pid) - before < 20);
    await setLimit(1024);
    await world.ui();
  });
}

limit("plans, feedback and reasons never reach the log", async (world) => {
  const { daemon } = world;
  const ui = await world.ui();
  await ui.request({ requestId: "p", planContent: "SECRET", summary: "SECRET" });
  ui.send("SECRET {\n");
  await assert.rejects(ui.respond("p", { approved: true, SECRET: 1 }));
  await world.output(["prlimit", `--pid=${daemon.pid}`, "--fsize=1:"]);
  await assert.rejects(ui.respond("p", { approved: false, feedback: "SECRET" }), { code: -32005 });
  await assert.rejects(
    ui.call("prompt.report", {
      outcome: { kind: "blocked_by_hook", prompt_kept: false, reason: "SECRET" },
    }),
    { code: -32005 },
  );
  await world.stopDaemon();
  assert.match(daemon.err, /the store failed/);
  assert.doesNotMatch(daemon.err, /SECRET/);
});
