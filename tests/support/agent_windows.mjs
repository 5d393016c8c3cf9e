// The person's tmux server, in which `planlatch start` opens agents.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { isRunning, processTree } from "./processes.mjs";
import { Terminal } from "./terminal.mjs";
import { until } from "./until.mjs";

export class AgentWindows extends Terminal {
  /** Its PATH starts with the world's `agents` folder, which the tests' own PATH does not have. */
  static async serve(world, env = {}) {
    const PATH = `${world.path("agents")}:${env.PATH ?? world.env.PATH}`;
    const windows = await this.open(world, ["sleep", "600"], { env: { ...env, PATH } });
    await windows.tmux("set", "-g", "remain-on-exit", "off");
    windows.ui = world.connect();
    return windows;
  }

  /** Runs planlatch as from a pane of this server. */
  planlatch(...args) {
    return this.world.run(["planlatch", ...args], { env: { TMUX: `${this.socket},1,0` } });
  }

  /** The same for a start or a resume that must succeed. Gives the new pane. */
  async launch(...args) {
    const { status, out, err } = await this.planlatch(...args);
    assert.equal(status, 0, err);
    return out.match(/%\d+(?=\.\n$)/)[0];
  }

  async format(pane, format) {
    return (await this.tmux("display", "-p", "-t", pane, format)).trimEnd();
  }

  async panes() {
    return (await this.tmux("list-panes", "-a", "-F", "#{pane_id}")).trim().split("\n");
  }

  async sessions() {
    return (await this.ui.call("session.list")).sessions;
  }

  async turns() {
    return (await this.ui.call("item.list", { kind: "turn" })).items;
  }

  /** Waits until the sessions fit, and gives them. */
  listed(fits) {
    return until(
      async () => [await this.sessions()].find(fits),
      async () => JSON.stringify(await this.sessions()),
    );
  }

  /** Waits for all that ran in its windows, which may write files as it goes. */
  async close() {
    if (!existsSync(this.socket)) return;
    const { out } = await this.world.run(["tmux", "-S", this.socket, "display", "-p", "#{pid}"]);
    const processes = out ? processTree(Number(out)) : [];
    await super.close();
    await until(() => !processes.some(isRunning));
  }
}
