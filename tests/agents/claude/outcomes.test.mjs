// Prompts that another hook ends, on the real Claude Code.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { CLAUDE, prepareClaude, shellHook, startClaude } from "./start.mjs";
import { STREAM_JSON, userFrame } from "./host.mjs";
import { bash } from "./script.mjs";
import { logging, pendingItems, sessionIn } from "../waits.mjs";

const printing = (output) => `echo '${JSON.stringify(output)}'`;
const CASES = [
  [
    shellHook(printing({ decision: "block", reason: "WHY" })),
    { kind: "blocked_by_hook", prompt_kept: false, reason: "WHY" },
    /A hook blocked.*will not see it.*WHY/s,
  ],
  [
    shellHook(`sleep 1; ${printing({ continue: false, stopReason: "WHY" })}`),
    { kind: "stopped_by_hook", prompt_kept: true, reason: "WHY" },
    /stopped the turn.*will still see it.*WHY/s,
  ],
  [
    shellHook("echo WHY >&2; exit 1", { onFailure: "block" }),
    { kind: "no_verdict", no_verdict_kind: "hook_failed", prompt_kept: false },
    /A hook failed.*will not see it.*WHY/s,
  ],
];

const headless = (pipeline, install) => async (world, settings) => {
  const { env } = await prepareClaude(world, { settings, install });
  const out = await world.output(["sh", "-c", pipeline, "sh", CLAUDE, ...STREAM_JSON], {
    env,
    input: userFrame("hello"),
  });
  assert.match(out, /"prompt_submit_outcome"/);
};

const WAYS = {
  interactive: (world, settings) =>
    startClaude(world, { settings, mode: "default", prompt: "hello" }),
  "under run": headless('planlatch run -- "$@"', true),
  "before tap": headless('"$@" | planlatch tap', false),
  "before tap, with the hook too": headless('"$@" | planlatch tap', true),
};

for (const [way, start] of Object.entries(WAYS)) {
  for (const [hooks, outcome, words] of CASES) {
    scenario(`${outcome.kind} reaches a UI once, ${way}`, async (world) => {
      const ui = await world.ui();
      await start(world, { hooks: { UserPromptSubmit: hooks } });
      const { params } = await until(() => ui.notifications[0]);
      assert.deepEqual(
        [params.outcome, params.agent, params.cwd],
        [outcome, "claude-code", world.project],
      );
      await world.noProcess(/ hook /);
      assert.deepEqual(await ui.announced(), ["prompt.outcome"]);
      assert.match(await world.output(["planlatch", "prompts"]), words);
    });
  }
}

scenario("a prompt that goes through reports nothing and leaves no process", async (world) => {
  const { terminal } = await startClaude(world, { mode: "default", prompt: "hello" });
  await terminal.see("TURN-ENDED");
  await world.noProcess(/ hook /);
  assert.deepEqual(await world.json("prompts"), []);
});

const QUOTING = shellHook(
  `event=$(cat); case $event in *hunt?r2*) echo "No: $event" >&2; exit 2; esac`,
);

async function submit(terminal, text) {
  await terminal.type(text);
  await terminal.see(text);
  await terminal.press("Enter");
}

async function assertNotKept(world, ui) {
  const others = ui.notifications.filter(({ method }) => method !== "prompt.outcome");
  assert.doesNotMatch(JSON.stringify([others, await ui.call("session.list")]), /hunter2/);
  assert.equal((await world.run(["grep", "-rl", "hunter2", world.path("run")])).out, "");
}

async function assertNowhereButInItsReport(world, ui) {
  const [{ prompt, ...stored }] = await until(async () =>
    [(await ui.call("prompt.list")).outcomes].find(({ length }) => length),
  );
  assert.equal(prompt, "my hunter2");
  assert.match(stored.outcome.reason, /No: /);
  assert.doesNotMatch(JSON.stringify(stored), /hunter2/);
  await assertNotKept(world, ui);
}

scenario(
  "a blocked prompt is not the session's, nor that of a subagent's next item",
  async (world) => {
    const ui = await world.ui();
    world.write("project/wait", "until test -e go; do sleep 0.1; done");
    const agent = {
      description: "Help",
      prompt: "HELPER",
      subagent_type: "general-purpose",
      run_in_background: true,
    };
    const { terminal } = await startClaude(world, {
      mode: "default",
      prompt: "WORK",
      script: { WORK: [[["Agent", agent]]], HELPER: [[bash("sh wait")], [bash(logging("x"))]] },
      settings: { hooks: { UserPromptSubmit: QUOTING }, permissions: { allow: ["Bash(sh wait)"] } },
    });
    await terminal.see("TURN-ENDED");
    await world.noProcess(/ hook /);
    await submit(terminal, "my hunter2");
    // While a subagent works, Claude shows a block only on its screen.
    await terminal.see("[event=");
    world.write("project/go", "");
    const [{ subagentId, prompt }] = await pendingItems(ui);
    assert.deepEqual([Boolean(subagentId), prompt], [true, "WORK"]);
    await assertNotKept(world, ui);
  },
);

scenario("in the terminal, a blocked prompt is nowhere but in its report", async (world) => {
  const ui = await world.ui();
  const settings = { hooks: { UserPromptSubmit: QUOTING } };
  await startClaude(world, { settings, mode: "default", prompt: "my hunter2" });
  await sessionIn(ui, "idle");
  await assertNowhereButInItsReport(world, ui);
});

scenario("under run, a blocked prompt is nowhere but in its report", async (world) => {
  const ui = await world.ui();
  const { env } = await prepareClaude(world, {
    settings: { hooks: { UserPromptSubmit: QUOTING } },
  });
  const child = world.start(["planlatch", "run", "--", CLAUDE, ...STREAM_JSON], { env });
  world.defer(() => child.kill() && child.done);
  child.stdin.write(userFrame("my hunter2"));
  await assertNowhereButInItsReport(world, ui);
});

for (const [typed, kept] of [
  ["my hunter2", "WORK"],
  ["and more", "and more"],
]) {
  scenario(`after "${typed}" is typed during a turn, the prompt is "${kept}"`, async (world) => {
    const ui = await world.ui();
    world.write("project/wait", "touch waits; until test -e go; do sleep 0.1; done");
    const hooks = { UserPromptSubmit: [...QUOTING, ...shellHook("grep -q WORK || touch go")] };
    const { terminal } = await startClaude(world, {
      mode: "default",
      prompt: "WORK",
      script: { WORK: [[bash("sh wait")]] },
      settings: { hooks, permissions: { allow: ["Bash(sh wait)"] } },
    });
    await until(() => existsSync(world.path("project/waits")));
    await submit(terminal, typed);
    await terminal.see("TURN-ENDED");
    await world.noProcess(/ hook /);
    await until(async () => (await sessionIn(ui, "idle")).prompt === kept);
    await assertNotKept(world, ui);
  });
}
