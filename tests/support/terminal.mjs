import { isRunning } from "./processes.mjs";
import { until } from "./until.mjs";

let count = 0;

/** A program in a tmux server of its own. */
export class Terminal {
  static async open(world, argv, { columns = 120, rows = 45, env = {} } = {}) {
    const terminal = new this();
    Object.assign(terminal, { world, socket: world.path(`tmux-${++count}`) });
    const config = world.write(
      "tmux.conf",
      "set -g status off\nset -g remain-on-exit on\nset -s escape-time 0\nset -g default-terminal tmux-256color\n",
    );
    const size = ["-x", `${columns}`, "-y", `${rows}`];
    // Through env, so that tmux never hands a lone argument to a shell.
    const start = ["-f", config, "new-session", "-d", ...size, "-c", world.project, "env", ...argv];
    await world.output(["tmux", "-u", "-S", terminal.socket, ...start], { env });
    world.defer(() => terminal.close());
    return terminal;
  }

  tmux(...args) {
    return this.world.output(["tmux", "-u", "-S", this.socket, ...args]);
  }

  /** Waits for the program too, which may write files as it goes. */
  async close() {
    const { out } = await this.world.run([
      "tmux",
      "-S",
      this.socket,
      "display",
      "-p",
      "#{pane_pid}",
      ";",
      "kill-server",
    ]);
    await until(() => !out || !isRunning(Number(out)));
  }

  screen(...flags) {
    return this.tmux("capture-pane", "-p", ...flags);
  }

  /** Waits for text or a pattern, and gives the screen that has it. */
  see(wanted) {
    const shows = (screen) => (wanted.test ? wanted.test(screen) : screen.includes(wanted));
    return until(
      async () => [await this.screen()].find(shows),
      async () => `wanted ${wanted} on:\n${await this.screen()}`,
    );
  }

  press(...keys) {
    return this.tmux("send-keys", ...keys);
  }

  /** Claude Code ignores keys for a moment after its screen changes, so this presses until one works. */
  async pressUntil(key, worked) {
    let [pressedAt, presses] = [0, 0];
    const look = async () => {
      if (worked(await this.screen())) return true;
      if (Date.now() - pressedAt <= 1500) return false;
      await this.press(key);
      [pressedAt, presses] = [Date.now(), presses + 1];
      return false;
    };
    await until(look, () => this.screen());
    return presses;
  }

  type(text) {
    return this.tmux("send-keys", "-l", "--", text);
  }

  /** Types a line, and presses Enter once it shows, so that it is not taken for a paste. */
  async enter(text) {
    await this.type(text);
    await this.see(text);
    await this.press("Enter");
  }

  async pid() {
    return Number(await this.tmux("display", "-p", "#{pane_pid}"));
  }
}
