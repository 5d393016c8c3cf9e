import assert from "node:assert/strict";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

// eslint-disable-next-line no-control-regex
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;
const HOSTILE = "x\x1b]0;title\x07\x9b31m\u202ey\rz";

scenario(
  "every command has --help, and bad usage says what to do",
  async (world) => {
    const overview = await world.output(["planlatch", "--help"]);
    const names = [...overview.matchAll(/^ {2}([a-z]+) {2,}/gm)].map(([, name]) => name);
    assert.ok(names.length >= 9);
    for (const name of names) {
      assert.match(
        await world.output(["planlatch", name, "--help"]),
        new RegExp(`^Usage: planlatch ${name}`),
      );
    }
    assert.match(await world.output(["planlatch", "--version"]), /^planlatch \d+\.\d+\.\d+\n$/);
    for (const args of [
      ["frobnicate"],
      ["approve"],
      ["list", "--frob"],
      ["show", "abcd", "extra"],
    ]) {
      const { status, err } = await world.cli(...args);
      assert.equal(status, 2);
      assert.match(err, /Try 'planlatch .*--help'/);
    }
  },
  { daemon: false },
);

scenario(
  "with no daemon, commands exit 4 and say how to start one",
  async (world) => {
    for (const args of [
      ["list"],
      ["status"],
      ["watch"],
      ["prompts"],
      ["approve", "abcd"],
      ["request", "--summary", "s"],
    ]) {
      const { status, err } = await world.cli(...args);
      assert.equal(status, 4, err);
      assert.match(err, /control\.sock.*\n.*planlatchd/);
    }
  },
  { daemon: false },
);

scenario("request exits by how its plan ended", async (world) => {
  const ui = await world.ui();
  for (const [answer, status, response] of [
    [["approve"], 0, { approved: true, selectedAction: "interactive" }],
    [
      ["approve", "--auto-approve-edits", "-m", "go"],
      0,
      { approved: true, autoApproveEdits: true, selectedAction: "autopilot", feedback: "go" },
    ],
    [["approve", "--action", "Exit-Only"], 5, { approved: true, selectedAction: "exit_only" }],
    [["reject", "-m", "no"], 1, { approved: false, feedback: "no" }],
  ]) {
    const request = world.run(["planlatch", "request"], { input: "\uFEFF\r\n# Title\r\n" });
    const { requestId, summary, cwd } = await ui.onePending();
    assert.deepEqual([summary, cwd], ["Title", world.project]);
    await world.output(["planlatch", ...answer, requestId.slice(0, 6).toUpperCase()]);
    const { status: exited, out } = await request;
    assert.deepEqual(
      [exited, JSON.parse(out)],
      [status, { requestId, state: "answered", response }],
    );
  }
  const expired = await world.cli("request", "--summary", "s", "--timeout", "0.05");
  assert.deepEqual([expired.status, JSON.parse(expired.out).state], [3, "expired"]);
});

scenario("request names what is wrong with its input", async (world) => {
  for (const [args, cause] of [
    [["missing.md"], /cannot read missing\.md/],
    [[world.write("empty.md", "\n \n")], /empty/],
    [[world.write("utf16.md", Buffer.from("\uFEFF# Plan", "utf16le"))], /not UTF-8/],
    [[world.write("huge.md", "x".repeat(9 << 20))], /limit of 8 MiB/],
    [["--summary", "s", "--timeout", "soon"], /--timeout/],
    [["--summary", "s", "--id", "é"], /printable ASCII/],
  ]) {
    const { status, err } = await world.cli("request", ...args);
    assert.equal(status, 2, err);
    assert.match(err, cause);
  }
});

scenario(
  "approve and reject exit 2 for a bad id or answer, and 3 once the plan has ended",
  async (world) => {
    const agent = world.connect();
    for (const requestId of ["abcd1", "abcd2"]) await agent.request({ requestId });
    for (const [args, cause] of [
      [["abcd"], /more than one/],
      [["zzzz"], /no item/],
      [["abcd1", "--action", "yolo"], /must be exit_only/],
      [["abcd1", "--defer"], /canDefer/],
      [["abcd1", "--edit"], /canEdit/],
    ]) {
      const { status, err } = await world.cli("approve", ...args);
      assert.equal(status, 2, err);
      assert.match(err, cause);
    }
    assert.equal((await world.json("reject", "abcd1")).success, true);
    const late = await world.cli("approve", "abcd1");
    assert.equal(late.status, 3);
    assert.match(late.err, /It was rejected/);
  },
);

