// The released daemon writes a store. This one must open it whole, whatever stops it on the way.
import assert from "node:assert/strict";
import { cpSync, rmSync, statSync, truncateSync } from "node:fs";
import { addHistory } from "../support/history.mjs";
import { until } from "../support/until.mjs";
import { releasedBin, requireReleasedBuild, scenario } from "../support/world.mjs";
import { fillDisk, mountSmallDisk } from "./small_disk.mjs";

requireReleasedBuild();

const PLANS = 300;

/** All that is stored, without what format 2 adds. */
async function contents(world) {
  const ui = world.connect();
  const { plans } = await ui.call("plan.list", { state: "all", limit: 1000 });
  const whole = await Promise.all(plans.map(({ requestId }) => ui.get(requestId)));
  for (const plan of whole) for (const added of ["digest", "kind"]) delete plan[added];
  return {
    plans: whole,
    draft: await ui.call("draft.get", { requestId: "waits" }),
    outcomes: (await ui.call("prompt.list")).outcomes,
  };
}

/** Leaves the store as a crash does, with its newest changes in the log. */
async function writeReleasedStore(world) {
  await world.startDaemon([], [], releasedBin);
  await addHistory(world, PLANS);
  const ui = await world.ui();
  await ui.request({ requestId: "waits", planContent: "# Still waiting", canEdit: true });
  await ui.call("draft.save", { requestId: "waits", baseVersion: 0, draft: { feedback: "Hm" } });
  await ui.call("prompt.report", { outcome: { prompt_kept: true }, eventId: "e" });
  const stored = await contents(world);
  assert.equal(stored.plans.length, PLANS + 1);
  await world.stopDaemon("SIGKILL");
  return stored;
}

async function assertOpensWhole(world, stored, from) {
  await world.startDaemon([], [], from);
  assert.deepEqual(await contents(world), stored);
  await world.stopDaemon();
  const check = ["sqlite3", `${world.stateDir}/planlatch.db`, "PRAGMA integrity_check"];
  assert.equal(await world.output(check), "ok\n");
}

scenario(
  "a migration that is killed at any stage loses nothing",
  async (world) => {
    const stored = await writeReleasedStore(world);
    cpSync(world.stateDir, world.path("released"), { recursive: true });
    const restore = () => {
      rmSync(world.stateDir, { recursive: true });
      cpSync(world.path("released"), world.stateDir, { recursive: true });
    };
    const formats = new Set();

    for (let write = 1, finished = false; !finished; write = Math.ceil(write * 1.6)) {
      restore();
      const inject = `inject=pwrite64:signal=KILL:when=${write}`;
      const daemon = world.start(["strace", "-D", "-o", "/dev/null", "-e", inject, "planlatchd"]);
      await until(() => daemon.signalCode || daemon.err.includes("listening on"));
      finished = !daemon.signalCode;
      daemon.kill("SIGKILL");
      await daemon.done;

      cpSync(world.stateDir, world.path("copy"), { recursive: true });
      formats.add(
        await world.output(["sqlite3", world.path("copy/planlatch.db"), "PRAGMA user_version"]),
      );
      rmSync(world.path("copy"), { recursive: true });
      await assertOpensWhole(world, stored);
    }
    assert.deepEqual([...formats], ["1\n", "3\n"]);
  },
  { daemon: false },
);

scenario(
  "on a full disk the store stays whole, and is converted once there is room",
  async (world) => {
    await mountSmallDisk(world, 48);
    const stored = await writeReleasedStore(world);
    await assertOpensWhole(world, stored, releasedBin);
    await fillDisk(world);
    const filler = `${world.stateDir}/filler`;
    const free = (bytes) => truncateSync(filler, statSync(filler).size - bytes);

    for (const [bytes, cause] of [
      [0, /disk is full|No space left/],
      [100_000, /still whole in format 1.*disk is full/],
    ]) {
      free(bytes);
      const { status, err } = await world.run(["planlatchd"]);
      assert.equal(status, 1);
      assert.match(err, cause);
    }
    free(1 << 20);
    await assertOpensWhole(world, stored, releasedBin);

    // Enough to convert it, but not to rewrite it.
    await world.startDaemon();
    assert.match(world.daemon.err, /restart with \d+ MiB free/);
    assert.deepEqual(await contents(world), stored);
    await world.stopDaemon();

    rmSync(filler);
    await assertOpensWhole(world, stored);
  },
  { daemon: false },
);
