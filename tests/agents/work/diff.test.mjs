// What is in a turn's diff.
import assert from "node:assert/strict";
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { scenario } from "../../support/world.mjs";
import { Repository, Worker, bytesOf, summary } from "./worker.mjs";

const LINES = Array.from({ length: 20 }, (_, i) => `line ${i}\n`).join("");
/** A model's least time to its first edit. Files' times move in steps of up to 10 ms. */
const MODEL_MS = 50;
const patchOf = (work, path) => work.task.files.find((file) => file.path === path).patch;

scenario("it has the task and the turn, with commits and without older changes", async (world) => {
  const repository = new Repository(world).commit({ a: "a\n", b: "b\n", "src/c": "c\n" });
  repository.write({ a: "dirty\n", b: "dirty\n", old: "untracked\n", ".gitignore": "*.log\n" });
  const agent = new Worker(world, { cwd: repository.path("src") });
  const first = await agent.turn(() => repository.write({ a: "dirty\nmore\n", "x.log": "x" }));
  assert.deepEqual(summary(first.task), ["modified a +1 -0"]);
  assert.match(patchOf(first, "a"), /^diff --git a\/a b\/a\n.*\n dirty\n\+more\n$/s);
  assert.deepEqual([first.since, first.turn, first.notes], ["prompt", undefined, undefined]);
  assert.equal(first.task.files[0].inPlan, undefined);

  repository.write({ "src/c": "the person's\n" });
  const second = await agent.turn(() => repository.commit({ new: "new\n" }));
  assert.deepEqual(summary(second.task), [
    "modified a +1 -0",
    "added new +1 -0",
    "modified src/c +1 -1",
  ]);
  assert.deepEqual(summary(second.turn), ["added new +1 -0"]);
  assert.equal(second.task.files[0].mark, first.task.files[0].mark);

  const third = await agent.turn(() => {
    repository.write({ a: "stashed\n" }).git("stash");
    repository.git("reset", "--soft", "HEAD~");
  });
  assert.deepEqual([summary(third.task), third.turn.files], [summary(second.task), []]);
});

scenario("an approval starts the task anew, and files are set against that plan", async (world) => {
  const repository = new Repository(world).commit({ "src/a.c": "", "src/b.c": "", "c.md": "" });
  const agent = new Worker(world);
  await agent.begin();
  repository.write({ before: "1\n" });
  const id = await agent.approve("Change c.md.", { editedPlan: "Change `a.c` and src/b.c:12." });
  repository.write({ "src/a.c": "1\n", "c.md": "1\n" });
  const work = await agent.end();
  const marks = ({ files }) => files.map(({ path, inPlan }) => `${path} ${inPlan}`);
  assert.deepEqual(marks(work.task), ["c.md false", "src/a.c true"]);
  assert.deepEqual(marks(work.turn), ["before false", "c.md false", "src/a.c true"]);
  assert.deepEqual(
    [work.since, work.record.planRequestId, work.record.untouched],
    ["plan", id, ["src/b.c"]],
  );

  await agent.begin();
  const inDialog = await agent.approve(`Now ${repository.path("c.md")}`);
  repository.write({ "c.md": "2\n" });
  const next = await agent.end();
  assert.deepEqual([marks(next.task), next.record.planRequestId], [["c.md true"], inDialog]);
});

scenario("each kind of change shows as what it is", async (world) => {
  const repository = new Repository(world).commit({
    ...{ moved: LINES, gone: "gone\n", mode: "mode\n", typed: "file\n", "folder/f": "f\n" },
    ...{ crlf: "a\r\nb\r\n", last: "a\n", image: "\0one", hidden: "1\n", "other/f": "f\n" },
  });
  const work = await new Worker(world).turn(() => {
    rmSync(repository.path("moved"));
    rmSync(repository.path("gone"));
    chmodSync(repository.path("mode"), 0o755);
    for (const name of ["typed", "folder"]) {
      rmSync(repository.path(name), { recursive: true });
      symlinkSync("other", repository.path(name));
    }
    repository.write({ "there/moved": `${LINES}more\n`, crlf: "a\r\nc\r\n", last: "a" });
    repository.write({ image: "\0two", hidden: "2\n", ".gitattributes": "hidden binary\n" });
    repository.write({ '-n\n"\t\\é*': "odd\n", " ": "blank\n", "git~1": "" });
    writeFileSync(Buffer.from(`${repository.root}/\xff`, "latin1"), Buffer.from([0xfe, 10]));
  });
  assert.deepEqual(summary(work.task), [
    "added   +1 -0",
    'added -n\n"\t\\é* +1 -0',
    "added .gitattributes +1 -0",
    "modified crlf +1 -1",
    "added folder +1 -0",
    "deleted folder/f +0 -1",
    "added git~1 +0 -0",
    "deleted gone +0 -1",
    "modified hidden +1 -1",
    "modified image binary",
    "modified last +1 -1",
    "modified mode +0 -0",
    "renamed moved there/moved +1 -0",
    "modified typed +1 -1",
    "added \u{10FFFF} +1 -0",
  ]);
  assert.match(patchOf(work, "crlf"), /\n a\r\n-b\r\n\+c\r\n$/);
  assert.match(patchOf(work, "last"), /\+a\n\\ No newline at end of file\n$/);
  assert.match(patchOf(work, "mode"), /old mode 100644\nnew mode 100755\n/);
  assert.match(patchOf(work, "typed"), /deleted file mode 100644.*new file mode 120000/s);
  assert.ok(bytesOf(patchOf(work, "\u{10FFFF}")).includes(Buffer.from("+\xfe\n", "latin1")));
});

