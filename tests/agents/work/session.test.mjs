// When the work is taken and attached, and what that leaves alone.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { allProcesses, procFile } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { bin, scenario } from "../../support/world.mjs";
import { Repository, Worker, namesIn, scratchOf, statusOfAll, summary } from "./worker.mjs";

const EDITED = ["modified a +1 -1"];
const start = (world) => new Repository(world).commit({ a: "1\n" });
const noScratch = (world) => until(() => namesIn(scratchOf(world)).length === 0);

/** A git that waits for as long as the file "hold" is there. */
function heldGit(world) {
  const wait = `while [ -e ${world.path("hold")} ]; do : >${world.path("held")}; /bin/sleep 0.02; done`;
  const git = world.write("bin/git", `#!/bin/sh\n${wait}\nexec /usr/bin/git "$@"\n`, 0o755);
  return {
    env: { PATH: `${dirname(git)}:${world.env.PATH}` },
    hold: () => world.write("hold", ""),
    held: () => until(() => existsSync(world.path("held"))),
    release: () => world.output(["rm", world.path("hold")]),
  };
}

scenario(
  "it writes nothing to the repository, and runs nothing that is named there",
  async (world) => {
    const library = new Repository(world, world.path("library")).commit({ f: "1\n" });
    const repository = start(world);
    repository.git("submodule", "add", "-q", library.root, "inner");
    repository.commit({ b: "2\n", "kept.lfs": "1\n", "new.lfs": "1\n" }).git("gc", "-q");
    repository.commit({ loose: "3\n" }).git("update-index", "--split-index");
    const trap = `#!/bin/sh\n: >${world.path("ran")}\n`;
    const program = world.write("project/tools/git", trap, 0o755);
    world.write("project/.git/hooks/post-index-change", trap, 0o755);
    const inner = new Repository(world, repository.path("inner"), false);
    const names = [
      "core.fsmonitor",
      "core.pager",
      "diff.external",
      "diff.x.textconv",
      "filter.x.clean",
    ];
    for (const each of [inner, repository]) {
      each.write({ ".gitattributes": "* diff=x\n*.lfs filter=x\nf filter=x\nb filter=unset\n" });
      for (const name of names) each.git("config", name, program);
    }
    const before = statusOfAll(repository.path(".git"));

    const env = { PATH: `${dirname(program)}:tools:${world.env.PATH}`, GIT_EXTERNAL_DIFF: program };
    const work = await new Worker(world, { env }).turn(() => {
      // The new contents are those of objects that the repository has, packed and loose.
      repository.write({ a: "2\n", b: "3\n", "new.lfs": "2\n" });
      inner.write({ f: "2\n" });
    });
    assert.deepEqual(summary(work.task), [
      ...EDITED,
      "modified b +1 -1",
      "modified inner (a repository with uncommitted changes inside)",
      "modified new.lfs (stored through a filter, such as LFS)",
    ]);
    assert.deepEqual(statusOfAll(repository.path(".git")), before);
    assert.ok(!existsSync(world.path("ran")));
  },
);

scenario("a sparse, partial clone is read as it is, with nothing fetched", async (world) => {
  const origin = new Repository(world, world.path("origin"));
  origin.commit({ "in/a": "1\n", "out/b": "1\n", "out/deep/c": "1\n", "far/d": "old\n" });
  origin.commit({ "far/d": "new\n" }).git("config", "uploadpack.allowFilter", "true");
  origin.git("clone", "-q", "--filter=blob:none", "--sparse", `file://${origin.root}`, "../clone");
  const clone = new Repository(world, world.path("clone"), false);
  clone.git("sparse-checkout", "set", "--sparse-index", "in");
  const agent = new Worker(world, { cwd: clone.root });
  let before = statusOfAll(clone.path(".git"));
  await agent.begin();
  assert.deepEqual(statusOfAll(clone.path(".git")), before);
  clone.git("sparse-checkout", "add", "out");
  clone.git("checkout", "-q", "HEAD~");
  clone.write({ "in/a": "2\n", "far/new": "1\n" });
  before = statusOfAll(clone.path(".git"));
  assert.deepEqual(summary((await agent.end()).task), [
    "modified far/d (git does not have its content here)",
    "added far/new +1 -0",
    "modified in/a +1 -1",
  ]);
  assert.deepEqual(statusOfAll(clone.path(".git")), before);
});

