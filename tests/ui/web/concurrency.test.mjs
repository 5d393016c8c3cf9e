// No request to `planlatch web` waits for another one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Transform } from "node:stream";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { startWeb } from "../browser.mjs";
import { approvalOf, openStream, post, startCall, statusOf } from "../http.mjs";

const times = (count, start) => Promise.all(Array.from({ length: count }, start));
const endings = (calls) => Promise.all(calls.map((call) => call.done));
const assertUnanswered = (calls) => assert.deepEqual(calls.filter((call) => call.status).length, 0);

/** Starts the server behind a socket that holds a search, and so its connection, until `release`. */
async function startWebBehindProxy(world) {
  const proxy = { held: 0 };
  const released = new Promise((resolve) => (proxy.release = resolve));
  async function transform(piece, _, pass) {
    if (piece.includes('"search"')) {
      proxy.held++;
      await released;
    }
    pass(null, piece);
  }
  const path = world.path("proxy.sock");
  const server = createServer((client) => {
    const daemon = connect(world.socket);
    client.pipe(new Transform({ transform })).pipe(daemon).pipe(client);
    client.on("error", () => {}).on("close", () => daemon.destroy());
    daemon.on("error", () => client.destroy());
  });
  await once(server.listen(path), "listening");
  world.defer(() => server.close());
  return { proxy, web: await startWeb(world, "--socket", path) };
}

/** Another tab's whole review: the page's files, a new plan on its stream, and an answer. */
async function reviewAnotherPlan(ui, web) {
  assert.equal(await statusOf(`${web.url}main.js`), 200);
  const stream = await openStream(web);
  const { result } = await ui.request({ requestId: "other" });
  await until(() => stream.text.includes('"other"'));
  assert.equal(await post(web, "open", '{"requestId":"other"}'), 200);
  assert.equal(await post(web, "answer", JSON.stringify(await approvalOf(ui, "other"))), 200);
  assert.equal((await result).state, "answered");
}

scenario("calls to a frozen daemon hold up no file, stream or other call", async (world) => {
  const [ui, web] = [await world.ui(), await startWeb(world)];
  await ui.request({ requestId: "waiting" });
  const first = await openStream(web);
  await until(() => first.text.includes('"waiting"'));
  world.daemon.kill("SIGSTOP");
  const stuck = await times(8, () => startCall(web, "items", {}));

  assert.equal(await statusOf(web.url), 200);
  assert.equal(await post(web, "items", "not JSON"), 400);
  const second = await openStream(web);
  await until(() => second.text.includes('"waiting"'));
  assertUnanswered(stuck);
  world.daemon.kill("SIGCONT");
  assert.deepEqual(await endings(stuck), Array(8).fill(200));
});

scenario("slow searches hold up no other tab", async (world) => {
  const [ui, { web, proxy }] = [await world.ui(), await startWebBehindProxy(world)];
  const searches = await times(8, () => startCall(web, "items", { state: "all", search: "a" }));
  await until(() => proxy.held > 0);
  await reviewAnotherPlan(ui, web);
  assertUnanswered(searches);
  proxy.release();
  assert.deepEqual(await endings(searches), Array(8).fill(200));
});

scenario("calls past the bound wait their turn, whether or not their tab stays", async (world) => {
  const { web, proxy } = await startWebBehindProxy(world);
  const calls = await times(60, () => startCall(web, "items", { state: "all", search: "a" }));
  await until(() => proxy.held >= 32);
  for (const call of calls.splice(0, 20)) call.destroy();
  assert.equal(await statusOf(web.url), 200);
  assert.equal(proxy.held, 32);
  proxy.release();
  assert.deepEqual(await endings(calls), Array(40).fill(200));
});

scenario("it stops cleanly in the middle of calls, without waiting for them", async (world) => {
  const { web, proxy } = await startWebBehindProxy(world);
  await openStream(web);
  const calls = await times(40, () => startCall(web, "items", { state: "all", search: "a" }));
  await until(() => proxy.held > 0);
  await web.stop();
  for (const ending of await endings(calls)) assert.ok(["closed", 503].includes(ending), ending);
});

scenario("a change that a frozen daemon never took is not made when it wakes", async (world) => {
  const [ui, web] = [await world.ui(), await startWeb(world)];
  await ui.request({ requestId: "p" });
  const approval = await approvalOf(ui, "p");
  const stream = await openStream(web);
  const save = { requestId: "p", baseVersion: 0, draft: { feedback: "given up" } };
  world.daemon.kill("SIGSTOP");
  const calls = [
    await startCall(web, "draft.save", save),
    await startCall(web, "answer", approval),
  ];
  assert.deepEqual(await endings(calls), [503, 503]);
  // Those five seconds are also the time between a stream's beats.
  await until(() => /^data: \{"type":"snapshot","online":true.*"beat"/s.test(stream.text));
  world.daemon.kill("SIGCONT");
  assert.equal(await post(web, "items", "{}"), 200);
  assert.equal((await ui.get("p")).state, "pending");
  assert.deepEqual((await ui.call("draft.get", { requestId: "p" })).draft, {});
});
