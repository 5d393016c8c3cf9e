// A turn's work in the daemon: attaching, reading, commenting, and what is kept.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { answer, item } from "../agents/waits.mjs";
import { scenario } from "../support/world.mjs";

const SESSION = { agent: "codex", sessionId: "s", host: "desk" };
const PATCH = `diff --git a/cart.c b/cart.c
--- a/cart.c
+++ b/cart.c
@@ -1,3 +1,3 @@
 one
-two
+\`\`\` SECRET \x1b[2J
 three
@@ -20 +20,2 @@
 twenty
+last
`;
const file = (more) => ({
  path: "cart.c",
  status: "modified",
  added: 2,
  removed: 1,
  patch: PATCH,
  version: "1",
  ...more,
});
const workOf = (files = [file()], more = {}) => ({
  since: "prompt",
  sinceAt: "2020-01-01T00:00:00.000Z",
  task: { files },
  ...more,
});
const turn = (requestId, more = {}) => ({
  kind: "turn",
  requestId,
  ...SESSION,
  keep: true,
  workFollows: true,
  ask: { outcome: "finished", canReply: true },
  ...more,
});
const on = (startLine, endLine, more) => ({
  path: "cart.c",
  startLine,
  endLine,
  text: "Why?",
  ...more,
});

async function start(world, work = workOf(), params = turn("t")) {
  const [ui, asker] = [world.connect(), world.connect()];
  await ui.call("ui.register", { turns: true });
  const { result } = await asker.ask(params);
  const attach = (work, requestId = params.requestId) =>
    asker.call("item.attach", { requestId, work });
  if (work) assert.deepEqual(await attach(work), { success: true });
  return { ui, asker, result, attach };
}

const preview = async (ui, reply, ...comments) =>
  (await ui.call("item.answer", { requestId: "t", answer: { reply, comments }, dryRun: true }))
    .answer.reply;
const draftOf = async (ui, requestId) => (await ui.call("draft.get", { requestId })).draft;
const storedWork = (world) =>
  readdirSync(join(world.stateDir, "work")).map((name) => join(world.stateDir, "work", name));

scenario(
  "the work follows its turn, outlasts a crash, and is wiped when that ends",
  async (world) => {
    const { ui, attach } = await start(world, null);
    const before = await item(ui, "t");
    await assert.rejects(ui.call("work.get", { requestId: "t" }), /not arrived yet/);
    await attach(workOf());
    const { files, digest, work } = await item(ui, "t");
    assert.deepEqual(files, [{ path: "cart.c", status: "modified", added: 2, removed: 1 }]);
    assert.equal(digest, before.digest);

    await world.stopDaemon("SIGKILL");
    writeFileSync(join(world.stateDir, "work/999"), "SECRET");
    await world.startDaemon();
    const again = world.connect();
    await again.call("ui.register", { turns: true });
    const got = await again.call("work.get", { requestId: "t" });
    assert.deepEqual([got.task.files[0].patch, got.digest], [PATCH, work.digest]);

    await answer(again, { requestId: "t" }, { reply: "Thanks" });
    await assert.rejects(again.call("work.get", { requestId: "t" }), /only while its turn waits/);
    assert.deepEqual((await item(again, "t")).files, files);
    assert.equal(
      (await again.call("item.list", { kind: "turn", state: "all", search: "cart" })).items.length,
      1,
    );
    for (const entry of readdirSync(world.stateDir, { recursive: true, withFileTypes: true }))
      if (entry.isFile())
        assert.ok(!readFileSync(join(entry.path, entry.name)).includes("SECRET"), entry.name);
  },
);

scenario("a damaged diff is not shown, and its agent's next copy mends it", async (world) => {
  const { ui, attach } = await start(world);
  const [path] = storedWork(world);
  writeFileSync(path, readFileSync(path, "utf8").replace("last", "lost"));
  await assert.rejects(ui.call("work.get", { requestId: "t" }), /damaged/);
  truncateSync(path);
  await assert.rejects(ui.call("work.get", { requestId: "t" }), /damaged/);
  await attach(workOf());
  assert.equal((await ui.call("work.get", { requestId: "t" })).task.files[0].patch, PATCH);
});

scenario("a diff that a crash kept out of its record is not shown, and goes", async (world) => {
  await start(world);
  const [path] = storedWork(world);
  const uncommitted = readFileSync(path);
  await start(world, null, turn("other", { sessionId: "other" }));
  await world.stopDaemon("SIGKILL");
  writeFileSync(join(world.stateDir, "work/2"), uncommitted);
  await world.startDaemon();

  const ui = world.connect();
  await ui.call("ui.register", { turns: true });
  await assert.rejects(ui.call("work.get", { requestId: "other" }), /not arrived yet/);
  assert.deepEqual(storedWork(world), [path]);
});

scenario(
  "comments with short quotes cannot name the same long lines without end",
  async (world) => {
    const { ui } = await start(
      world,
      workOf([file({ patch: `@@ -0,0 +1 @@\n+${"x".repeat(1e5)}\n` })]),
    );
    const comments = (count) => Array(count).fill(on(1, 1, { quote: "short\n" }));
    assert.match(await preview(ui, "", ...comments(41)), /as it was earlier/);
    await assert.rejects(preview(ui, "", ...comments(42)), /comments name come to more than 4 MiB/);
  },
);

