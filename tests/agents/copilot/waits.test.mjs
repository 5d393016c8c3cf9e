// Questions, permission prompts and sessions, on the real Copilot CLI.
import assert from "node:assert/strict";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { useBrowser } from "../../ui/browser.mjs";
import { COPILOT, prepareCopilot, startCopilot } from "./start.mjs";
import { QUESTION, bash } from "./model.mjs";
import { PEOPLE, answer, assertApplied, ended, logging, mcpServer } from "../waits.mjs";
import { pendingItems, ran, sessionIn } from "../waits.mjs";

const openPage = useBrowser();
const PROMPT = /Do you want to run this command/;
const CONSENT = /wants elevated permissions/;

async function work(world, messages, { script, permissions = true, flags = [] } = {}) {
  world.write("home/.copilot/mcp-config.json", {
    mcpServers: { ops: { type: "local", tools: ["*"], ...mcpServer(world) } },
  });
  const ui = await world.ui();
  const copilot = await startCopilot(world, {
    flags,
    permissions,
    prompt: "WORK on the cart",
    script: { WORK: messages, ...script },
  });
  if (permissions) {
    await copilot.terminal.see(CONSENT);
    await copilot.terminal.pressUntil("1", (screen) => !CONSENT.test(screen));
  }
  return { ...copilot, ui };
}

for (const [place, arrive] of Object.entries(PEOPLE)) {
  scenario(`every kind is answered from ${place}`, async (world) => {
    const path = world.write("project/f.txt", "a=1\nb=1\n");
    await world.output(["git", "init", "-q", "-b", "fix-cart"]);
    const person = await arrive(world, openPage);
    const { model, ui, terminal } = await work(world, [
      [QUESTION],
      [bash(logging("once"))],
      [bash(logging("once"))],
      [["ops-deploy", { target: "staging" }]],
      [["ops-deploy", { target: "again" }]],
      [["edit", { path, old_str: "a=1", new_str: "a=2" }]],
      [],
      [["exit_plan_mode", { summary: "The PLAN", recommendedAction: "interactive" }]],
    ]);
    await person.answer("Two choices", "Use memcached");
    assert.match(
      (await model.after("WORK 1")).told,
      /backend=Use memcached, callers=Checkout, Widget/,
    );

    await person.allow("ran.txt");
    await model.after("WORK 2");
    await person.deny("ran.txt", "Use the Makefile");
    assert.match((await model.after("WORK 3")).told, /rejected.*Use the Makefile/s);
    assert.deepEqual(ran(world), ["once"]);

    await person.allow("staging", "2");
    assert.match((await model.after("WORK 5")).told, /MCP-DONE/);
    assert.deepEqual(ran(world), ["once", "deploy staging", "deploy again"]);

    await person.allow("+a=2");
    const { message, unseen } = await sessionIn(ui, "idle");
    assert.deepEqual([message, unseen], ["TURN-ENDED", true]);
    assert.equal(world.read("project/f.txt"), "a=2\nb=1\n");

    await terminal.enter("/plan Now plan");
    await pendingItems(ui); // until then, the one row is the last turn's
    await person.approve("The PLAN");
    assert.match((await model.after("WORK 8")).told, /approved/i);

    const { items } = await ui.call("item.list", { state: "all" });
    assert.equal(items.length, 6);
    for (const record of items) {
      const prompt = record.kind === "plan" ? "Now plan" : "WORK on the cart";
      assert.deepEqual(
        [record.repo, record.branch, record.prompt],
        ["project", "fix-cart", prompt],
      );
      await assertApplied(ui, record);
    }
  });
}

scenario("an answer in the dialog, and Esc, take the item away", async (world) => {
  const one = [
    "ask_user",
    {
      message: "Which?",
      requestedSchema: { properties: { env: { type: "string", enum: ["Staging", "Live"] } } },
    },
  ];
  const calls = [[bash(logging("yes"))], [one], [one], [bash(logging("no"))]];
  const { ui, model, terminal } = await work(world, calls);
  const press = async (shown, key, gone) => {
    const [record] = await pendingItems(ui);
    await terminal.see(shown);
    await terminal.pressUntil(key, gone);
    return (await ended(ui, record)).answeredElsewhere;
  };
  const after = (count) => () => model.calls.length > count;
  assert.deepEqual(await press(PROMPT, "1", after(1)), { allowed: true });
  assert.deepEqual(await press("Staging", "Enter", after(2)), {
    answers: [{ selected: ["Staging"] }],
  });
  assert.match((await model.after("WORK 2")).told, /Staging/);
  assert.deepEqual(await press("Live", "Escape", after(3)), { declined: true });
  assert.match((await model.after("WORK 3")).told, /cancelled/);
  await press(PROMPT, "Escape", (screen) => !PROMPT.test(screen));
  await sessionIn(ui, "idle");
  assert.deepEqual(ran(world), ["yes"]);
});

