import { createInterface } from "node:readline";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";

const CLOSED = "(the terminal has closed)";

/** A terminal whose screen is read through one tmux client. A process for each look starves agents. */
export class WatchedTerminal extends Terminal {
  #client;
  #waiting = [];

  #attach() {
    const attach = ["-C", "attach", "-f", "no-output,ignore-size"];
    const client = this.world.start(["tmux", "-u", "-S", this.socket, ...attach], {
      collect: false,
    });
    let end, text;
    createInterface({ input: client.stdout }).on("line", (line) => {
      if (line === end) {
        this.#waiting.shift()(text);
        end = undefined;
      } else if (end) {
        text += `${line}\n`;
      } else if (/^%begin .* 1$/.test(line)) {
        // The last field marks the reply to a command of ours.
        [end, text] = [line.replace("%begin", "%end"), ""];
      }
    });
    client.done.then(() => this.#waiting.forEach((resolve) => resolve(CLOSED)));
    return client;
  }

  /** An agent's frame reaches tmux in pieces, so a screen counts only when two looks agree. */
  screen(...flags) {
    let last;
    return until(
      async () => {
        const before = last;
        last = await this.#capture(flags);
        return last === before && last;
      },
      () => last,
    );
  }

  #capture(flags) {
    this.#client ??= this.#attach();
    if (this.#client.stdout.closed) return Promise.resolve(CLOSED);
    this.#client.stdin.write(`capture-pane -p ${flags.join(" ")}\n`);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }
}
