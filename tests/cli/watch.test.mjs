import assert from "node:assert/strict";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { FAILURE, TurnAgent } from "./turn_agent.mjs";

const printed = (watch, method) =>
  watch.out
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line))
    .filter((message) => !method || message.method === method);

scenario("a watch that loses the daemon as it catches up reports true endings", async (world) => {
  const ids = Array.from({ length: 300 }, (_, i) => `plan-${i}`);
  const agent = world.connect();
  for (const requestId of ids) agent.call("plan.request", { requestId, summary: "s" });
  await agent.sync();
  const watch = world.start(["planlatch", "watch", "--json"]);
  await until(() => printed(watch).length === ids.length);

  watch.kill("SIGSTOP");
  await world.stopDaemon("SIGKILL");
  await world.startDaemon();
  const ui = await world.ui();
  await Promise.all(ids.map((id) => ui.respond(id, { approved: true })));
  watch.kill("SIGCONT");
  // Once it has registered, it is asking how each plan ended.
  while ((await ui.sync()).uiClients < 2);
  await world.stopDaemon("SIGKILL");
  await world.startDaemon();

  await until(() => printed(watch, "plan.completed").length >= ids.length);
  assert.deepEqual(
    printed(watch, "plan.completed").map(({ params }) => `${params.requestId} ${params.state}`),
    ids.map((id) => `${id} answered`),
  );
});

scenario("watch --json gives scripts only the kinds that they know", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "first" });
  const watch = world.start(["planlatch", "watch", "--json"]);
  await until(() => watch.out);
  await ui.call("draft.save", { requestId: "first", baseVersion: 0, draft: { feedback: "f" } });
  await ui.call("plan.cancel", { requestId: "first" });
  await world.output(["planlatch", "delete", "first"]);
  await ui.call("prompt.report", { outcome: { prompt_kept: true } });
  await ui.call("prompt.markSeen", { through: 1 });
  await ui.request({ requestId: "last" });
  await until(() => printed(watch, "plan.requested").length === 2);
  assert.deepEqual(
    printed(watch).map(({ method }) => method),
    ["plan.requested", "plan.completed", "prompt.outcome", "plan.requested"],
  );
});

scenario("watch ends when its reader has gone", async (world) => {
  await world.connect().request({ summary: "Only" });
  assert.match(await world.output(["sh", "-c", "planlatch watch | head -1"]), /Only/);
});

scenario("people hear of each turn once, and scripts only if they name turns", async (world) => {
  const ui = await world.ui();
  const watchers = [
    [],
    ["--finished"],
    ["--finished", "--json"],
    ["--finished", "--json", "--kind", "all"],
    ["--json", "--kind", "turn"],
    ["--quiet", "--kind", "all", "--exec", "jq -c '.kind // .outcome'"],
  ].map((flags) => world.start(["planlatch", "watch", ...flags]));
  const allAreOnline = (peer) => until(async () => (await peer.sync()).uiClients === 7);
  await allAreOnline(ui);
  const agent = new TurnAgent(world, "s");
  await agent.end({ message: "First" });
  await agent.work();
  await agent.end(FAILURE);
  await new TurnAgent(world, "known").ask({ ...FAILURE, quiet: true });
  await new TurnAgent(world, "script").report("idle", { message: "No item" });
  await ui.call("prompt.report", { outcome: { prompt_kept: true } });
  await until(() => watchers.every(({ out }) => out.includes("prompt")));
  await world.stopDaemon();
  await world.startDaemon();
  const again = await world.ui();
  await allAreOnline(again);
  await again.call("prompt.report", { outcome: { prompt_kept: false } });
  await until(() => watchers.every(({ out }) => /not see it|"prompt_kept":false/.test(out)));

  const [plain, finished, released, all, turns, exec] = watchers;
  const lines = ({ out }) => out.match(/(?<=^\d\S+ +)\w+(?= +shop)/gm);
  assert.deepEqual(lines(plain), ["failed"]);
  assert.deepEqual(lines(finished), ["finished", "failed", "finished"]);
  for (const script of [released, all]) {
    assert.deepEqual(
      printed(script, "session.updated").map(({ params }) => params.message),
      ["First", FAILURE.error, "No item"],
    );
    assert.doesNotMatch(script.out, /"kind":"turn"/);
  }
  assert.deepEqual(
    printed(turns, "item.asked").map(({ params }) => params.ask.outcome),
    ["finished", "failed"],
  );
  assert.doesNotMatch(exec.out, /turn/);
});
