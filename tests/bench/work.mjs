// What a turn's diff costs, on a repository of 50,000 files.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, truncateSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Repository, Worker, namesIn, scratchOf } from "../agents/work/worker.mjs";
import { procFile } from "../support/processes.mjs";
import { World } from "../support/world.mjs";

const FILES = 50_000;
const NEW_FILES = 100_000;
const ROUNDS = 11;
const MODEL_MS = 1000;
const NOISE_MS = 1; // between two medians of the same thing

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const pathOf = (i) => `part-${Math.floor(i / 1000)}/module-${Math.floor(i / 20)}/file-${i}.c`;
const textOf = (i) => `/* File ${i}. */\nint value_${i}(void) {\n    return ${i};\n}\n`;

function report(name, amount, unit, most) {
  const verdict = most
    ? `   (at most ${most.toFixed(1)}: ${amount <= most ? "met" : "MISSED"})`
    : "";
  console.log(`  ${name.padEnd(58)}${amount.toFixed(1).padStart(8)} ${unit}${verdict}`);
}

async function timed(step) {
  const started = performance.now();
  await step();
  return performance.now() - started;
}

function makeRepository(world) {
  const repository = new Repository(world);
  const files = Array.from(
    { length: FILES },
    (_, i) => `M 100644 inline ${pathOf(i)}\ndata ${textOf(i).length}\n${textOf(i)}\n`,
  );
  const commit = "commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 0\n";
  repository.git("fast-import", "--quiet", { input: commit + files.join("") });
  repository.git("reset", "-q", "--hard");
  return repository;
}

const edit = (repository, round) =>
  repository.write(
    Object.fromEntries([1, 2, 3, 4, 5].map((i) => [pathOf(i * 9000), textOf(round)])),
  );

async function snapshots(world, repository) {
  const agent = new Worker(world);
  await agent.turn(() => {});
  const scratch = join(scratchOf(world), agent.scratch);
  const tree = namesIn(scratch).find((name) => /^[0-9a-f]+$/.test(name));
  const [statuses, times] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    edit(repository, round);
    await world.noProcess(/^planlatch work/);
    statuses.push(await timed(() => world.output(["git", "status", "--porcelain"])));
    let resolve;
    const taken = new Promise((given) => (resolve = given));
    const watcher = watch(
      join(scratch, tree),
      (_, name) => name === `start-${round + 2}` && resolve(),
    );
    times.push(await timed(() => (agent.send("work"), taken)));
    watcher.close();
    await agent.end();
  }
  await agent.exit();
  report("git status", median(statuses), "ms");
  report("a snapshot, from the turn's start", median(times), "ms");
  report("a snapshot, against git status", median(times) / median(statuses), "times", 1.5);
}

/** Turns of an agent that runs hooks, with and without diffs in turn. */
async function turns(world, repository) {
  const ui = world.connect();
  await ui.call("ui.register", { name: "bench", turns: true });
  const announced = (text) =>
    new Promise((resolve) => {
      const listen = (bytes) => bytes.includes(text) && (ui.input.off("data", listen), resolve());
      ui.input.on("data", listen);
    });
  const agent = `while read -r event; do echo "$event" | planlatch hook qwen; echo; done`;
  const sides = ["0", "1"].map((diff) => ({
    shell: world.start(["sh", "-c", agent], {
      env: { PLANLATCH_TURNS: "1", PLANLATCH_DIFF: diff },
    }),
    ...{ diff, waits: [], messages: [], diffs: [] },
  }));
  const hook = ({ shell, diff }, hook_event_name, more) => {
    const event = { hook_event_name, session_id: diff, cwd: world.project, ...more };
    shell.stdin.write(`${JSON.stringify(event)}\n`);
    return once(shell.stdout, "data");
  };
  for (let round = 0; round < ROUNDS; round++) {
    for (const side of sides) {
      const prompt = { prompt: "Work", submitted_prompt: "Work" };
      const first = await timed(() => hook(side, "UserPromptSubmit", prompt));
      await delay(MODEL_MS);
      edit(repository, round);
      const message = timed(() => announced("All done."));
      const diff = side.diff === "1" && timed(() => announced('"sinceAt"'));
      const last = await timed(() => hook(side, "Stop", { last_assistant_message: "All done." }));
      side.waits.push(first + last);
      side.messages.push(await message);
      side.diffs.push(await diff);
      await delay(200);
    }
  }
  for (const { shell } of sides) shell.stdin.end();
  await world.noProcess(/^planlatch session/);
  const [without, withDiff] = sides;
  for (const [name, times] of [
    ["the agent waits in a turn", "waits"],
    ["a turn's end → its message is in a UI", "messages"],
  ]) {
    report(`${name}, with no diff`, median(without[times]), "ms");
    report(`${name}, with one`, median(withDiff[times]), "ms", median(without[times]) + NOISE_MS);
  }
  report("a turn's end → its diff is in a UI", median(withDiff.diffs), "ms");
}

/** The most that a process and each of those below it have had, in MiB. */
const peakMemory = (pid) =>
  (procFile(pid, "status").match(/(?<=VmHWM:\s*)\d+/)?.[0] ?? 0) / 1024 +
  (procFile(pid, `task/${pid}/children`).match(/\d+/g) ?? []).reduce(
    (sum, child) => sum + peakMemory(child),
    0,
  );

async function flood(world, name, count, make) {
  await world.noProcess(/^planlatch work/);
  const agent = new Worker(world);
  await agent.begin();
  make();
  let memory = 0;
  const sampler = setInterval(() => (memory = Math.max(memory, peakMemory(agent.process.pid))), 5);
  let record;
  const time = await timed(async () => (agent.rest(), (record = await agent.record())));
  clearInterval(sampler);
  assert.equal(record.files.length + (record.work.moreFiles ?? 0), count);
  report(`${name}: listed after`, time / 1000, "s", 5);
  report(`${name}: memory, with git's`, memory, "MiB", 100);
  const kibibytes = parseInt(await world.output(["du", "-sk", scratchOf(world)]));
  report(`${name}: scratch files`, kibibytes / 1024, "MiB", 100);
  await agent.exit();
}

console.log("## work");
const world = new World();
// In memory, since a disk may take minutes to delete so many files. Scratch files are on the disk.
world.project = mkdtempSync("/dev/shm/planlatch-bench-");
try {
  await world.startDaemon();
  const repository = makeRepository(world);
  await delay(1100); // git reads again any file that is as new as its index
  repository.git("status");
  await snapshots(world, repository);
  await turns(world, repository);
  await flood(world, "a new file of 1 GiB", 1, () =>
    truncateSync(repository.write({ huge: "" }).path("huge"), 1 << 30),
  );
  await flood(world, "100,000 new files", NEW_FILES, () => {
    for (let i = 0; i < NEW_FILES; i++) {
      const path = repository.path(`new/${pathOf(i)}`);
      if (i % 20 === 0) mkdirSync(join(path, ".."), { recursive: true });
      writeFileSync(path, textOf(i));
    }
  });
} finally {
  await world.close().finally(() => rmSync(world.project, { recursive: true }));
}
console.log(`(took ${process.uptime().toFixed(0)} s)\n`);
