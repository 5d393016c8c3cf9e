import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { contract } from "../support/contract.mjs";
import { root, scenario } from "../support/world.mjs";

scenario(
  "openrpc.json names exactly the daemon's methods, and which socket serves each",
  async (world) => {
    const table = readFileSync(join(root, "daemon/rpc/dispatch.c"), "utf8").matchAll(
      /\{"(\w+\.\w+)", FOR_/g,
    );
    assert.deepEqual(
      [...table].map(([, name]) => name).sort(),
      contract.methods.map(({ name }) => name).sort(),
    );
    const agent = world.socat(world.agentSocket);
    for (const method of contract.methods) {
      const code = await agent.call(method.name).then(
        () => 0,
        (error) => error.code,
      );
      assert.equal(code !== -32001, method["x-agent-socket"], method.name);
    }
  },
);

scenario("the agent socket cannot touch what came by the control socket", async (world) => {
  const [ui, agent] = [await world.ui(world.socat()), world.socat(world.agentSocket)];
  const plan = { requestId: "mine", planContent: "# Plan", agent: "a", sessionId: "s" };
  await ui.request(plan);
  await assert.rejects(agent.call("plan.request", plan), { code: -32003 });
  assert.deepEqual(await agent.call("plan.cancel", { requestId: "mine" }), { success: false });
  assert.deepEqual(await agent.call("plan.cancel", { agent: "a", sessionId: "s" }), {
    success: false,
  });
  await agent.request({ ...plan, requestId: "theirs" });
  assert.deepEqual(
    (await ui.pending()).map(({ via, revision }) => [via, revision]),
    [
      ["control", 1],
      ["agent", 1],
    ],
  );
  await ui.respond("mine", { approved: true });
  assert.deepEqual(await agent.call("plan.confirm", { requestId: "mine", applied: false }), {
    success: false,
  });

  const outcome = { prompt_kept: true };
  await ui.call("prompt.report", { outcome, eventId: "e", detail: "secret" });
  const own = await agent.call("prompt.report", { outcome, eventId: "e" });
  assert.equal(own.detail, undefined);
  const repeat = await agent.call("prompt.report", { outcome, eventId: "e", instance: "other" });
  assert.equal(repeat.id, own.id);
});

scenario("folders are 0700 and files 0600, and the sockets go on SIGTERM", async (world) => {
  await world.socat().request({});
  const mode = (path) => statSync(path).mode & 0o777;
  const database = join(world.stateDir, "planlatch.db");
  for (const path of [world.socket, world.agentSocket, database, `${database}-wal`]) {
    assert.deepEqual([mode(path), mode(dirname(path))], [0o600, 0o700], path);
  }
  await world.stopDaemon();
  assert.deepEqual([existsSync(world.socket), existsSync(world.agentSocket)], [false, false]);
});

scenario(
  "a socket path that is too long, or is someone's file, is refused",
  async (world) => {
    const long = await world.run(["planlatchd", "--socket", world.path("x".repeat(120))]);
    assert.equal(long.status, 1);
    assert.match(long.err, /too long/);
    const taken = await world.run(["planlatchd", "--socket", world.write("notes", "keep me")]);
    assert.match(taken.err, /is not a socket/);
    assert.equal(world.read("notes"), "keep me");
  },
  { daemon: false },
);

scenario(
  "the agent socket's folder holds nothing else that a sandbox could lock",
  async (world) => {
    assert.deepEqual(readdirSync(dirname(world.agentSocket)), ["agent.sock"]);
  },
);