scenario("an ignored file is never read", async (world) => {
  const repository = start(world).commit({ ".gitignore": "secret\n" }).write({ secret: "s\n" });
  const paths = ["secret", "seen"].map((name) => repository.path(name));
  await new Worker(world).turn(() => {
    repository.write({ secret: "t\n", seen: "1\n" });
    for (const path of paths) utimesSync(path, 1, new Date());
  });
  const [secret, seen] = paths.map((path) => statSync(path).atimeMs);
  readFileSync(paths[1]);
  assert.equal(secret, 1000);
  // A file system may keep no such times.
  assert.equal(seen > 1000, statSync(paths[1]).atimeMs > 1000);
});

scenario("a slow snapshot holds nothing up, and an edit that beats it is told", async (world) => {
  const [repository, git] = [start(world), heldGit(world)];
  git.hold();
  const agent = new Worker(world, { env: git.env });
  await agent.begin({ waits: false });
  await git.held();
  repository.write({ a: "2\n" });
  agent.rest();
  const [turn] = await until(async () => {
    const { items } = await agent.ui.call("item.list", { kind: "turn" });
    return items.length && items;
  });
  assert.deepEqual(turn.work, { pending: true });
  await git.release();
  assert.match((await agent.work()).notes.join(), /^The start is not sure: files changed before/);
});

scenario("a session that is first heard of in mid-turn says so", async (world) => {
  start(world);
  const agent = new Worker(world);
  agent.send("work");
  assert.match((await agent.end()).notes.join(), /^The start is not sure: .* middle of a turn/);
});

scenario("another session in the same repository is told", async (world) => {
  const repository = start(world).write({ "sub/b": "1\n" });
  const work = await new Worker(world).turn(() =>
    new Worker(world, { cwd: repository.path("sub") }).begin(),
  );
  assert.match(work.notes.join(), /^Another session has worked in this folder/);
});

