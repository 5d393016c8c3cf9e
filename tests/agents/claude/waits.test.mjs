// Questions, permission prompts and sessions, on the real Claude Code.
import assert from "node:assert/strict";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { useBrowser } from "../../ui/browser.mjs";
import { CLAUDE, prepareClaude, startClaude } from "./start.mjs";
import { PEOPLE, answer, assertApplied, ended, item, logging, mcpServer } from "../waits.mjs";
import { pendingItems, ran, sessionIn } from "../waits.mjs";
import { QUESTION, bash, planning } from "./script.mjs";

const openPage = useBrowser();
const PROMPT = /Do you want to proceed\?/;

async function work(world, messages, { script, ...options } = {}) {
  const ui = await world.ui();
  const claude = await startClaude(world, {
    mode: "default",
    prompt: "WORK on the cart",
    script: { WORK: messages, ...script },
    ...options,
  });
  return { ...claude, ui };
}

const withMcp = (world) => ({ mcpServers: { ops: mcpServer(world) } });

for (const [place, arrive] of Object.entries(PEOPLE)) {
  scenario(`every kind is answered from ${place}`, async (world) => {
    const file_path = world.write("project/f.txt", "a=1\nb=1\n");
    await world.output(["git", "init", "-q", "-b", "fix-cart"]);
    const person = await arrive(world, openPage);
    const { model, ui } = await work(
      world,
      [
        [QUESTION],
        [bash(logging("once"))],
        [bash(logging("once"))],
        [["mcp__ops__deploy", { target: "staging" }]],
        [
          ["mcp__ops__deploy", { target: "again" }],
          ["Read", { file_path }],
        ],
        [["Edit", { file_path, old_string: "a=1", new_string: "a=2" }]],
        ...planning("# The PLAN\n"),
      ],
      withMcp(world),
    );
    await person.answer("Which cache backend?", "Use memcached");
    assert.match((await model.after("WORK 1")).told, /"Use memcached".*"Checkout, Widget"/);

    await person.allow("ran.txt");
    await model.after("WORK 2");
    await person.deny("ran.txt", "Use the Makefile");
    const denial = await model.after("WORK 3");
    assert.match(denial.told, /did not allow.*Use the Makefile/s);
    assert.deepEqual([denial.failed, ran(world)], [true, ["once"]]);

    await person.allow("staging", "2");
    assert.match((await model.after("WORK 5")).told, /MCP-DONE/);
    assert.deepEqual(ran(world), ["once", "deploy staging", "deploy again"]);
    assert.match(world.read("project/.claude/settings.local.json"), /mcp__ops__deploy/);

    await person.allow("@@ -1,2 +1,2 @@");
    await model.after("WORK 6");
    assert.equal(world.read("project/f.txt"), "a=2\nb=1\n");
    await person.approve("The PLAN");
    assert.match((await model.after("WORK 9")).told, /approved your plan/);

    const { items } = await ui.call("item.list", { state: "all" });
    assert.equal(items.length, 6);
    for (const record of items) {
      const { repo, branch, prompt } = record;
      assert.deepEqual([repo, branch, prompt], ["project", "fix-cart", "WORK on the cart"]);
      await assertApplied(ui, record);
    }
    const { message, unseen } = await sessionIn(ui, "idle");
    assert.deepEqual([message, unseen], ["TURN-ENDED", true]);
    await world.noProcess(/ hook /);
  });
}

