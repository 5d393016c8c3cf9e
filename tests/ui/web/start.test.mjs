// Starting and resuming an agent from the page. The agent is a script that notes its arguments.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, hold, replyField, see, useBrowser } from "../browser.mjs";
import { post } from "../http.mjs";
import { PHONE } from "../phone.mjs";
import { PlayedSession } from "../played_session.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const PROMPT = "Mend $(it), 'twice'\nand; say so";

/** Gives a session in the project. Its terminal names a tmux server, which `startTmux` starts. */
function withAgent(world) {
  const notes = `printf '%s\\0' "$PWD" "$@" >> ${world.path("started")}`;
  world.write("bin/claude", `#!/bin/sh\n${notes}\nexec cat\n`, 0o755);
  Object.assign(world.env, {
    PATH: `${world.path("bin")}:${world.env.PATH}`,
    TMUX_TMPDIR: world.dir,
  });
  const session = new PlayedSession(world, "s", { agent: "claude-code", cwd: world.project });
  async function startTmux() {
    const { socket } = await Terminal.open(world, ["cat"]);
    session.origin.terminal = { tmuxSocket: socket, tmuxPane: "%0" };
  }
  return { session, startTmux };
}

/** The folder and the arguments of each start, one after another. */
async function started(world) {
  await until(() => existsSync(world.path("started")) && world.read("started"));
  return world.read("started").split("\0").slice(0, -1);
}

scenario("an agent is started with its prompt, which a failure keeps", async (world) => {
  const { session, startTmux } = withAgent(world);
  await session.report("idle");
  const page = await (await openBrowser(world, PHONE)).openTab();
  await buttonNamed(page, "Start an agent").tap();
  await page.getByLabel("Agent").selectOption("claude-code");
  await page.getByRole("textbox", { name: "Prompt" }).fill(PROMPT);
  await buttonNamed(page, "Start").tap();
  await see(page, /Not started: .*tmux/);
  await startTmux();
  await session.report("idle");
  await page.reload();
  // A tap so soon in the same place would be the second of a double tap, which starts nothing.
  await buttonNamed(page, "Start").click();
  await see(page, "2 sessions");
  const [folder, ...words] = await started(world);
  assert.deepEqual([folder, words.at(-1)], [world.project, PROMPT]);
});

scenario("the server starts an agent only in a folder that it offers", async (world) => {
  const { session, startTmux } = withAgent(world);
  await startTmux();
  await session.report("idle");
  const report = { agent: "claude-code", state: "idle", cwd: world.path("home") };
  await world
    .connect(world.agentSocket)
    .call("session.report", { ...report, sessionId: "sandboxed" });
  await session.peer.call("session.report", { ...report, sessionId: "far", host: "elsewhere" });
  const { web, openTab } = await openBrowser(world);
  const good = { agent: "claude-code", cwd: world.project, prompt: "Hello" };
  for (const bad of [
    { cwd: report.cwd },
    { cwd: `${world.project}/..` },
    { cwd: undefined },
    { agent: "sh" },
    { prompt: " " },
    { prompt: "cut\0short" },
  ])
    assert.equal(await post(web, "start", JSON.stringify({ ...good, ...bad })), 400);
  assert.equal(existsSync(world.path("started")), false);
  const projects = (await openTab("#/start")).getByLabel("Project");
  await projects.waitFor();
  assert.deepEqual(await projects.locator("option").allTextContents(), [
    `project · ${world.project}`,
  ]);
});

scenario("a dead turn is resumed once, with the words that were typed", async (world) => {
  const { session, startTmux } = withAgent(world);
  await startTmux();
  const turn = await session.end("Half way.", { outcome: "died", canReply: false });
  await session.report("ended");
  const { openTab } = await openBrowser(world, PHONE);
  const other = await openTab(`#/turn/${turn.requestId}`);
  const late = await hold(other, "resume");
  await buttonNamed(other, "Resume").tap();
  await late.params;
  const page = await openTab();
  await page.locator("a.row").tap();
  await buttonNamed(page, "Resume").waitFor();
  await replyField(page).fill(PROMPT);
  await buttonNamed(page, "Resume with this prompt").tap();
  await see(page, "Its session has been resumed");
  late.release();
  await see(other, "Not resumed");
  const [folder, ...words] = await started(world);
  assert.deepEqual([folder, words.at(-1)], [world.project, PROMPT]);
  assert.match(words.join(" "), /^--resume[ =]s /);
  assert.equal(words.includes(world.project), false);
  assert.deepEqual((await turn.result).answer, { dismissed: true });
});
