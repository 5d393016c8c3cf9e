// What a diff leaves out, and how it says so.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { scenario } from "../../support/world.mjs";
import { Repository, Worker, scratchOf, summary } from "./worker.mjs";

const MIB = 1 << 20;
const LARGE = "(too large to show)";
const NO_ROOM = "(left out, since the diff is too large)";

const mebibytesIn = async (world) => parseInt(await world.output(["du", "-sm", scratchOf(world)]));

scenario("a large file is listed when it changes, and is not read", async (world) => {
  const big = (letter) => letter.repeat(5 * MIB);
  const repository = new Repository(world).commit({ gone: big("a"), moved: big("b"), a: "1\n" });
  repository.write({ older: big("c"), ".git/info/exclude": "" });
  const agent = new Worker(world);
  const first = await agent.turn(() => {
    repository.git("rm", "-q", "gone");
    repository.git("mv", "moved", "there");
    repository.git("add", "older");
    truncateSync(repository.write({ a: "2\n", huge: "" }).path("huge"), 1024 * MIB);
  });
  assert.deepEqual(summary(first.task), [
    "modified a +1 -1",
    `deleted gone ${LARGE}`,
    `added huge ${LARGE}`,
    `renamed moved there ${LARGE}`,
  ]);
  const second = await agent.turn(() => truncateSync(repository.path("huge"), 1000 * MIB));
  assert.deepEqual(summary(second.turn), [`modified huge ${LARGE}`]);
  assert.notEqual(second.task.files[2].mark, first.task.files[2].mark);
  assert.ok((await mebibytesIn(world)) <= 1);
});

scenario("text and small files get the room, and the call fits in a line", async (world) => {
  const repository = new Repository(world).commit();
  const lines = (mebibytes, letter = "x") => `${letter.repeat(1023)}\n`.repeat(mebibytes * 1024);
  const agent = new Worker(world);
  const work = await agent.turn(() =>
    repository.write({
      binary: Buffer.concat([Buffer.alloc(1), randomBytes(MIB)]),
      escaped: lines(2, "\x01"),
      larger: lines(2.5),
      middle: lines(2),
      small: lines(1),
    }),
  );
  assert.deepEqual(summary(work.task), [
    `added binary ${NO_ROOM}`,
    `added escaped ${LARGE}`,
    `added larger ${NO_ROOM}`,
    "added middle +2048 -0",
    "added small +1024 -0",
  ]);
  assert.equal(work.task.files[2].added, 2560);
  const next = await agent.turn(() => repository.write({ last: lines(0.75) }));
  assert.deepEqual(summary(next.turn), ["added last +768 -0"]);
  assert.ok(summary(next.task).includes(`added middle ${NO_ROOM}`));
});

scenario("files past 5,000 are counted, and a crowd keeps no other file out", async (world) => {
  const repository = new Repository(world).commit({ z: "1\n" });
  const crowd = Array.from({ length: 5100 }, (_, i) => [`src/modules/${i}`, ""]);
  const { task } = await new Worker(world).turn(() =>
    repository.write({ ...Object.fromEntries(crowd), z: "2\n", "src/deep/new": "1\n" }),
  );
  assert.deepEqual([task.files.length, task.moreFiles], [5000, 102]);
  assert.deepEqual(
    [summary(task)[0], summary(task).at(-1)],
    ["added src/deep/new +1 -0", "modified z +1 -1"],
  );
});

scenario("scratch files do not grow with the turns", async (world) => {
  const repository = new Repository(world).commit();
  const agent = new Worker(world);
  for (let turn = 0; turn < 6; turn++)
    await agent.turn(() => repository.write({ data: randomBytes(MIB) }));
  await world.noProcess(/^planlatch work/);
  assert.ok((await mebibytesIn(world)) <= 7); // two of its versions, and the last turn's patches
});
