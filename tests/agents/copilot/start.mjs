// The real Copilot CLI, with a scratch home, a dummy key and a stand-in model.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { build, root, sharedScenarios } from "../../support/world.mjs";
import { CopilotModel, ScriptedCopilotModel } from "./model.mjs";

export const COPILOT = join(root, `node_modules/@github/copilot-linux-${process.arch}/copilot`);
export const ADAPTER = join(build, "share/planlatch/copilot/adapter.mjs");
export const PLAN = "# Add a queue\n\n1. ORIGINAL step\n";
export const DIALOG = "Plan Ready for Review";
export const PLAN_MODEL = { planModel: "plan-model" };

/**
 * Makes a home in which Copilot starts with no questions. Gives the model and the environment.
 * `home` moves Copilot's folder, and `extension` replaces the source of the installed extension.
 */
export async function prepareCopilot(world, options = {}) {
  const { plans = [PLAN], settings = {}, install = true, home, extension, script } = options;
  const model =
    options.model ??
    (script ? new ScriptedCopilotModel(script) : new CopilotModel(world, { ...options, plans }));
  await model.listen(world);
  const folder = home ?? "home/.copilot";
  world.write(`${folder}/config.json`, { trustedFolders: [world.project] });
  world.write(`${folder}/settings.json`, { banner: "never", ...settings });
  // Copilot may always use its temporary folder, so that must not hold the whole world.
  mkdirSync(world.path("tmp"), { recursive: true });
  const env = {
    TMPDIR: world.path("tmp"),
    // It unpacks itself on its first run.
    XDG_CACHE_HOME: join(build, "copilot-cache"),
    // Otherwise it keeps its compiled code in the temporary folder, which is new each time.
    NODE_COMPILE_CACHE: join(build, "node-cache"),
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "base-model",
    ...(home && { COPILOT_HOME: world.path(home) }),
  };
  const flags = ["--no-service", ...(options.permissions ? ["--permissions"] : [])];
  if (install) await world.output(["planlatch", "setup", ...flags, "copilot"], { env });
  if (extension) world.write(`${folder}/extensions/planlatch/extension.mjs`, extension);
  return { model, env };
}

/** Starts the interactive CLI on a prompt. */
export async function startCopilot(world, options = {}) {
  const { flags = ["--plan"], prompt = "MAKEPLAN" } = options;
  const { model, env } = await prepareCopilot(world, options);
  const terminal = await Terminal.open(world, [COPILOT, ...flags, "-i", prompt], { env });
  const edited = () => existsSync(join(world.project, "copilot.txt"));
  const editAsks = async () => {
    await until(
      async () => edited() || /Do you want to .*copilot\.txt/s.test(await terminal.screen()),
      () => terminal.screen(),
    );
    return !edited();
  };
  return { model, terminal, edited, editAsks };
}

/** Waits for the one pending plan, and gives ways to answer it and to see what came of that. */
export async function pendingPlan(world) {
  const ui = await world.ui();
  const plan = await ui.onePending();
  return {
    ui,
    plan,
    answer: (response, more) => ui.respond(plan.requestId, response, more),
    confirmed: () => ui.recordWhen(plan.requestId, (record) => "applied" in record),
    ended: () => ui.recordWhen(plan.requestId, ({ state }) => state !== "pending"),
  };
}

/** Starts the CLI, and waits until its plan is both in the inbox and in its own dialog. */
export async function propose(world, options) {
  const copilot = await startCopilot(world, options);
  await copilot.terminal.see(DIALOG);
  return { ...copilot, ...(await pendingPlan(world)) };
}

/** Any dialog that holds up a turn. */
const ASKING = /Plan Ready for Review|Do you want to|Allow path access/;

/** Lets the turn run to its end, with a yes to each dialog. After Esc, Copilot may drop the next key. */
async function endTurn(terminal) {
  const asksOrRests = (screen) => ASKING.test(screen) || /open sidebar/.test(screen);
  // Only a dialog gets Enter: a spare one that Copilot reads with the next prompt sends that prompt.
  while (ASKING.test(await terminal.see({ test: asksOrRests })))
    await terminal.pressUntil("Enter", (screen) => !ASKING.test(screen));
}

/** Copilot ignores Enter for a moment after a dialog. */
export async function sendPrompt(terminal, text) {
  const inBox = (screen) => screen.includes(`─\n❯ ${text}`);
  await terminal.type(text);
  await terminal.see({ test: inBox });
  await terminal.pressUntil("Enter", (screen) => !inBox(screen));
}

/**
 * Gives a function like `scenario`, for tests that share one Copilot: a start takes 4 s of CPU.
 * A body also gets `plan(script)`, which has the model plan anew, and `propose(script)`, which
 * waits for the inbox as well. The session keeps what an approval grants, so such tests come last.
 */
export function copilotScenarios(options = {}) {
  const start = async (world) => {
    options.prepare?.(world);
    const copilot = await startCopilot(world, { ...options, prompt: "JUSTTALK" });
    await copilot.terminal.see("TURN-ENDED");
    return copilot;
  };
  const scenario = sharedScenarios(start, options);
  return (name, body) =>
    scenario(name, async (world, copilot) => {
      const { model, terminal } = copilot;
      const plan = async (script) => {
        await endTurn(terminal);
        model.follow(world, { plans: [PLAN], ...script });
        await sendPrompt(terminal, "/plan MAKEPLAN");
        await model.after("plan");
        await terminal.see(DIALOG);
        return copilot;
      };
      const propose = async (script) => ({
        ...(await plan(script)),
        ...(await pendingPlan(world)),
      });
      await endTurn(terminal);
      await body(world, { ...copilot, plan, propose });
    });
}

/** Blocks the prompts that hold FORBIDDEN. */
export function addBlockingHook(world) {
  const bash = `if grep -q FORBIDDEN; then echo '{"decision":"block","reason":"Not TODAY"}'; fi`;
  world.write("home/.copilot/hooks/block.json", {
    version: 1,
    hooks: { userPromptSubmitted: [{ type: "command", bash }] },
  });
}