scenario(
  "a prompt that is allowed in the dialog leaves while its command still runs",
  async (world) => {
    const waitsForFile = `perl -e 'select undef, undef, undef, 0.1 until -e "go"'`;
    const { terminal, ui, model } = await work(world, [[bash(waitsForFile)], [QUESTION]]);
    const [prompt] = await pendingItems(ui);
    await terminal.see(PROMPT);
    await terminal.pressUntil("1", (screen) => !PROMPT.test(screen));
    assert.equal((await ended(ui, prompt)).state, "cancelled");
    await sessionIn(ui, "working");
    world.write("project/go", "");

    const [question] = await pendingItems(ui);
    await terminal.see("Which cache backend?");
    await terminal.pressUntil("1", (screen) => screen.includes("Which callers?"));
    await terminal.pressUntil("2", (screen) => /\[✔\] Mini cart/.test(screen));
    await terminal.pressUntil("Right", (screen) => screen.includes("Submit answers"));
    await terminal.pressUntil("Enter", (screen) => !screen.includes("Submit answers"));
    assert.match((await model.after("WORK 2")).told, /"Redis".*"Mini cart"/);
    assert.deepEqual((await ended(ui, question)).answeredElsewhere, {
      answers: [{ selected: ["Redis"] }, { selected: ["Mini cart"] }],
    });
  },
);

for (const [call, shown, refusal] of [
  [bash(logging("no")), PROMPT, { allowed: false }],
  [QUESTION, /About Redis/, { declined: true }],
]) {
  scenario(`Esc withdraws ${call[0]}, and the turn ends`, async (world) => {
    const { terminal, ui, model } = await work(world, [[call]]);
    const [record] = await pendingItems(ui);
    await terminal.see(shown);
    await terminal.pressUntil("Escape", (screen) => !shown.test(screen));
    assert.deepEqual((await ended(ui, record)).answeredElsewhere, refusal);
    await sessionIn(ui, "idle");
    assert.deepEqual([ran(world), model.calls.length], [[], 1]);
    await world.noProcess(/ hook /);
  });
}

scenario("a declined question tells the model why", async (world) => {
  const { ui, model } = await work(world, [[QUESTION]]);
  const [question] = await pendingItems(ui);
  await answer(ui, question, { declined: true, feedback: "Ask the team" });
  assert.match((await model.after("WORK 1")).told, /declined.*Ask the team/s);
  await assertApplied(ui, question);
});

scenario("several prompts wait side by side, and each gets its own answer", async (world) => {
  const paths = ["A", "B", "C"].map((name) => world.write(`outside/${name}`, `TEXT-${name}`));
  const { ui, model, terminal } = await work(world, [
    paths.map((file_path) => ["Read", { file_path }]),
  ]);
  const items = await pendingItems(ui, 3);
  const [a, b, c] = paths.map((path) => items.find(({ ask }) => ask.detail.includes(path)));
  await answer(ui, c, { allowed: true });
  await answer(ui, b, { allowed: false, feedback: "Not B" });
  await assertApplied(ui, c);
  assert.equal((await item(ui, a.requestId)).state, "pending");
  await terminal.see(PROMPT);
  await terminal.pressUntil("1", (screen) => !PROMPT.test(screen));
  const { told } = await model.after("WORK 1");
  assert.deepEqual(told.match(/TEXT-.|Not B/g).sort(), ["Not B", "TEXT-A", "TEXT-C"]);
  assert.deepEqual((await ended(ui, a)).answeredElsewhere, { allowed: true });
  for (const record of [b, c]) await assertApplied(ui, record);
});

const SUBAGENT = [
  [["Agent", { description: "Help", prompt: "HELPER task", subagent_type: "general-purpose" }]],
];
const helping = (...words) => ({ script: { HELPER: words.map((word) => [bash(logging(word))]) } });

scenario("a subagent's prompt is answered here, or handed back to its dialog", async (world) => {
  const { ui, model, terminal } = await work(world, SUBAGENT, helping("first", "second"));
  const [first] = await pendingItems(ui);
  assert.ok(first.subagentId && first.canHandBack);
  await answer(ui, first, { allowed: true });
  await model.after("HELPER 1");
  await assertApplied(ui, first);

  const [second] = await pendingItems(ui);
  await world.output(["planlatch", "hand-back", second.requestId]);
  await terminal.see(PROMPT);
  await sessionIn(ui, "waiting");
  await terminal.pressUntil("1", (screen) => !PROMPT.test(screen));
  await model.after("HELPER 2");
  assert.deepEqual(ran(world), ["first", "second"]);
});