scenario("it goes by the user's settings for line ends, modes and ignoring", async (world) => {
  const repository = new Repository(world).commit({ lf: "a\nb\n", crlf: "a\r\nb\r\n", mode: "" });
  repository.git("config", "core.autocrlf", "true");
  repository.git("config", "core.fileMode", "false");
  world.write("home/.config/git/ignore", "global\n");
  repository.write({ ".git/info/exclude": "local\n", kept: "untracked\n" });
  const work = await new Worker(world).turn(() => {
    repository.write({ lf: "a\r\nc\r\n", crlf: "a\r\nc\r\n", global: "x", local: "x" });
    chmodSync(repository.path("mode"), 0o755);
    repository.write({ ".gitignore": "kept\n" });
  });
  assert.deepEqual(summary(work.task), [
    "added .gitignore +1 -0",
    "modified crlf +1 -1",
    "modified lf +1 -1",
  ]);
});

scenario("a file that git was told not to watch, or that is in conflict, shows", async (world) => {
  const repository = new Repository(world).commit({ assumed: "1\n", skipped: "1\n", both: "1\n" });
  repository.git("checkout", "-qb", "side");
  repository.commit({ both: "2\n" }).git("checkout", "-q", "main");
  repository.commit({ both: "3\n" });
  const work = await new Worker(world).turn(() => {
    assert.throws(() => repository.git("merge", "side"));
    repository.git("update-index", "--assume-unchanged", "assumed");
    repository.git("update-index", "--skip-worktree", "skipped");
    repository.write({ assumed: "2\n", skipped: "2\n", meant: "1\n" }).git("add", "-N", "meant");
  });
  assert.deepEqual(summary(work.task), [
    "modified assumed +1 -1",
    "modified both +4 -0",
    "added meant +1 -0",
    "modified skipped +1 -1",
  ]);
});

for (const format of ["sha1", "sha256"]) {
  scenario(`a repository with no commit has a diff, with ${format}`, async (world) => {
    const repository = new Repository(world, world.path("a:b"), [`--object-format=${format}`]);
    const agent = new Worker(world, { cwd: repository.write({ a: "1\n" }).root });
    const work = await agent.turn(() => repository.write({ a: "2\n", b: "1\n" }));
    assert.deepEqual(summary(work.task), ["modified a +1 -1", "added b +1 -0"]);
    const committed = await agent.turn(() => repository.commit({ b: "2\n" }));
    assert.deepEqual(summary(committed.turn), ["modified b +1 -1"]);
  });
}

scenario("another branch is told, and a new worktree starts at its commit", async (world) => {
  const repository = new Repository(world).commit({ a: "1\n", ".gitignore": "" });
  const agent = new Worker(world);
  const switched = await agent.turn(() => {
    repository.git("checkout", "-qb", "side");
    repository.commit({ a: "2\n" });
  });
  assert.deepEqual(summary(switched.task), ["modified a +1 -1"]);
  assert.match(switched.notes.join(), /^The branch has changed from main to side\./);

  const moved = await agent.turn(() => {
    repository.git("worktree", "add", "-q", "trees/new", "main");
    const tree = new Repository(world, repository.path("trees/new"), false);
    tree.commit({ committed: "1\n" }).write({ a: "3\n" });
    agent.send("folder", { cwd: tree.root });
  });
  assert.deepEqual(summary(moved.task), ["modified a +1 -1", "added committed +1 -0"]);
  assert.match(
    moved.notes.join(),
    /^The agent has moved from \S+project to \S+trees\/new\. [^,]+$/,
  );

  agent.send("folder", { cwd: repository.root });
  const back = await agent.turn(() => agent.send("folder", { cwd: world.path("home") }));
  assert.deepEqual(summary(back.task), summary(switched.task));
  assert.equal(back.notes[1], "A worktree has been made in trees/new. Its changes are not shown.");
});

