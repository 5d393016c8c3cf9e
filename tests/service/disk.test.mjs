import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { decisionOf, hookSession } from "../agents/hook_events.mjs";
import { addHistory, onDisk } from "../support/history.mjs";
import { until } from "../support/until.mjs";
import { capped, scenario } from "../support/world.mjs";
import { fillDisk, mountSmallDisk } from "./small_disk.mjs";

async function startOnSmallDisk(world, megabytes = 2) {
  await mountSmallDisk(world, megabytes);
  await world.startDaemon([], capped(world));
}

scenario(
  "on a full disk nothing new is taken, an answer still is, and all resumes once there is room",
  async (world) => {
    await startOnSmallDisk(world);
    const [ui, agent] = [await world.ui(), world.connect()];
    const { result } = await agent.request({ requestId: "before" });
    await fillDisk(world);

    const full = { code: -32005, message: /disk is full/ };
    await assert.rejects(agent.call("plan.request", { summary: "during" }), full);
    await assert.rejects(agent.call("prompt.report", { outcome: { prompt_kept: true } }), full);
    const hook = hookSession(world).run("permissionrequest");
    assert.match((await world.cli("doctor")).out, /^broken +store: .*disk is full/m);
    assert.deepEqual(await ui.announced(), ["plan.requested before pending"]);
    await world.output(["planlatch", "approve", "before"]);
    assert.equal((await result).response.approved, true);

    rmSync(`${world.stateDir}/filler`);
    await ui.respond((await ui.onePending()).requestId, { approved: false });
    assert.equal(decisionOf(await hook).behavior, "deny");
  },
  { daemon: false },
);

/** As when another program takes each byte that the daemon frees. */
async function fillDiskAndReserve(world) {
  await fillDisk(world);
  renameSync(`${world.stateDir}/reserve`, `${world.stateDir}/taken`);
}

scenario(
  "with not a byte left, an answer is refused, and a hand-back frees the agent",
  async (world) => {
    await startOnSmallDisk(world);
    const ui = await world.ui();
    const { result } = await world.connect().request({ requestId: "p", canHandBack: true });
    await fillDiskAndReserve(world);
    const approve = await world.cli("approve", "p");
    assert.equal(approve.status, 4);
    assert.match(approve.err, /disk is full\nNothing was changed/);

    await ui.call("item.cancel", { requestId: "p", handedBack: true });
    assert.equal((await result).state, "cancelled");
    rmSync(`${world.stateDir}/filler`);
    assert.equal((await ui.respond("p", { approved: true })).success, false);
    await ui.recordWhen("p", ({ state, handedBack }) => state === "cancelled" && handedBack);
  },
  { daemon: false },
);

scenario(
  "a read-only state folder is a clear error, and its database is untouched",
  async (world) => {
    await startOnSmallDisk(world);
    await world.connect().request({ requestId: "kept" });
    await world.stopDaemon();
    const before = readFileSync(`${world.stateDir}/planlatch.db`);
    await world.output(["mount", "-o", "remount,ro", world.stateDir]);
    const { status, err } = await world.run([...capped(world), "planlatchd"]);
    assert.equal(status, 1);
    assert.match(err, /state folder .*: Read-only file system/);
    assert.deepEqual(readFileSync(`${world.stateDir}/planlatch.db`), before);
  },
  { daemon: false },
);

scenario(
  "on a full disk a timeout still reaches its agent, and is stored later",
  async (world) => {
    await startOnSmallDisk(world);
    const ui = await world.ui();
    let ending;
    const { result } = await world.connect().request({ requestId: "p", timeoutMs: 3000 });
    result.then((value) => (ending = value));
    await fillDiskAndReserve(world);
    assert.equal((await until(() => ending)).state, "expired");
    assert.notEqual((await world.cli("approve", "p")).status, 0);

    rmSync(`${world.stateDir}/filler`);
    await ui.recordWhen("p", ({ state }) => state === "expired");
  },
  { daemon: false },
);

for (const signal of ["none", "SIGTERM", "SIGKILL"]) {
  scenario(
    `on a full disk, delete makes room (the daemon's stop before it: ${signal})`,
    async (world) => {
      await startOnSmallDisk(world, 16);
      await addHistory(world, 300);
      // A delivery is stored just after it, and `--before` keeps an answer that lacks one.
      await world.json("status");
      if (signal !== "none") await world.stopDaemon(signal);
      await fillDisk(world);
      if (signal !== "none") await world.startDaemon();

      assert.deepEqual(await world.json("delete", "old-7"), { plans: 1, prompts: 0 });
      assert.deepEqual(await world.json("delete", "--before", "now"), { plans: 299, prompts: 0 });
      await until(() => !onDisk(world, "# Plan 7\n"));
      await addHistory(world, 5);
    },
    { daemon: false },
  );
}
