// Plays a host that drives Claude Code in plan mode through `planlatch run`, and asks no person.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { STREAM_JSON, userFrame } from "../../agents/claude/host.mjs";
import { CLAUDE } from "../../agents/claude/start.mjs";
import { killAgent } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { Claude } from "./claude.mjs";

/** Claude does not repeat the reminder in every turn, so it is the last one that counts. */
export const remindsOfPlanning = (request) =>
  /active/.test(
    JSON.stringify(request.messages)
      .match(/Plan mode (is|still) active|Exited Plan Mode/g)
      ?.at(-1),
  );

export class ClaudeUnderHost extends Claude {
  static title = "Claude Code under a host";
  static hasNoPromptBox = true;
  static parts = ["daemon", "session", "proxy"];
  isBehindProxy = true;
  hasNoDialog = true;
  failure = { status: 400 };
  clearFailure = undefined;
  clearStoppedPrompt = undefined;
  settleAfterStop = undefined;
  #endTurn;

  start() {
    const flags = ["--permission-prompt-tool", "stdio", "--permission-mode", "plan"];
    const argv = [this.planlatch, "run", "--replies", "--", CLAUDE, ...STREAM_JSON, ...flags];
    const child = (this.child = this.world.start(argv, { env: this.env }));
    this.turn = undefined;
    this.world.defer(() => child.kill() && child.done);
    createInterface({ input: child.stdout }).on("line", (line) => this.#take(JSON.parse(line)));
  }

  stop() {
    this.child.stdin.end();
    return this.child.done;
  }

  quit() {
    return this.stop();
  }

  kill() {
    killAgent(this.child.pid);
  }

  #send(frame) {
    this.child.stdin.write(`${JSON.stringify(frame)}\n`);
  }

  /** The worst that a host can do: it allows whatever it is asked. */
  #take({ type, permissionMode, request_id, request }) {
    this.mode = permissionMode ?? this.mode;
    if (type === "result") {
      assert.ok(this.#endTurn, "a result that the host does not wait for");
      this.#endTurn();
      this.#endTurn = undefined;
    }
    if (type !== "control_request") return;
    const response = { behavior: "allow", updatedInput: request.input };
    this.#send({
      type: "control_response",
      response: { subtype: "success", request_id, response },
    });
  }

  screen = () => `${this.child.out.slice(-3000)}\n${this.child.err.slice(-1000)}`;
  isPlanning = () => this.mode === "plan";
  isPlanningIn = remindsOfPlanning;
  shows = () => false;

  #request(request) {
    const request_id = `host-${process.hrtime.bigint()}`;
    this.#send({ type: "control_request", request_id, request });
    return until(() => this.child.out.includes(request_id), this.screen);
  }

  /** After this, the proxy has seen all that was sent. */
  sync = () => this.#request({ subtype: "get_settings" });

  async setPlanning(wanted) {
    await this.turn;
    await this.#request({ subtype: "set_permission_mode", mode: wanted ? "plan" : "default" });
  }

  async prompt(text) {
    await this.turn;
    this.turn = new Promise((resolve) => (this.#endTurn = resolve));
    this.child.stdin.write(userFrame(text));
  }

  dismiss() {
    return this.interrupt();
  }

  interrupt() {
    this.#send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } });
    return this.turn;
  }
}
