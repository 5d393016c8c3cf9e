// A store of each older format must open whole, whatever stops its conversion.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { addHistory, prose } from "../support/history.mjs";
import { until } from "../support/until.mjs";
import { releasedBin, requireReleasedBuild, root, scenario } from "../support/world.mjs";
import { fillDisk, mountSmallDisk } from "./small_disk.mjs";

requireReleasedBuild();

const STORE = "home/.local/state/planlatch/planlatch.db";
const sql = (world, path, input) => world.output(["sqlite3", "-bail", world.path(path)], { input });

/** All that is stored. */
async function contents(world) {
  const ui = world.connect();
  const { plans } = await ui.call("plan.list", { state: "all", limit: 1000 });
  return {
    plans: await Promise.all(plans.map(({ requestId }) => ui.get(requestId))),
    draft: await ui.call("draft.get", { requestId: "pending" }),
    outcomes: (await ui.call("prompt.list")).outcomes,
  };
}

/** Gives a function that puts the state folder back as it is now. */
function snapshot(world) {
  const copy = world.path("snapshot");
  rmSync(copy, { recursive: true, force: true });
  cpSync(world.stateDir, copy, { recursive: true });
  return () =>
    world.output(["sh", "-c", 'rm -r "$1"/* && cp -r "$0"/* "$1"', copy, world.stateDir]);
}

/** The kept store of format 1, grown by copies of one plan. Gives what the released daemon reads. */
async function writeFormat1(world, count) {
  world.write(STORE, readFileSync(`${root}/tests/cli/formats/v1.db`));
  const copies = Array.from({ length: count }, (_, i) => [`old-${i}`, prose(i, 8192)]).map(
    ([id, text]) => `
      INSERT INTO plans SELECT NULL, '${id}', via, agent, session_id, cwd, created_at, ${text.length},
        state, completed_at, 0, json_set(record, '$.requestId', '${id}') FROM plans WHERE seq = 1;
      INSERT INTO plan_texts VALUES (last_insert_rowid(), 'First try', '${text}', NULL);`,
  );
  const index = "INSERT INTO plan_search (plan_search) VALUES ('rebuild');";
  await sql(world, STORE, `BEGIN; ${copies.join("")} ${index} COMMIT;`);
  const restore = snapshot(world);
  await world.startDaemon([], [], releasedBin);
  const stored = await contents(world);
  assert.ok(stored.plans.length > count);
  await world.stopDaemon();
  await restore();
  return stored;
}

/** The released daemon leaves this one as a crash does, with its newest changes in the log. */
async function writeFormat2(world, count) {
  await world.startDaemon([], [], releasedBin);
  await addHistory(world, count);
  const ui = await world.ui();
  await ui.request({ requestId: "pending", planContent: "# Still waiting", canEdit: true });
  await ui.call("draft.save", { requestId: "pending", baseVersion: 0, draft: { feedback: "Hm" } });
  await ui.call("prompt.report", { outcome: { prompt_kept: true }, eventId: "e" });
  const stored = await contents(world);
  assert.equal(stored.plans.length, count + 1);
  await world.stopDaemon("SIGKILL");
  return stored;
}

async function assertOpensWhole(world, stored) {
  await world.startDaemon();
  assert.deepEqual(await contents(world), stored);
  await world.stopDaemon();
  assert.equal(await sql(world, STORE, "PRAGMA integrity_check"), "ok\n");
}

for (const [format, write] of Object.entries({ 1: writeFormat1, 2: writeFormat2 }))
  scenario(
    `a conversion of format ${format} that is killed at any stage loses nothing`,
    async (world) => {
      const stored = await write(world, 60);
      const restore = snapshot(world);
      const formats = new Set();

      for (let write = 1, finished = false; !finished; write = Math.ceil(write * 1.6)) {
        await restore();
        const inject = `inject=pwrite64:signal=KILL:when=${write}`;
        const daemon = world.start(["strace", "-D", "-o", "/dev/null", "-e", inject, "planlatchd"]);
        await until(() => daemon.signalCode || daemon.err.includes("listening on"));
        finished = !daemon.signalCode;
        daemon.kill("SIGKILL");
        await daemon.done;

        cpSync(world.stateDir, world.path("copy"), { recursive: true });
        formats.add(await sql(world, "copy/planlatch.db", "PRAGMA user_version"));
        rmSync(world.path("copy"), { recursive: true });
        await assertOpensWhole(world, stored);
      }
      assert.deepEqual([...formats], [`${format}\n`, "3\n"]);
    },
    { daemon: false },
  );

scenario(
  "on a full disk format 1 stays whole, and is converted once there is room",
  async (world) => {
    await mountSmallDisk(world, 48);
    const stored = await writeFormat1(world, 300);
    const before = await sql(world, STORE, ".sha3sum");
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
    assert.equal(await sql(world, STORE, ".sha3sum"), before);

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

scenario(
  "on a full disk format 2 is converted, in the room that the released daemon kept",
  async (world) => {
    await mountSmallDisk(world, 48);
    const stored = await writeFormat2(world, 300);
    await fillDisk(world);
    await assertOpensWhole(world, stored);
  },
  { daemon: false },
);
