// Prompts that another hook ends, on the real Claude Code.
import assert from "node:assert/strict";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { CLAUDE, prepareClaude, shellHook, startClaude } from "./claude.mjs";
import { STREAM_JSON, userFrame } from "./claude_host.mjs";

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
