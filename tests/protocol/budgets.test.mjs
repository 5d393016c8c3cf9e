// What one socket's callers keep in the daemon's memory takes nothing from the other's.
import assert from "node:assert/strict";
import { scenario } from "../support/world.mjs";

const NOISE = "\x01".repeat(2048);
const LOUD = Object.fromEntries(
  ["agent", "host", "cwd", "repo", "branch", "model", "prompt"].map((name) => [name, NOISE]),
);
const OWN = { agent: "a", sessionId: "own" };
// So many loud sessions would take 5.5 MiB or more with no budget.
const FLOOD = 60;
const listed = async (peer) => (await peer.call("session.list")).sessions;
const megabytes = (json) => JSON.stringify(json).length / 2 ** 20;

scenario("a flood of long sessions is kept short, and only on its own socket", async (world) => {
  const [own, flood] = [world.connect(), world.connect(world.agentSocket)];
  const report = (i, state) =>
    flood.call("session.report", { ...LOUD, message: NOISE, sessionId: `${i}`, state });
  for (let i = 0; i < FLOOD; i++) await report(i, "working");
  const message = "m".repeat(2000);
  await own.call("session.report", { ...OWN, state: "idle", message, prompt: message });
  const sessions = await listed(own);
  assert.ok(megabytes(sessions) < 5, `${megabytes(sessions)} MiB`);
  assert.equal(sessions.length, FLOOD + 1);
  assert.equal(sessions[FLOOD - 1].message, `${NOISE.slice(0, 60)} …`);
  assert.deepEqual([sessions[FLOOD].message, sessions[FLOOD].prompt], [message, message]);

  for (let i = 0; i < FLOOD - 1; i++)
    await flood.call("session.report", {
      agent: NOISE,
      host: NOISE,
      sessionId: `${i}`,
      state: "ended",
    });
  await report(FLOOD - 1, "idle");
  assert.equal((await listed(own))[0].message, NOISE, "the room comes back");
});

scenario("sessions that only their items speak for stay within the budget", async (world) => {
  const flood = world.connect(world.agentSocket);
  for (let i = 0; i < 75; i++) await flood.request({ ...LOUD, sessionId: `${i}` });
  assert.ok(megabytes(await listed(world.connect())) < 5);
  assert.equal((await flood.sync()).pending, 75);
});

scenario("a session's text that is cut says so", async (world) => {
  const report = (message) =>
    world.connect().call("session.report", { ...OWN, state: "idle", message });
  assert.equal((await report("x".repeat(2048))).message, "x".repeat(2048));
  assert.equal((await report("x".repeat(2049))).message, `${"x".repeat(2044)} …`);
  assert.equal((await report("語".repeat(700))).message, `${"語".repeat(681)} …`);
});

scenario("a blocked prompt leaves its session, and no other prompt does", async (world) => {
  const peer = world.connect();
  const outcome = { kind: "blocked_by_hook", prompt_kept: false };
  const report = (prompt) => peer.call("session.report", { ...OWN, state: "working", prompt });
  const block = (prompt, from = peer) => from.call("prompt.report", { ...OWN, outcome, prompt });
  for (const prompt of ["my key is hunter2", "my key is hunter2 ".repeat(1000)]) {
    await report(prompt);
    await block("another prompt");
    await block(prompt, world.connect(world.agentSocket));
    assert.match((await listed(peer))[0].prompt, /hunter2/);
    await block(prompt);
    assert.equal((await listed(peer))[0].prompt, undefined);
    assert.equal((await report(prompt.slice(0, 8192))).prompt, undefined, "nor does it come back");
  }
  assert.equal((await report("the next")).prompt, "the next");
});
