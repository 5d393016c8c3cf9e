// An upgrade from the released version, while agents wait.
import assert from "node:assert/strict";
import { SILENT, decisionOf, hookSession } from "../agents/hook_events.mjs";
import { pendingItems } from "../agents/waits.mjs";
import { bin, releasedBin, requireReleasedBuild, scenario } from "../support/world.mjs";

requireReleasedBuild();

/** The body starts with the released daemon and commands, and `install` brings today's commands. */
function fromRelease(name, body) {
  const run = async (world) => {
    const { PATH } = world.env;
    world.env.PATH = `${releasedBin}:${PATH}`;
    await world.startDaemon([], [], releasedBin);
    await body(world, { install: () => (world.env.PATH = PATH) });
  };
  scenario(name, run, { daemon: false });
}

async function replaceDaemon(world, signal) {
  await world.stopDaemon(signal);
  await world.startDaemon([], [], bin);
}

for (const signal of ["SIGTERM", "SIGKILL"]) {
  fromRelease(`waiting agents get their answers after ${signal}`, async (world, { install }) => {
    const before = world.connect();
    const request = world.run(["planlatch", "request", "--id", "script", "--can-edit"], {
      input: "# Add a cache",
    });
    await before.onePending();
    const env = { PLANLATCH_SOCKET: world.agentSocket };
    const hook = hookSession(world).run("permissionrequest", {}, { env });
    const { requestId } = await before.onePending("script");
    const asked = world.output(["planlatch", "ask", "Where?", "--id", "where"]);
    await pendingItems(before, 3);

    install();
    await replaceDaemon(world, signal);
    await world.output(["planlatch", "answer", "where", "staging"]);
    assert.equal(await asked, "staging\n");
    await world.output(["planlatch", "approve", "script"]);
    await world.output(["planlatch", "reject", requestId, "-m", "Smaller"]);
    const { status, err } = await request;
    assert.equal(status, 0, err);
    assert.match(decisionOf(await hook).message, /Smaller/);
  });
}

fromRelease("an answer that the old daemon took is delivered by the new", async (world) => {
  const request = world.start(["planlatch", "request", "--summary", "s"], { input: "" });
  const { requestId } = await world.connect().onePending();
  request.kill("SIGSTOP");
  await world.stopDaemon();
  await world.startDaemon([], [], releasedBin);
  const response = { approved: false, feedback: "Smaller" };
  assert.equal((await (await world.ui()).respond(requestId, response)).plan.delivered, false);

  await replaceDaemon(world, "SIGKILL");
  request.kill("SIGCONT");
  assert.deepEqual(JSON.parse((await request.done).out).response, response);
});

fromRelease("an old hook that waits holds up no new one", async (world, { install }) => {
  const hook = hookSession(world);
  await hook.run("pretooluse");
  const waiting = hook.start("permissionrequest");
  const { requestId } = await world.connect().onePending();

  install();
  await world.stopDaemon();
  // With no grace, the plan is pending again only once its hook has reconnected.
  await world.startDaemon(["--grace", "0"], [], bin);
  await world.connect().recordWhen(requestId, ({ state, nonce }) => state === "pending" && nonce);
  assert.deepEqual(await hook.run("posttooluse"), SILENT);
  waiting.kill("SIGTERM");
  assert.deepEqual(await waiting.done, SILENT);
  await world.connect().recordWhen(requestId, ({ state }) => state === "cancelled");
});

fromRelease(
  "before the daemon is restarted, a new hook leaves the dialog",
  async (world, { install }) => {
    install();
    assert.deepEqual(await hookSession(world).run("permissionrequest"), SILENT);
    assert.deepEqual(await world.connect().pending(), []);
  },
);

fromRelease("doctor names a daemon that is still the old one", async (world, { install }) => {
  install();
  const stale = /^broken +daemon: it is another version/m;
  assert.match((await world.cli("doctor")).out, stale);
  await replaceDaemon(world);
  assert.doesNotMatch((await world.cli("doctor")).out, stale);
});