scenario("a turn that can have no diff arrives, and says why", async (world) => {
  const why = async (env) => {
    const agent = new Worker(world, { env });
    await agent.begin({ waits: false });
    agent.rest();
    return (await agent.record()).work?.whyNoDiff;
  };
  assert.equal(await why(), "Its folder is in no git repository.");
  const repository = start(world);
  assert.equal(await why({ PLANLATCH_DIFF: "0" }), undefined);
  assert.deepEqual(namesIn(scratchOf(world)), []);
  assert.match(await why({ PATH: bin }), /there is no git on the agent's PATH/);
  assert.match(await why({ XDG_CACHE_HOME: repository.path("a") }), /cannot make the folder/);
  repository.write({ ".git/index": "damaged" });
  assert.match(await why(), /git failed: .*index/);
});

scenario(
  "a child that is killed leaves a turn that says so, and the next has its diff",
  async (world) => {
    const [repository, git] = [start(world), heldGit(world)];
    const agent = new Worker(world, { env: git.env });
    await agent.begin();
    await world.noProcess(/^planlatch work/);
    git.hold();
    agent.rest();
    await git.held();
    for (const pid of world.processes(/^planlatch work/)) process.kill(pid, "SIGKILL");
    assert.match((await agent.record()).work.whyNoDiff, /could not finish/);
    await git.release();
    assert.deepEqual(
      summary((await agent.turn(() => repository.write({ a: "2\n" }))).task),
      EDITED,
    );
  },
);

scenario("an idle session has no child, and scratch files go with the session", async (world) => {
  const repository = start(world);
  const killed = new Worker(world);
  await killed.turn(() => repository.write({ a: "2\n" }));
  const isChild = (pid) => procFile(pid, "status").includes(`PPid:\t${killed.process.pid}\n`);
  await until(() => !allProcesses().some(isChild));
  killed.process.kill("SIGKILL");
  await killed.process.done;

  const [next, last] = [new Worker(world), new Worker(world)];
  await next.begin();
  await until(() => !namesIn(scratchOf(world)).includes(killed.scratch));
  last.others.push(next.scratch);
  await last.turn(() => {});
  await last.exit();
  await until(() => namesIn(scratchOf(world)).join() === next.scratch);
  await next.exit();
  await noScratch(world);
});

scenario(
  "a turn gets its work after its agent has died, or its script has ended",
  async (world) => {
    const repository = start(world);
    const died = new Worker(world);
    await died.begin();
    repository.write({ a: "2\n" });
    died.process.stdin.end();
    const work = await died.work();
    assert.deepEqual([work.record.ask.outcome, summary(work.task)], ["died", EDITED]);
    await noScratch(world);

    const git = heldGit(world);
    const env = { ...git.env, PLANLATCH_TURNS: "1" };
    const script = new Worker(world, { env, offers: { isHeadless: true } });
    await script.begin();
    repository.write({ a: "3\n" });
    git.hold();
    script.rest();
    await git.held();
    await script.exit();
    await git.release();
    assert.deepEqual(summary((await script.work()).task), EDITED);
    await noScratch(world);
  },
);

scenario(
  "a turn that is asked again, or of a daemon that was away, has its work",
  async (world) => {
    const repository = start(world);
    const agent = new Worker(world);
    await agent.begin();
    await world.stopDaemon();
    repository.write({ a: "2\n" });
    agent.rest();
    await world.startDaemon();
    agent.connect();
    const { record, task } = await agent.work();
    assert.deepEqual(summary(task), EDITED);
    await agent.ui.call("item.answer", { requestId: record.requestId, answer: { reply: "More" } });
    await until(() => agent.process.out.includes('"More"'));
    agent.send("arrived", { failure: "it was busy" });
    const again = await agent.work();
    assert.deepEqual([again.record.ask.outcome, summary(again.task)], ["failed", EDITED]);
  },
);

scenario("a hook's events give a diff too", async (world) => {
  const repository = start(world);
  const hook = (hook_event_name, more) =>
    world.output(["planlatch", "hook", "qwen"], {
      env: { PLANLATCH_TURNS: "1" },
      input: JSON.stringify({ hook_event_name, session_id: "q", cwd: world.project, ...more }),
    });
  const watcher = Object.assign(new Worker(world), { id: "q" });
  await hook("UserPromptSubmit", { prompt: "Work", submitted_prompt: "Work" });
  await watcher.snapshots(1, 1);
  repository.write({ a: "2\n" });
  await hook("Stop", { last_assistant_message: "Done." });
  const work = await watcher.work();
  assert.deepEqual([summary(work.task), work.notes], [EDITED, undefined]);
  await hook("SessionEnd");
  await noScratch(world);
});

scenario("a sandbox that has only the agent socket sends its work", async (world) => {
  const repository = start(world);
  const own = [world.project, world.path("home/.cache"), dirname(world.agentSocket)];
  world.write("home/.cache/.keep", "");
  const wrapper = [
    ...["bwrap", "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"],
    ...["--proc", "/proc", "--tmpfs", world.dir, ...own.flatMap((path) => ["--bind", path, path])],
  ];
  const agent = new Worker(world, { wrapper, env: { PLANLATCH_SOCKET: world.agentSocket } });
  assert.deepEqual(summary((await agent.turn(() => repository.write({ a: "2\n" }))).task), EDITED);
  await agent.exit();
});
