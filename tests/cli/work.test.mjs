// A turn's work in show, list and reply.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Terminal } from "../support/terminal.mjs";
import { scenario } from "../support/world.mjs";
import { WorkAgent, numbered } from "./work_agent.mjs";

const START = { "src/cart.c": numbered(30), "gone.c": "old\n", "a:1:b.c": "one\n" };
const CHANGES = {
  "src/cart.c": numbered(30).replace("line 9\n", "line nine\n"),
  "gone.c": null,
  "a:1:b.c": "two\x1b[2J",
};

scenario("off a terminal the diff is a patch, and says what it leaves out", async (world) => {
  const agent = new WorkAgent(world, "s", START);
  agent.edit(CHANGES);
  const before = agent.last;
  const work = agent.edit({ "logo.png": Buffer.from([0, 255, 1]), "dos.txt": "a\r\n" });
  work.task.files.push({ path: "big\x1b", status: "added", whyNoPatch: "too large to show" });
  work.task.moreFiles = 7;
  const id = await agent.endWith();
  const showing = world.cli("show", id, "--diff");
  assert.match((await world.cli("show", id)).out, /The diff has not arrived yet/);
  await agent.attach(work);
  const task = await showing;
  assert.equal(task.out, agent.git("diff", "--binary", agent.start, agent.last));
  assert.match(task.err, /^Left out: big␛ \(too large to show\)\nLeft out: 7 more/);
  const turn = await world.cli("show", id, "--diff", "--turn");
  assert.deepEqual([turn.out, turn.err], [agent.git("diff", "--binary", before, agent.last), ""]);

  const latin = { path: "l", status: "added", patch: "caf\u{10ffe9}\n" };
  await agent.attach({ since: "prompt", task: { files: [latin] } });
  assert.match(
    await world.output(["sh", "-c", `planlatch show ${id} --diff | od -An -tx1`]),
    /63 61 66 e9 0a/,
  );

  await agent.attach({ whyNoDiff: "There is no git." });
  const none = await world.cli("show", id, "--diff");
  assert.deepEqual([none.status, none.out], [1, ""]);
  assert.match(none.err, /There is no git/);
  await world.cli("reply", id, "-m", "Thanks");
  assert.equal((await world.cli("show", id, "--diff")).status, 3);
});

scenario("show and list set the files beside the plan, and number the diff", async (world) => {
  const agent = new WorkAgent(world, "s", START);
  const planRequestId = await agent.planApproved("# Plan");
  const id = await agent.endWith({
    ...agent.edit(CHANGES, ["src/cart.c"]),
    planRequestId,
    untouched: ["docs/cart.md"],
    notes: ["The start is not sure."],
  });
  const { out } = await world.cli("show", id);
  assert.match(out, /3 files \+2 -3, 2 not in the plan · since the plan was approved\n.*not sure/);
  assert.match(out, /D +-1 gone.c · deleted · not in the plan\n +M \+1 -1 src\/cart.c · in the/);
  assert.match(out, /not changed\n +docs\/cart.md/);
  assert.match((await world.cli("list")).out, /3 files \+2 -3, 2 not in the plan +Done/);

  const script = `planlatch show ${id} --diff; planlatch list; read _`;
  const size = { columns: 80, env: { PAGER: "cat" } };
  const terminal = await Terminal.open(world, ["sh", "-c", script], size);
  const screen = await terminal.see("3 files, 2 unplanned");
  assert.match(screen, /1 \+ two␛\[2J\n +\\ No line break/);
  assert.match(screen, /8 {3}line 8\n +9 - line 9\n +9 \+ line nine\n/);
  assert.ok((await terminal.screen("-e")).includes("\x1b[7mnine"));
});

scenario("a comment names its file as a person would, and no draft goes with it", async (world) => {
  const agent = new WorkAgent(world, "s", START);
  const id = await agent.endWith(agent.edit(CHANGES));
  const reply = (cwd, ...args) =>
    world.run(["planlatch", "reply", id, ...args], { cwd: join(world.project, cwd) });
  const draft = { comments: [{ path: "gone.c", startLine: 1, endLine: 1, text: "UNSENT" }] };
  await (await world.ui()).call("draft.save", { requestId: id, baseVersion: 0, draft });
  assert.match((await world.cli("show", id)).out, /not been sent\n.*line 1 of gone.c\n.*UNSENT/);

  const nine = /^On line 9 of "src\/cart.c" \(.*\n```\nline nine\n```\nAt 3:4: why\?\n$/;
  for (const [cwd, comment, status, words] of [
    ["", "./src/cart.c:9:At 3:4: why?", 0, nine],
    ["src", "cart.c:9:At 3:4: why?", 0, nine],
    ["src", "src/cart.c:9:At 3:4: why?", 0, nine],
    ["../../..", "./src/cart.c:9:At 3:4: why?", 0, nine],
    ["..", `${world.project}/src/cart.c:9:At 3:4: why?`, 0, nine],
    ["src", "../gone.c:1:Keep", 0, /before your changes.*\n```\nold\n/],
    ["", "src/cart.c:old8-9:Keep", 0, /lines 8-9.*\n```\nline 8\nline 9\n/],
    ["", "a:1:b.c:1:Odd", 0, /of "a:1:b.c".*\n```\ntwo\\x1B/],
    ["src", "./gone.c:1:x", 2, /"\.\/gone.c" is not among the files/],
    ["", "src/cart.c:25:x", 2, /line 25 .* is not in the diff/],
    ["", "src/cart.c:9-8:x", 2, /ends before it starts/],
    ["", "src/cart.c:9: ", 2, /has no text/],
    ["", "src/cart.c:nine:x", 2, /takes PATH:LINE/],
  ]) {
    const done = await reply(cwd, "--dry-run", "--comment", comment);
    assert.equal(done.status, status, comment + done.err);
    assert.match(done.out + done.err, words);
  }
  assert.match((await reply("", id, "--comment", "gone.c:1:x")).err, /name only one/);

  const args = ["-m", "Nearly.", "--comment", "gone.c:1:Keep", "--comment", "src/cart.c:9:Why?"];
  const { out } = await reply("", ...args, "--dry-run");
  assert.deepEqual(agent.replies, []);
  assert.equal((await reply("", ...args)).status, 0);
  assert.deepEqual(agent.replies, [out.trimEnd()]);
  assert.doesNotMatch(out, /UNSENT/);
  assert.match((await world.cli("show", id)).out, /not the diff[^]*gone.c[^]*line nine[^]*Why\?/);
  assert.equal((await reply("", ...args)).status, 3);
});
