import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { SILENT, hookSession } from "../agents/hook_events.mjs";
import { until } from "../support/until.mjs";
import { capped, scenario } from "../support/world.mjs";

for (const signal of ["SIGTERM", "SIGKILL"]) {
  scenario(
    `after ${signal}, an answer given before its agent is back still reaches it`,
    async (world) => {
      const watch = world.start(["planlatch", "watch", "--json"]);
      const request = world.start(["planlatch", "request", "--summary", "s"], { input: "" });
      const { requestId } = await world.connect().onePending();
      await until(() => watch.out.includes(requestId));
      for (const client of [request, watch]) client.kill("SIGSTOP");
      await world.stopDaemon(signal);
      await world.startDaemon();

      const ui = await world.ui();
      assert.equal((await ui.respond(requestId, { approved: true })).plan.delivered, false);
      await ui.request({ requestId: "new" });
      await ui.call("prompt.report", { outcome: { prompt_kept: true } });
      for (const client of [request, watch]) client.kill("SIGCONT");
      assert.equal((await request.done).status, 0);
      await ui.recordWhen(requestId, ({ delivered }) => delivered);

      await until(() => watch.out.includes("prompt.outcome"));
      const seen = watch.out
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .filter(({ method }) => method !== "plan.updated");
      assert.deepEqual(
        seen.map(({ method, params }) => [method, params.requestId]),
        [
          ["plan.requested", requestId],
          ["plan.completed", requestId],
          ["plan.requested", "new"],
          ["prompt.outcome", undefined],
        ],
      );
    },
  );
}

scenario(
  "after the grace period a plan is abandoned, and a late client revives it",
  async (world) => {
    const request = world.start(["planlatch", "request", "--summary", "s"], { input: "" });
    const { requestId } = await world.connect().onePending();
    request.kill("SIGSTOP");
    await world.stopDaemon();
    await world.startDaemon(["--grace", "0.1"]);
    const ui = await world.ui();
    await ui.recordWhen(requestId, ({ state }) => state === "abandoned");
    request.kill("SIGCONT");
    await ui.recordWhen(requestId, ({ state }) => state === "pending");
  },
);

scenario("a timeout keeps its deadline across a restart", async (world) => {
  const plan = { requestId: "p", timeoutMs: 1500 };
  await world.connect().request(plan);
  const deadline = Date.parse((await world.connect().get("p")).createdAt) + plan.timeoutMs;
  await world.stopDaemon("SIGKILL");
  await until(() => Date.now() > deadline);
  await world.startDaemon();
  assert.equal((await (await world.ui()).respond("p", { approved: true })).plan.state, "expired");
});

scenario("request --timeout ends even if the daemon never comes back", async (world) => {
  const request = world.start(["planlatch", "request", "--summary", "s", "--timeout", "3"], {
    input: "",
  });
  await world.connect().onePending();
  await world.stopDaemon();
  assert.equal((await request.done).status, 3);
});

scenario(
  "a second daemon on the same socket or state folder refuses, and harms nothing",
  async (world) => {
    const ui = await world.ui();
    const { result } = await ui.request({ requestId: "p" });
    const elsewhere = ["--state-dir", world.path("other")];
    const otherSocket = ["--socket", world.path("other.sock")];
    for (const args of [
      [],
      elsewhere,
      otherSocket,
      [...elsewhere, ...otherSocket, "--agent-socket", world.agentSocket],
    ]) {
      const { status, err } = await world.run(["planlatchd", ...args]);
      assert.equal(status, 1);
      assert.match(err, /another planlatchd.* is already (using|listening)/);
    }
    await world.connect(world.agentSocket).sync();
    await world.output(["planlatch", "approve", "p"]);
    assert.equal((await result).state, "answered");
  },
);

scenario("with the daemon frozen, no hook keeps Claude waiting", async (world) => {
  world.daemon.kill("SIGSTOP");
  const hook = hookSession(world);
  assert.deepEqual(await hook.run("pretooluse"), SILENT);
  // This one runs beside the dialog, and leaves once the next event shows that answered.
  const besideDialog = hook.run("permissionrequest");
  // The session's process has asked once it has a socket for the daemon, beside its own two.
  const [session] = world.processes(/^planlatch session/);
  await until(async () => {
    const { out } = await world.run(["ls", "-l", `/proc/${session}/fd`]);
    return out.match(/socket:/g).length === 3;
  });
  for (const event of ["posttooluse", "posttoolbatch-rejected", "userpromptsubmit", "sessionend"])
    assert.deepEqual(await hook.run(event), SILENT);
  assert.deepEqual(await besideDialog, SILENT);
  world.daemon.kill("SIGCONT");
  await until(
    async () => (await world.json("list", "--all")).length && !(await world.json("list")).length,
  );
});

for (const [name, damage, cause] of [
  ["corrupt", (bytes) => bytes.fill(0x55, 0, 200), /not a database/],
  ["cut short", (bytes) => bytes.subarray(0, 5000), /malformed/],
  ["newer", (bytes) => bytes.fill(9, 63, 64), /newer planlatch/],
]) {
  scenario(`a database that is ${name} is a clear error, and is left as it is`, async (world) => {
    await world.connect().request({});
    await world.stopDaemon();
    const path = `${world.stateDir}/planlatch.db`;
    const damaged = damage(readFileSync(path));
    writeFileSync(path, damaged);
    const { status, err } = await world.run([...capped(world), "planlatchd"]);
    assert.equal(status, 1);
    assert.match(err, cause);
    assert.ok(err.includes(world.stateDir));
    assert.ok(readFileSync(path).equals(damaged));
  });
}