scenario(
  "a comment reaches the agent with its path, its lines and a quote that cannot speak",
  async (world) => {
    const { ui, result } = await start(world);
    const comments = [on(2, 3), on(2, 2, { side: "old", text: "Keep this." })];
    const shown = await preview(ui, "Nearly.", ...comments);
    const fenced = "(the fenced text is the file's content):";
    assert.equal(
      shown,
      [
        "Nearly.",
        "",
        `On lines 2-3 of "cart.c" ${fenced}`,
        "````",
        "``` SECRET \\x1B[2J",
        "three",
        "````",
        "Why?",
        "",
        `On line 2 of "cart.c" as it was before your changes ${fenced}`,
        "```",
        "two",
        "```",
        "Keep this.",
      ].join("\n"),
    );
    assert.match(
      await preview(ui, "", on(3, 21)),
      /^On lines.*\n```\nthree\n\[lines that.*\ntwenty\nlast\n```/,
    );
    assert.match(
      await preview(ui, "", on(1, 1, { quote: "uno\n" })),
      /as it was earlier.*\n```\nuno\n/,
    );
    await assert.rejects(preview(ui, "", on(9, 9)), /new line 9 of "cart.c" is not in the diff/);
    await assert.rejects(preview(ui, "", on(1, 1, { path: "other.c" })), /not among the files/);
    await assert.rejects(preview(ui, "", on(1, 1, { path: undefined })), /needs a path/);

    await answer(ui, { requestId: "t" }, { reply: "Nearly.", comments });
    assert.equal((await result).answer.reply, shown);
    const record = await item(ui, "t");
    assert.deepEqual(
      [record.generalFeedback, record.answer.comments[1].quote],
      ["Nearly.", "two\n"],
    );

    await start(world, null, turn("next", { prompt: shown }));
    assert.equal((await item(ui, "next")).commentedRequestId, "t");
    await start(world, null, turn("later", { prompt: "Typed in the terminal" }));
    assert.equal((await item(ui, "later")).commentedRequestId, undefined);
  },
);

scenario("comments that did not arrive come back as the next turn's draft", async (world) => {
  const { ui, asker } = await start(world);
  await answer(ui, { requestId: "t" }, { reply: "", comments: [on(1, 1)] });
  await asker.call("item.confirm", { requestId: "t", applied: false, reason: "no" });
  await asker.ask(turn("again"));
  assert.deepEqual(await draftOf(ui, "again"), { comments: [on(1, 1, { quote: "one\n" })] });
});

scenario(
  "marks of two tabs merge, and pass a dismissal, and a mark names one content",
  async (world) => {
    const both = (version) => workOf([file({ version }), file({ path: "b.c" })]);
    const marksOf = async (requestId) =>
      (await ui.call("work.get", { requestId })).task.files.map(({ mark }) => mark);
    const { ui } = await start(world, both("1"));
    const marks = await marksOf("t");
    for (const mark of marks)
      await ui.call("draft.save", {
        requestId: "t",
        baseVersion: 0,
        draft: { read: { [mark]: true } },
      });
    await answer(ui, { requestId: "t" }, { dismissed: true });
    assert.deepEqual((await ui.call("item.list", { kind: "turn", state: "all" })).items, []);

    await start(world, both("2"), turn("next"));
    const { read } = await draftOf(ui, "next");
    assert.deepEqual(
      (await marksOf("next")).map((mark) => mark in read),
      [false, true],
    );
  },
);

scenario(
  "work past a limit or out of shape is refused, and the turn can still say why",
  async (world) => {
    const { ui, attach } = await start(world, null);
    await assert.rejects(
      attach(workOf([file({ patch: "x".repeat((4 << 20) + 1) })])),
      /more than 4 MiB/,
    );
    await assert.rejects(attach(workOf(Array(5001).fill(file()))), /at most 5000 files/);
    await assert.rejects(attach(workOf([file({ status: "odd" })])), /status must be/);
    await assert.rejects(attach(workOf([file({ patch: undefined })])), /whyNoPatch/);
    assert.deepEqual(await attach(workOf(), "unknown"), { success: false });
    await attach({ whyNoDiff: "There is no git." });
    await assert.rejects(ui.call("work.get", { requestId: "t" }), /There is no git/);
  },
);

scenario(
  "the work names only its own session's plan, and tells of another session there",
  async (world) => {
    const { ui, asker, attach } = await start(world, null);
    const plan = (requestId, sessionId) =>
      asker.ask({ kind: "plan", requestId, ...SESSION, sessionId, planContent: "# Plan" });
    await plan("own", "s");
    await plan("other", "x");
    const attached = async (more) => (await attach(workOf([file()], more)), item(ui, "t"));
    assert.equal((await attached({ planRequestId: "other" })).planRequestId, undefined);
    assert.equal((await attached({ planRequestId: "own" })).planRequestId, "own");

    const report = (sessionId, root, state) =>
      asker.call("session.report", { ...SESSION, sessionId, root, state });
    await report("s", "/shop", "idle");
    await report("idle", "/shop", "idle");
    await report("elsewhere", "/shop/.worktrees/fix", "working");
    assert.equal((await attached()).work.notes, undefined);
    await report("beside", "/shop", "working");
    await report("beside", "/shop", "ended");
    assert.match((await attached()).work.notes[0], /Another session/);
  },
);
