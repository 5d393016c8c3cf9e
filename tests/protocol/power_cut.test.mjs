// Records what a daemon under load does to its files, and then cuts the power at seeded moments of
// that. CUTS and SEED choose the run.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { permission } from "../support/asks.mjs";
import { prose } from "../support/history.mjs";
import { Disk, readTrace } from "../support/power_cut.mjs";
import { preloading } from "../support/preload.mjs";
import { seeded } from "../support/random.mjs";
import { scenario } from "../support/world.mjs";

const CUTS = Number(process.env.CUTS ?? 40);
const CUTS_PER_LOAD = 100;
const LOG_HEADER_BYTES = 32;
const random = seeded(process.env.SEED ?? 1);

/** Asks and answers. The first worker also deletes its tenth item. */
async function work(world, name, bytes) {
  const [agent, ui] = [world.connect(), world.connect()];
  await ui.call("ui.register", { watch: false });
  for (let i = 1; i <= 12; i++) {
    const [requestId, text] = [`${name}-${i}`, prose(i, 1 + random(bytes))];
    const feedback = `answer to ${requestId}`;
    if (random(2)) {
      await agent.request({ requestId, planContent: `# Plan\n${text}`, canEdit: true });
      await ui.respond(requestId, { approved: true, feedback }, { editedPlan: `# Edit\n${text}` });
    } else {
      await agent.ask(permission({ requestId }, { detail: text.slice(0, 9000) }));
      await ui.call("item.answer", { requestId, answer: { allowed: false, feedback } });
    }
    if (i === 10 && name.endsWith("a")) await ui.call("history.delete", { requestId });
    await delay(random(4));
  }
}

/** Gives the database as it was at first, and the trace from there on. */
async function record(world) {
  rmSync(world.stateDir, { recursive: true, force: true });
  await world.startDaemon();
  await world.stopDaemon();
  const database = readFileSync(`${world.stateDir}/planlatch.db`);
  const trace = world.write("trace", "");
  for (const [run, bytes, signal] of [
    [1, 3000, "SIGKILL"],
    [2, 400_000, "SIGTERM"],
    [3, 3000, "SIGKILL"],
  ]) {
    await world.startDaemon([], preloading("disk_trace", `DISK_TRACE=${trace}`));
    await Promise.all([..."abcd"].map((name) => work(world, `${run}${name}`, bytes)));
    await world.stopDaemon(signal);
  }
  return { database, entries: readTrace(readFileSync(trace)) };
}

/** A third of the moments are anywhere. The rest closely follow what is rare, and matters most. */
function chooseMoments(entries, count) {
  const where = (...whats) => entries.flatMap(({ what }, i) => (whats.includes(what) ? i : []));
  const headers = where("write").filter((i) => entries[i].data.length === LOG_HEADER_BYTES);
  const pools = [
    [...entries.keys()],
    where("acknowledge"),
    [...where("truncate", "unlink"), ...headers],
  ];
  assert.ok(pools[1].length === 144 && pools[2].length >= 6, "the trace is not whole");
  return Array.from({ length: count }, (_, i) => {
    const pool = pools[i % 3];
    return Math.min(pool[random(pool.length)] + random([1, 3, 60][i % 3]), entries.length - 1);
  }).sort((a, b) => a - b);
}

async function check(world, files, acknowledged) {
  rmSync(world.stateDir, { recursive: true });
  for (const [name, bytes] of files) world.write(`home/.local/state/planlatch/${name}`, bytes);
  await world.startDaemon();
  const peer = world.connect();
  const { items, damaged } = await peer.call("item.list", { state: "answered", limit: 1000 });
  const stored = new Map(items.map((item) => [item.requestId, item.response ?? item.answer]));
  for (const id of acknowledged) assert.equal(stored.get(id)?.feedback, `answer to ${id}`);
  assert.equal(damaged, undefined);
  for (const requestId of acknowledged.slice(-3)) await peer.call("item.get", { requestId });
  await world.stopDaemon("SIGKILL");
  const sqlite = ["sqlite3", `${world.stateDir}/planlatch.db`];
  assert.equal(await world.output([...sqlite, "PRAGMA integrity_check"]), "ok\n");
}

scenario(
  `${CUTS} power cuts lose no acknowledged answer, and damage nothing`,
  async (world) => {
    let checked = 0;
    for (let left = CUTS; left > 0; left -= CUTS_PER_LOAD) {
      const { database, entries } = await record(world);
      const [disk, acknowledged] = [new Disk(database), []];
      const moments = chooseMoments(entries, Math.min(left, CUTS_PER_LOAD));
      for (const [index, entry] of entries.entries()) {
        disk.take(entry);
        const id =
          entry.what === "acknowledge" && entry.data.toString().match(/answer to ([\w-]+)/)[1];
        if (id && !id.endsWith("a-10")) acknowledged.push(id);
        for (; moments[0] === index; moments.shift()) {
          await check(world, disk.cut(random), acknowledged);
          checked += acknowledged.length;
        }
      }
    }
    console.log(`${CUTS} cuts: an acknowledged answer was found ${checked} times`);
  },
  { daemon: false, timeout: 120_000 + CUTS * 1000 },
);
