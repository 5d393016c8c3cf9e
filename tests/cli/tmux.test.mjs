// jump, and the guide's lines for tmux.conf in a tmux that has a client.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { permission } from "../support/asks.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { root, scenario } from "../support/world.mjs";
import { pause } from "../ui/inbox.mjs";
import { FAILURE, TurnAgent } from "./turn_agent.mjs";

/** A tmux server with the guide's lines, and the screen of a person who is attached to it. */
async function openDesk(world) {
  const guide = readFileSync(join(root, "docs/guides/turns.md"), "utf8");
  const server = await Terminal.open(world, ["cat"]);
  await server.tmux("set", "-g", "status", "on");
  await server.tmux("source-file", world.write("lines", guide.match(/(?<=```tmux\n)[^`]*/)[0]));
  const attach = ["-u", "TMUX", "tmux", "-u", "-S", server.socket, "attach"];
  const screen = await Terminal.open(world, attach, { columns: 100, rows: 30 });
  await screen.see("nothing waiting");
  const shown = async () => (await server.tmux("display", "-p", "#{pane_id}")).trim();
  return {
    server,
    screen,
    isAt: ({ origin }) => until(async () => (await shown()) === origin.terminal.tmuxPane, shown),
    /** `where` is the tmux command that makes its pane. */
    async addAgent(name, where = ["new-window", "-t", "0:"]) {
      const tmuxPane = (await server.tmux(...where, "-d", "-P", "-F", "#{pane_id}", "cat")).trim();
      return new TurnAgent(world, name, { terminal: { tmuxSocket: server.socket, tmuxPane } });
    },
  };
}

scenario("the key for jump --next goes round all that waits, longest first", async (world) => {
  const { server, screen, isAt, addAgent } = await openDesk(world);
  await screen.press("C-b", "N");
  await screen.see("Nothing waits in a pane");
  const [finished, closed, blocked] = [
    await addAgent("f"),
    await addAgent("c"),
    await addAgent("b"),
  ];
  const [failed, alone] = [await addAgent("x"), await addAgent("a", ["new-session"])];
  await finished.end();
  await failed.end(FAILURE);
  await closed.peer.ask(permission());
  await closed.report("waiting");
  await server.tmux("kill-pane", "-t", closed.origin.terminal.tmuxPane);
  await alone.report("waiting");
  await delay(2); // times are whole milliseconds
  await blocked.peer.ask(permission(blocked.origin));
  await blocked.peer.ask(permission(blocked.origin));
  for (const agent of [alone, blocked, failed, finished, alone, blocked]) {
    await screen.press("C-b", "N");
    await isAt(agent);
  }
  await screen.see("5 waiting, 1 failed, 1 finished");

  await world.output(["planlatch", "jump", failed.session.id]);
  await isAt(failed);
  await screen.press("C-b", "N");
  await isAt(alone);
  assert.equal((await world.cli("jump", closed.session.id)).status, 1);
  for (const args of [[], ["--next", "abcd"]])
    assert.equal((await world.cli("jump", ...args)).status, 2);
});

scenario("the popup shows the inbox, and closes on a jump", async (world) => {
  const { screen, isAt, addAgent } = await openDesk(world);
  const agent = await addAgent("s", ["new-session"]);
  await agent.end(FAILURE);
  await screen.press("C-b", "a");
  await screen.see(FAILURE.error);
  await pause();
  await screen.press("t");
  await isAt(agent);
  await world.noProcess(/--popup/);
  await until(async () => !(await screen.screen()).includes(FAILURE.error));
});