for (const commits of [false, true]) {
  scenario(
    `git init in mid-task hides no work, ${commits ? "with" : "without"} a commit`,
    async (world) => {
      const folder = new Repository(world, world.project, false).write({
        kept: "1\n",
        edited: "1\n",
      });
      const agent = new Worker(world);
      await agent.begin({ waits: false });
      await delay(MODEL_MS);
      folder.write({ edited: "2\n", "src/new": "1\n" });
      const repository = new Repository(world);
      if (commits) repository.commit();
      const first = await agent.end();
      assert.deepEqual(summary(first.task), ["added edited +1 -0", "added src/new +1 -0"]);
      assert.match(first.notes.join(), /^The repository was made during this task\.[^,]+, [^,]+$/);
      const next = await agent.turn(() => repository.write({ kept: "2\n" }));
      assert.deepEqual(summary(next.turn), ["modified kept +1 -1"]);
      assert.equal(next.task.files.length, 3);
    },
  );
}

scenario("a clone that is made in mid-task starts at its commit", async (world) => {
  const origin = new Repository(world, world.path("origin")).commit({ a: "1\n", b: "1\n" });
  const agent = new Worker(world);
  await agent.begin({ waits: false });
  await delay(MODEL_MS);
  origin.git("clone", "-q", ".", world.path("project/copy"));
  const copy = new Repository(world, world.path("project/copy"), false).write({ a: "2\n" });
  agent.send("folder", { cwd: copy.root });
  const work = await agent.end();
  assert.deepEqual([summary(work.task), work.notes.length], [["modified a +1 -1"], 1]);
});

scenario("in a worktree that was there already, older changes stay out", async (world) => {
  new Repository(world).commit({ a: "1\n" }).git("worktree", "add", "-q", "../tree");
  const tree = new Repository(world, world.path("tree"), false).write({ older: "1\n" });
  const agent = new Worker(world);
  const work = await agent.turn(async () => {
    agent.send("folder", { cwd: tree.root });
    await agent.snapshots(2);
    tree.write({ a: "2\n" });
  });
  assert.deepEqual([summary(work.task), work.notes.length], [["modified a +1 -1"], 1]);
});

scenario("a submodule shows its commit, and tells of what is not committed", async (world) => {
  const library = new Repository(world, world.path("library")).commit({ f: "1\n" });
  const repository = new Repository(world);
  repository.git("submodule", "add", "-q", library.root, "inner");
  repository.commit();
  const inner = new Repository(world, repository.path("inner"), false).write({ older: "1\n" });
  const agent = new Worker(world);
  assert.deepEqual((await agent.turn(() => {})).task.files, []);
  const dirty = await agent.turn(() => {
    agent.send("folder", { cwd: inner.root });
    inner.write({ f: "2\n" });
    new Repository(world, repository.path("fresh")).write({ f: "1\n" });
  });
  const inside = "(a repository with uncommitted changes inside)";
  assert.deepEqual(summary(dirty.task), [`added fresh ${inside}`, `modified inner ${inside}`]);
  assert.match(dirty.notes.at(-1), /^Uncommitted changes inside inner,/);
  const committed = await agent.turn(() => {
    inner.commit();
    rmSync(repository.path("fresh"), { recursive: true });
  });
  assert.deepEqual(
    [summary(committed.task), committed.notes],
    [["modified inner +1 -1"], undefined],
  );
  assert.match(patchOf(committed, "inner"), /\n\+Subproject commit [0-9a-f]{40}\n$/);
});

scenario("a file that git cannot take is listed, and keeps no other out", async (world) => {
  const repository = new Repository(world).commit({ a: "1\n", became: "file\n" });
  const work = await new Worker(world).turn(() => {
    repository.write({ a: "2\n", odd: "x", z: "1\n", ".GIT/x": "1\n" });
    repository.write({ ".gitattributes": "odd working-tree-encoding=UTF-16\n" });
    renameSync(repository.path("became"), world.path("away"));
    mkdirSync(repository.path("became"));
    repository.write({ "became/folder": "inside\n" });
  });
  assert.deepEqual(summary(work.task), [
    "added .GIT/x (could not be read)",
    "added .gitattributes +1 -0",
    "modified a +1 -1",
    "deleted became +0 -1",
    "added became/folder +1 -0",
    "added odd (could not be read)",
    "added z +1 -0",
  ]);
});
