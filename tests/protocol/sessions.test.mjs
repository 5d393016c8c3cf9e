import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const SESSION = { agent: "a", sessionId: "s" };
const report = (peer, state, more) => peer.call("session.report", { ...SESSION, state, ...more });
const listed = async (peer) => (await peer.call("session.list")).sessions;

scenario("a finished turn is marked until that very turn is seen", async (world) => {
  const peer = world.connect();
  assert.equal((await report(peer, "idle")).unseen, undefined);
  await report(peer, "working");
  const first = await report(peer, "idle", { message: "Done", since: "2026-01-01T00:00:00Z" });
  await report(peer, "working");
  const { ref, since, unseen } = await report(peer, "idle");
  assert.deepEqual([first.unseen, unseen], [true, true]);
  assert.equal((await peer.call("session.markSeen", { ref, since: first.since })).success, false);
  assert.equal((await peer.call("session.markSeen", { ref, since })).success, true);
  assert.equal((await report(peer, "idle")).unseen, undefined);
  await report(peer, "ended");
  assert.deepEqual(await listed(peer), []);
});

scenario("a session that waits is counted once, with an item or without", async (world) => {
  const peer = world.connect();
  await report(peer, "waiting");
  assert.equal((await peer.sync()).waiting, 1);
  await peer.ask(question({ requestId: "q", ...SESSION }));
  assert.equal((await peer.sync()).waiting, 1);
  assert.equal((await report(peer, "working")).state, "waiting");
  await peer.call("item.cancel", { requestId: "q" });
  assert.deepEqual([(await listed(peer))[0].state, (await peer.sync()).waiting], ["working", 0]);
});

scenario("untilHangup ends a session with its connection", async (world) => {
  const [agent, ui] = [world.connect(), world.connect()];
  await ui.call("ui.register", { items: true });
  await report(agent, "working", { untilHangup: true });
  await report(agent, "working", { sessionId: "stays" });
  agent.hangUp();
  await until(() => ui.notifications.some(({ params }) => params.state === "ended"));
  assert.deepEqual(
    (await listed(ui)).map(({ sessionId }) => sessionId),
    ["stays"],
  );
});

scenario("the agent socket neither reads nor changes another's session", async (world) => {
  const [ui, sandbox] = [world.connect(), world.connect(world.agentSocket)];
  await report(ui, "waiting", { message: "private" });
  await report(sandbox, "ended");
  await report(sandbox, "working", { prompt: "private" });
  assert.doesNotMatch(JSON.stringify(await report(sandbox, "working")), /private/);
  assert.deepEqual(
    (await listed(ui)).map(({ state }) => state),
    ["waiting", "working"],
  );
});

scenario("reports are bounded, and commit nothing", async (world) => {
  const peer = world.connect();
  const logSize = () => statSync(`${world.stateDir}/planlatch.db-wal`).size;
  const before = logSize();
  const { message } = await report(peer, "idle", { message: "é".repeat(5000) });
  assert.equal(message, `${"é".repeat(1022)} …`);
  await assert.rejects(report(peer, "asleep"), { code: -32602, message: /working, waiting/ });
  await Promise.all(
    Array.from({ length: 1999 }, (_, id) => report(peer, "working", { sessionId: `${id}` })),
  );
  await assert.rejects(report(peer, "working", { sessionId: "more" }), { code: -32004 });
  assert.ok(logSize() <= before);
});
