// planlatch start and resume, with real agents.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { Claude } from "../conformance/drivers/claude.mjs";
import { OpenCode } from "../conformance/drivers/opencode.mjs";
import { AgentWindows } from "../support/agent_windows.mjs";
import { killAgent } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

async function install(world, Driver, program) {
  const agent = new Driver(world);
  await agent.prepare();
  await world.output(["planlatch", "setup", "--no-service", agent.name]);
  mkdirSync(world.path("agents"));
  symlinkSync(agent.argv[0], world.path(`agents/${program}`));
  return { model: agent.model, tmux: await AgentWindows.serve(world, agent.env) };
}

scenario("OpenCode is started, dies in mid-turn, and is resumed", async (world) => {
  const { model, tmux } = await install(world, OpenCode, "opencode");
  const turn = (outcome, pane) =>
    until(
      async () => (await tmux.turns()).find(({ ask }) => ask.outcome === outcome),
      async () => JSON.stringify(await tmux.sessions()) + (await tmux.screen("-t", pane)),
    );

  const prompt = "--help $(id); 'me'";
  const pane = await tmux.launch("start", "opencode", "--", prompt);
  await tmux.tmux("select-window", "-t", pane);
  await tmux.see("stand_in");
  const first = await turn("finished", pane);
  assert.equal(first.prompt, prompt);
  await tmux.listed((all) => all.length === 1 && all[0].sessionId === first.sessionId);

  model.held = [];
  await world.output(["planlatch", "reply", first.requestId, "-m", "More work"]);
  await until(() => model.held.length);
  killAgent(Number(await tmux.format(pane, "#{pane_pid}")));
  const died = await turn("died", pane);
  model.release();
  await tmux.listed((all) => !all.length);

  const { status, err } = await tmux.planlatch("resume", died.requestId, "Go on");
  assert.equal(status, 2);
  assert.match(err, /takes no prompt when it resumes/);
  const again = await tmux.launch("resume", died.requestId);
  await tmux.tmux("select-window", "-t", again);
  await tmux.see("More work");
  await tmux.enter("Go on");
  const resumed = await turn("finished", again);
  assert.deepEqual([resumed.sessionId, resumed.prompt], [first.sessionId, "Go on"]);
});

scenario("Claude is listed at its trust dialog, and then gets its prompt", async (world) => {
  const { model, tmux } = await install(world, Claude, "claude");
  mkdirSync(world.path("new"));
  const pane = await tmux.launch("start", "claude", "--in", world.path("new"), "--", "--help me");
  await tmux.tmux("select-window", "-t", pane);
  await tmux.see(/Yes, I trust/);
  await tmux.listed((all) => all.length === 1 && all[0].terminal.tmuxPane === pane);

  const isOnYes = (screen) => /❯.*Yes/.test(screen);
  await tmux.pressUntil("Down", isOnYes);
  await tmux.pressUntil("Enter", (screen) => !isOnYes(screen));
  await until(() => model.told.includes("--help me"));
  await tmux.listed((all) => all.length === 1 && !all[0].sessionId.startsWith("starting:"));
});
