// The daemon's loop waits for no disk and does no caller's long work. These tests look at which
// thread does what; how long a bystander waits is in the benchmark.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { addHistory, onDisk, prose } from "../support/history.mjs";
import { slowDisk, wrongClock } from "../support/preload.mjs";
import { cpuTicks, procFile } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const search = (peer, words) => peer.call("plan.list", { state: "all", search: words });

/** Waits until the daemon has caught up on its own work. Until then its loop wakes twice a second. */
function idle({ daemon: { pid } }) {
  let [last, since] = [];
  return until(
    () => {
      const now = procFile(pid, "status")
        .match(/^(State|\w*ctxt_switches):.*/gm)
        .join();
      if (now !== last || !now.includes("sleeping")) [last, since] = [now, Date.now()];
      return Date.now() - since > 700;
    },
    undefined,
    100,
  );
}

/** The CPU time that the job takes on the loop's thread, and in all. */
async function ticksOf({ daemon: { pid } }, job) {
  const [loop, all] = [cpuTicks(pid, pid), cpuTicks(pid)];
  await job(() => cpuTicks(pid) - all);
  return { loop: cpuTicks(pid, pid) - loop, all: cpuTicks(pid) - all };
}

const assertOffLoop = ({ loop, all }) =>
  assert.ok(loop < all / 3, `the loop did ${loop} of ${all} ticks`);

function onSlowDisk(name, body) {
  scenario(
    name,
    async (world) => {
      const disk = slowDisk(world);
      await world.startDaemon([], disk.wrapper);
      world.defer(disk.resume);
      disk.forget();
      await body(world, disk);
    },
    { daemon: false },
  );
}

const syncsOfLog = (disk) => disk.syncs().filter(({ path }) => path.endsWith(".db-wal"));

onSlowDisk("while every sync hangs, only the acknowledgements wait", async (world, disk) => {
  disk.hang();
  const [ui, agent] = [await world.ui(), world.connect(world.agentSocket)];
  const person = await world.ui();
  let acknowledged = 0;
  // Far past the size at which the log is folded into the database.
  for (let round = 0; round < 20; round++) {
    const requestId = `p${round}`;
    const { result } = await agent.request({ requestId, planContent: prose(round, 500_000) });
    assert.equal((await ui.onePending()).requestId, requestId);
    person.respond(requestId, { approved: true }).then(() => acknowledged++);
    assert.equal((await result).response.approved, true);
  }
  const again = await world.ui();
  again.respond("p0", { approved: true }).then(() => acknowledged++);
  await until(() => syncsOfLog(disk).length);
  await ui.sync();
  assert.equal(acknowledged, 0);
  disk.resume();
  await until(() => acknowledged === 21);
});

onSlowDisk("answers that come together share a sync, and keep their order", async (world, disk) => {
  const [ui, others, agent] = [await world.ui(), [], world.connect()];
  for (let i = 0; i < 20; i++) {
    await agent.request({ requestId: `p${i}` });
    others.push(await world.ui());
  }
  await idle(world);
  disk.forget();
  disk.hang();
  const order = [];
  const replies = others.flatMap((other, i) =>
    i % 2
      ? other.respond(`p${i}`, { approved: true })
      : [ui.respond(`p${i}`, { approved: true }), ui.sync()].map((reply, j) =>
          reply.then(() => order.push(i + j)),
        ),
  );
  await until(async () => (await agent.pending()).length === 0);
  disk.resume();
  await Promise.all(replies);
  assert.deepEqual(order, [...Array(20).keys()]);
  assert.ok(syncsOfLog(disk).length <= 2, JSON.stringify(disk.syncs()));
});

onSlowDisk("each change is synced unasked, and never by the loop", async (world, disk) => {
  const ui = await world.ui();
  for (const requestId of ["first", "after-the-log-was-emptied"]) {
    await idle(world);
    const before = syncsOfLog(disk).length;
    await ui.request({ requestId });
    await until(() => syncsOfLog(disk).length > before);
    await ui.respond(requestId, { approved: true, feedback: "Wipe me" });
    await ui.call("history.delete", { requestId });
    await until(() => !onDisk(world, "Wipe me"));
  }
  await addHistory(world, 600);
  assert.deepEqual(
    disk.syncs().filter(({ thread }) => thread === world.daemon.pid),
    [],
  );
});

scenario("on a long history, search and deletion stay off the loop", async (world) => {
  await addHistory(world, 1200);
  const ui = world.connect();
  await idle(world);
  assertOffLoop(
    await ticksOf(world, async (spent) => {
      while (spent() < 50) await search(ui, "a b c d e f g h i j k l m n o p q r s t unknown");
    }),
  );

  const written = () => Number(procFile(world.daemon.pid, "io").match(/^wchar: (\d+)/m)[1]);
  const before = written();
  assert.equal(onDisk(world, "# Plan 1000\n"), true);
  await ui.call("history.delete", { requestId: "old-1000" });
  await until(() => !onDisk(world, "# Plan 1000\n"));
  const { size } = statSync(`${world.stateDir}/planlatch.db`);
  assert.ok(written() - before < size / 2, `${written() - before} bytes, for a store of ${size}`);
});

scenario("a huge plan of distinct words is indexed off the loop", async (world) => {
  // Past the 1.5 MiB that a search would index by itself.
  const words = Array.from({ length: 250_000 }, (_, i) => `w${(i * 7919).toString(36)}`);
  await world.connect(world.agentSocket).request({ planContent: `${words.join(" ")} last` });
  const ui = world.connect();
  assertOffLoop(
    await ticksOf(world, () =>
      until(async () => (await search(ui, "last")).plans.length === 1, undefined, 100),
    ),
  );
});

scenario(
  "a timeout fires although the clock is set back",
  async (world) => {
    const clock = wrongClock(world);
    await world.startDaemon([], clock.wrapper);
    const ui = await world.ui();
    await ui.request({ requestId: "p", timeoutMs: 500 });
    clock.setBackAnHour();
    await ui.recordWhen("p", ({ state }) => state === "expired");
  },
  { daemon: false },
);
