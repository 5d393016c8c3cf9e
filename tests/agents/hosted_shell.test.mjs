// Under a host program, the agent's shell cannot answer, and the host still can.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { until } from "../support/until.mjs";
import { bin, root, scenario } from "../support/world.mjs";
import { CLAUDE, prepareClaude } from "./claude/start.mjs";
import { STREAM_JSON, userFrame } from "./claude/host.mjs";
import { bash as claudeBash } from "./claude/script.mjs";
import { ADAPTER, prepareCopilot } from "./copilot/start.mjs";
import { bash as copilotBash } from "./copilot/model.mjs";

const TRY = `${bin}/planlatch approve p > said.txt 2>&1`;

async function assertRefused(world) {
  await until(() => existsSync(world.path("project/said.txt")) && world.read("project/said.txt"));
  assert.match(world.read("project/said.txt"), /an agent cannot answer/);
}

scenario("Claude Code behind planlatch run, with no hooks", async (world) => {
  await world.connect().request({ requestId: "p" });
  const script = { TRY: [[claudeBash(TRY)]] };
  const { env } = await prepareClaude(world, { install: false, script });
  const flags = ["--allowedTools", "Bash", "--settings", '{"disableAllHooks":true}'];
  const host = ["sh", "-c", '"$@" && planlatch approve p', "host"];
  const argv = [...host, "planlatch", "run", "--", CLAUDE, ...STREAM_JSON, ...flags];
  const printed = await world.output(argv, { env, input: userFrame("TRY") });
  await assertRefused(world);
  assert.match(printed, /p "Plan": approved/);
});

scenario("Copilot in an SDK program", async (world) => {
  await world.connect().request({ requestId: "p" });
  const script = { TRY: [[copilotBash(TRY)]] };
  const { model, env } = await prepareCopilot(world, { install: false, script });
  const config = {
    model: "base-model",
    workingDirectory: world.project,
    provider: { type: "openai", baseUrl: `${model.url}/v1`, apiKey: "dummy" },
  };
  const source = `
    import { execSync } from "node:child_process";
    import { CopilotClient, approveAll } from "@github/copilot-sdk";
    import { attach } from ${JSON.stringify(ADAPTER)};
    const client = new CopilotClient();
    const session = await client.createSession({ ...${JSON.stringify(config)}, onPermissionRequest: approveAll });
    await attach(session);
    await session.sendAndWait({ prompt: "TRY" });
    execSync("planlatch approve p || true", { stdio: "inherit" });
    await client.stop();`;
  const argv = ["node", "--input-type=module", "-e", source];
  const printed = await world.output(argv, { env, cwd: root });
  await assertRefused(world);
  assert.match(printed, /p "Plan": approved/);
});