scenario(
  "approve --edit approves the edited text, and nothing if the editor fails",
  async (world) => {
    const { result } = await world
      .connect()
      .request({ requestId: "abcd", planContent: "one\n", canEdit: true });
    const edit = (EDITOR) =>
      world.run(["planlatch", "approve", "abcd", "--edit"], { env: { EDITOR } });
    assert.deepEqual([(await edit("false")).status, (await edit("truncate -s0")).status], [2, 2]);
    assert.equal((await edit("sed -i s/one/two/")).status, 0);
    assert.equal((await result).editedPlan, "two\n");
  },
);

scenario("list aligns its columns, wide characters included", async (world) => {
  const agent = world.connect();
  await agent.request({
    requestId: "0123456789abcdef0123456789abcdef",
    cwd: "/src/商店",
    agent: "a",
    summary: "First",
  });
  await agent.request({
    requestId: "p2",
    cwd: "/src/shopping/",
    agent: "b",
    host: "far",
    summary: "Second",
  });
  assert.equal(
    (await world.output(["planlatch", "list"])).replace(/\d+s +/g, "0s   "),
    "ID        PROJECT   AGENT  REV  AGE  TITLE\n" +
      "01234567  商店      a      1    0s   First\n" +
      "p2        shopping  b@far  1    0s   Second\n",
  );
  assert.deepEqual(
    (await world.json("list")).map(({ summary }) => summary),
    ["First", "Second"],
  );
  assert.equal((await world.json("--socket", world.agentSocket, "status")).pending, 2);
});

scenario("no text from an agent can act on the terminal", async (world) => {
  const watch = world.start(["planlatch", "watch"]);
  const agent = world.connect();
  await until(async () => (await agent.sync()).uiClients === 1);
  const origin = { agent: HOSTILE, cwd: HOSTILE, host: HOSTILE };
  await agent.request({
    requestId: "evil",
    planContent: HOSTILE,
    summary: HOSTILE,
    model: HOSTILE,
    actionNotes: { interactive: HOSTILE },
    ...origin,
  });
  await agent.call("prompt.report", {
    outcome: { kind: "blocked_by_hook", prompt_kept: false, reason: HOSTILE },
    ...origin,
  });
  const outputs = [];
  for (const args of [["list"], ["show", "evil"], ["prompts"], ["approve", "evil"]]) {
    outputs.push(await world.output(["planlatch", ...args]));
  }
  await agent.call("plan.confirm", { requestId: "evil", applied: false, reason: HOSTILE });
  await until(() => watch.out.includes("did not apply"));
  for (const output of [...outputs, watch.out, (await world.cli("reject", "evil")).err]) {
    assert.doesNotMatch(output, UNSAFE);
    assert.ok(output.includes("x␛]0;title␇<U+009B>31m<U+202E>y␍z"), output);
  }
  assert.doesNotMatch(await world.output(["planlatch", "show", "evil", "--json"]), UNSAFE);
});

scenario("a terminal gets colour and a pager, and NO_COLOR turns colour off", async (world) => {
  await world.connect().request({ summary: "Colourful" });
  const PAGER = "sed s/^/paged:/";
  const open = (env) =>
    Terminal.open(world, ["sh", "-c", "planlatch list; cat"], { env: { PAGER, ...env } });
  const [coloured, plain] = [await open({}), await open({ NO_COLOR: "1" })];
  for (const terminal of [coloured, plain]) await terminal.see(/paged:.*Colourful/);
  assert.match(await coloured.screen("-e"), UNSAFE);
  assert.doesNotMatch(await plain.screen("-e"), UNSAFE);
  assert.doesNotMatch(await world.output(["planlatch", "list"], { env: { PAGER } }), /paged/);
});
