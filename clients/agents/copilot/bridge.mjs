// One `planlatch hook copilot` process. bridge.h describes the lines.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/**
 * @typedef {import("@github/copilot-sdk").CopilotSession} Session
 * @typedef {Parameters<Session["rpc"]["ui"]["handlePendingExitPlanMode"]>[0]["response"]} Response
 * @typedef {{state: string, response: Response, editedPlan?: string}} Result
 * @typedef {"applied" | "late" | "changed"} Effect
 */

const PROGRAM = fileURLToPath(new URL("../../../bin/planlatch", import.meta.url));

export class Bridge {
  #input;
  #lines;
  #failure = "the planlatch program ended";

  /** @param {string} [socket] */
  constructor(socket) {
    const args = ["hook", "copilot", ...(socket ? ["--socket", socket] : [])];
    // An extension's stdout is its link to Copilot. Detached, so that the bridge outlives a signal
    // to the whole group and withdraws the plan when its input ends.
    const child = spawn(PROGRAM, args, { stdio: ["pipe", "pipe", "inherit"], detached: true });
    child.on("error", (error) => (this.#failure = error.message));
    this.#input = child.stdin.on("error", () => {});
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    // A pending plan must not keep a program alive that has finished with Copilot.
    child.unref();
    for (const pipe of [child.stdin, child.stdout])
      /** @type {import("node:net").Socket} */ (pipe).unref();
  }

  /** @param {object} command */
  #send(command) {
    if (this.#input.writable) this.#input.write(`${JSON.stringify(command)}\n`);
  }

  /**
   * Throws if the plan cannot be stored, or the bridge is closed first.
   * @param {object} request
   * @param {number} [outageMs]
   * @returns {Promise<Result>}
   */
  async ask(request, outageMs) {
    this.#send({ ask: request, outageMs });
    const { done, value } = await this.#lines.next();
    const { result, error } = done ? { result: null, error: this.#failure } : JSON.parse(value);
    if (!result) throw new Error(error);
    return result;
  }

  /** @param {Effect} effect */
  confirm(effect) {
    this.#send({ confirm: effect });
  }

  /** @param {string} reason why the answer had no effect */
  fail(reason) {
    this.#send({ confirm: "failed", reason });
  }

  /** @param {Response} [answeredElsewhere] */
  cancel(answeredElsewhere) {
    this.#send({ cancel: answeredElsewhere ?? null });
  }

  /** @param {object} report */
  report(report) {
    this.#send({ report });
  }

  close() {
    this.#input.end();
  }
}