scenario(
  "a declined question tells the model why, and an MCP form gets its own values",
  async (world) => {
    const { ui, model } = await work(
      world,
      [[QUESTION], [["ops-choose", {}]], [["ops-choose", {}]]],
      {
        permissions: false,
        flags: ["--allow-all-tools"],
      },
    );
    await answer(ui, (await pendingItems(ui))[0], { declined: true, feedback: "Ask the team" });
    assert.match((await model.after("WORK 1")).told, /declined.*Ask the team/s);
    const [form] = await pendingItems(ui);
    await assert.rejects(answer(ui, form, { answers: [{ text: "elsewhere" }] }), { code: -32602 });
    await answer(ui, form, { answers: [{ selected: ["live"] }] });
    assert.match((await model.after("WORK 2")).told, /MCP-CHOSE live/);
    const [again] = await pendingItems(ui);
    assert.match(again.ask.questions[0].text, /^The MCP server ops asks/);
    await answer(ui, again, { declined: true, feedback: "Stay on STAGING" });
    await assertApplied(ui, again);
    assert.ok(model.calls.some(({ told }) => told.includes("Stay on STAGING")));
  },
);

scenario(
  "several prompts and a subagent's each get their own answer, across a restart",
  async (world) => {
    const task = {
      name: "helper",
      description: "Help",
      prompt: "HELPER task",
      agent_type: "general-purpose",
      mode: "sync",
    };
    const { ui, model } = await work(
      world,
      [[bash(logging("a")), bash(logging("b"))], [["task", task]]],
      {
        script: { HELPER: [[bash(logging("helper"))]] },
      },
    );
    const items = await pendingItems(ui, 2);
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    const again = await world.ui();
    for (const record of items)
      await answer(
        again,
        record,
        record.ask.detail.includes('"b')
          ? { allowed: true }
          : { allowed: false, feedback: "Not A" },
      );
    assert.match((await model.after("WORK 1")).told, /Not A/);
    const [helper] = await pendingItems(again);
    await answer(again, helper, { allowed: true });
    await model.after("WORK 2");
    assert.deepEqual(ran(world), ["b", "helper"]);
    await sessionIn(again, "idle");
  },
);

scenario(
  "without the second extension a prompt shows as a wait, until Copilot is killed",
  async (world) => {
    const { ui, terminal } = await work(world, [[bash(logging("no"))]], { permissions: false });
    assert.match((await sessionIn(ui, "waiting")).message, /permission: perl/);
    process.kill(await terminal.pid(), "SIGKILL");
    await sessionIn(ui, undefined);
  },
);

scenario("a call too large for the inbox is left to the dialog, and still shows", async (world) => {
  // Copilot's dialog takes its time over each character, so these have four bytes each.
  const text = `${"𝐱".repeat(99)}\n`.repeat(2700);
  const call = ["create", { path: world.path("project/big"), file_text: text }];
  const { model, terminal } = await work(world, [[call]]);
  await until(async () => /terminal +project/.test(await world.output(["planlatch", "list"])));
  await terminal.pressUntil("1", () => model.calls.length > 1);
  await until(async () => (await world.json("status")).waiting === 0);
  assert.ok(world.read("project/big") === text);
});

scenario("a headless run denies at once", async (world) => {
  const script = { WORK: [[bash(logging("no"))]] };
  const { env, model } = await prepareCopilot(world, { script, permissions: true });
  await world.output([COPILOT, "-p", "WORK"], { env });
  assert.match((await model.after("WORK 1")).told, /denied/i);
  assert.deepEqual([ran(world), (await world.json("status")).waiting], [[], 0]);
});

scenario(
  "a session that was in autopilot goes back to it, with no new permission",
  async (world) => {
    const exit = ["exit_plan_mode", { summary: "The PLAN", recommendedAction: "interactive" }];
    const ui = await world.ui();
    const { model, terminal } = await startCopilot(world, {
      flags: ["--autopilot"],
      prompt: "WORK",
      script: {
        WORK: [
          [["task_complete", { summary: "Ready" }]],
          [exit],
          [bash(logging("no"))],
          [["task_complete", { summary: "Done" }]],
        ],
      },
    });
    await terminal.see("Use Manual Approval");
    await terminal.pressUntil("2", (screen) => !screen.includes("Use Manual Approval"));
    await sessionIn(ui, "idle");
    await terminal.enter("/plan it");
    const [plan] = await pendingItems(ui);
    assert.equal(plan.priorMode, "autopilot");
    await ui.respond(plan.requestId, { approved: true }, { keepMode: true });
    await assertApplied(ui, plan);
    assert.match((await model.after("WORK 3")).told, /denied/i);
    assert.deepEqual(ran(world), []);
  },
);