scenario("keys in Claude's terminal bring a subagent's dialog back", async (world) => {
  const { ui, terminal } = await work(world, SUBAGENT, helping("first"));
  const [held] = await pendingItems(ui);
  await terminal.pressUntil("x", (screen) => PROMPT.test(screen));
  assert.equal((await ended(ui, held)).state, "cancelled");
});

scenario("with nobody at the inbox, a subagent's dialog opens at once", async (world) => {
  const script = { WORK: SUBAGENT, ...helping("first").script };
  const { terminal } = await startClaude(world, { mode: "default", prompt: "WORK", script });
  await terminal.see(PROMPT);
  await until(async () => (await world.json("status")).waiting === 1);
  assert.deepEqual(await world.json("list", "--all", "--kind", "all"), []);
});

scenario(
  "a prompt and its session ride out a restart, and end with a killed Claude",
  async (world) => {
    const calls = [[bash(logging("first"))], [bash(logging("second"))]];
    const { ui, model, terminal } = await work(world, calls);
    const [first] = await pendingItems(ui);
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    const again = await world.ui();
    await answer(again, first, { allowed: true });
    await model.after("WORK 1");
    await assertApplied(again, first);

    await pendingItems(again);
    process.kill(await terminal.pid(), "SIGKILL");
    await sessionIn(again, undefined);
    await pendingItems(again, 0);
    await world.noProcess(/session| hook /);
    assert.deepEqual(ran(world), ["first"]);
  },
);

scenario("a call too large for the inbox is left to the dialog, and still shows", async (world) => {
  const call = ["Write", { file_path: world.path("project/big"), content: "x\n".repeat(400_000) }];
  const { ui, model, terminal } = await work(world, [[call]]);
  await sessionIn(ui, "waiting");
  await terminal.see("Do you want to create big");
  await terminal.pressUntil("1", (screen) => !screen.includes("Do you want to create big"));
  assert.equal((await model.after("WORK 1")).failed, false);
});

scenario("an MCP server's form is filled in, declined, or handed back", async (world) => {
  const settings = { permissions: { allow: ["mcp__ops__choose"] } };
  const calls = Array.from({ length: 3 }, () => [["mcp__ops__choose", {}]]);
  const { ui, model, terminal } = await work(world, calls, { ...withMcp(world), settings });
  for (const [index, given, told] of [
    [1, { answers: [{ selected: ["live"] }] }, /MCP-CHOSE live/],
    [2, { declined: true }, /MCP-CHOSE decline/],
  ]) {
    const [form] = await pendingItems(ui);
    assert.match(form.ask.questions[0].text, /MCP server ops asks: Which environment\?/);
    await answer(ui, form, given);
    assert.match((await model.after(`WORK ${index}`)).told, told);
    await assertApplied(ui, form);
  }

  await world.output(["planlatch", "hand-back", (await pendingItems(ui))[0].requestId]);
  await terminal.see("Which environment?");
  assert.match((await sessionIn(ui, "waiting")).terminal.tmuxPane, /^%/);
  assert.match(await world.output(["planlatch", "list"]), /terminal +project/);
  assert.equal(await world.output(["planlatch", "status", "--count"]), "1\n");
});

scenario("a headless run denies at once, also inside an attended session", async (world) => {
  await world.ui();
  const { env, model } = await prepareClaude(world, { script: { WORK: [[bash(logging("no"))]] } });
  const attended = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" };
  await world.output([CLAUDE, "-p", "--permission-mode", "default", "WORK"], {
    env: { ...env, ...attended },
  });
  assert.deepEqual([(await model.after("WORK 1")).failed, ran(world)], [true, []]);
  assert.deepEqual(await world.json("list", "--all", "--kind", "all"), []);
});
