// The real Claude Code CLI, with a scratch home, a dummy key and a stand-in model.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { root } from "../../support/world.mjs";
import { ClaudeModel, ScriptedClaudeModel } from "./model.mjs";

export const CLAUDE = join(
  root,
  `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`,
);
export const PLAN = "# Add a cache\n\n1. ORIGINAL step\n";
export const DIALOG = "Would you like to proceed?";
/** A command that is allowed, and that the model sends in the same message as its plan. */
export const BATCHED = {
  batched: "touch ran.txt",
  settings: { permissions: { allow: ["Bash(touch:*)"] } },
};
const KEY = "sk-ant-dummy-00000000000000000000";

/** Makes a home in which Claude starts with no questions. Gives the model and the environment. */
export async function prepareClaude(
  world,
  { plans = [PLAN], settings = {}, install = true, batched, script, mcpServers, model } = {},
) {
  model ??= script
    ? new ScriptedClaudeModel(script)
    : new ClaudeModel(plans, world.project, batched);
  await model.listen(world);
  world.write("home/.claude.json", {
    hasCompletedOnboarding: true,
    hasSeenAutoDefaultNudge: true,
    theme: "dark",
    mcpServers,
    customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  });
  world.write("home/.claude/settings.json", settings);
  if (install) await world.output(["planlatch", "setup", "--no-service", "claude-code"]);
  const env = {
    TMPDIR: world.dir,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  return { model, env };
}

/** Starts the interactive CLI on a prompt. */
export async function startClaude(world, { mode = "plan", prompt = "MAKEPLAN", ...options } = {}) {
  const { model, env } = await prepareClaude(world, options);
  const terminal = await Terminal.open(world, [CLAUDE, "--permission-mode", mode, "--", prompt], {
    env,
  });
  const edited = () => existsSync(join(world.project, "out.txt"));
  const editAsks = async () => {
    await until(
      async () => edited() || /Do you want to create out\.txt/.test(await terminal.screen()),
      () => terminal.screen(),
    );
    return !edited();
  };
  /** Refuses the edit that follows an approval, whose own hook waits too. */
  const noHookIsLeft = async () => {
    await terminal.see(/Do you want to create out\.txt/);
    await terminal.pressUntil("Escape", (screen) => !screen.includes("Do you want to create"));
    await world.noProcess(/ hook /);
  };
  return { model, terminal, edited, editAsks, noHookIsLeft };
}

export const shellHook = (command, options = {}) => [
  { hooks: [{ type: "command", command, ...options }] },
];
