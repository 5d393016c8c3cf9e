// The extension transport: how JavaScript that runs inside an agent has an item answered. It starts
// `planlatch hook AGENT`, which holds the connection to the daemon and makes every decision.
// bridge.h describes the lines between the two.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Response
 * @property {boolean} approved
 * @property {"exit_only" | "interactive" | "autopilot" | "autopilot_fleet"} [selectedAction]
 * @property {boolean} [autoApproveEdits]
 * @property {boolean} [deferImplementation]
 * @property {string} [feedback]
 *
 * @typedef {object} Answer
 * @property {Response} response
 * @property {boolean} [keepMode] go on in the mode that the request named as `priorMode`
 * @property {string} [approvedText] the text that an approval covers
 * @property {string} [editedPlan] that same text if the person edited it. It replaces the agent's
 * @property {() => Promise<boolean>} textChanged whether the agent's text is no longer the one that
 *   was checked. Ask just before the step that cannot be undone
 *
 * @typedef {"applied" | "late" | "changed"} Effect "applied" once the effect has been seen. After
 *   the other two, the agent must be as it was
 *
 * @typedef {object} Adapter what only the agent's own code can do. To fail, throw
 * @property {() => Promise<string>} readText gives the text that the agent would act on now
 * @property {(answer: Answer) => Promise<Effect>} apply puts the answer to the agent
 *
 * @typedef {{agent: string, socket?: string}} Address
 *
 * @typedef {object} AgentProcess the one that runs the agent's commands, none of which may answer
 * @property {number} pid
 * @property {string} [childWith] it is not `pid` itself, but its child that has this argument
 * @property {string} variable one that the agent sets for its commands
 */

// This file is installed in share/planlatch/kit/extension.
const PROGRAM = fileURLToPath(new URL("../../../../bin/planlatch", import.meta.url));

const PING_MS = 1000;
const PINGS_MISSED_MAX = 5;

/** One process, for one item, one prompt outcome or one session. */
export class Bridge {
  #child;
  #input;
  #lines;
  #whyEnded = "the planlatch program ended";
  #applying = false;
  #movedOn = false;
  /** False once its process has ended. */
  isOpen = true;

  /** @param {Address} address @param {string} [argv0] its name in a list of processes */
  constructor({ agent, socket }, argv0 = PROGRAM) {
    const args = ["hook", agent, ...(socket ? ["--socket", socket] : [])];
    // An extension's stdout may be its link to the agent. Detached, so that the bridge outlives a
    // signal to the whole group and withdraws the plan when its input ends.
    const child = spawn(PROGRAM, args, {
      argv0,
      stdio: ["pipe", "pipe", "inherit"],
      detached: true,
    });
    this.#child = child;
    child.on("error", (error) => (this.#whyEnded = error.message));
    child.on("exit", () => (this.isOpen = false));
    this.#input = child.stdin.on("error", () => {});
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    // A pending plan must not keep a program alive that has finished with its agent.
    child.unref();
    for (const pipe of [child.stdin, child.stdout])
      /** @type {import("node:net").Socket} */ (pipe).unref?.(); // Bun's input pipe has none
  }

  /**
   * Resolves once an answer has taken effect. Otherwise it throws, with the reason.
   * @param {object} request the params of plan.request
   * @param {Adapter} adapter
   * @param {number | true} [outageMs] only for an agent that nothing else can answer: the review then fails
   *   if there is no daemon, or once the daemon has been away for this long, or if the bridge stalls
   */
  review(request, adapter, outageMs) {
    let checkedText = "";
    const readText = async () => (checkedText = await adapter.readText());
    return this.#run({ ask: request, outageMs }, readText, ({ result, approvedText }) => {
      const { response, editedPlan, keepMode } = result;
      const textChanged = async () => (await adapter.readText()) !== (editedPlan ?? checkedText);
      return adapter.apply({ response, keepMode, approvedText, editedPlan, textChanged });
    });
  }

  /**
   * The same for a question or a permission prompt, beside the agent's own dialog.
   * @param {object} params of item.ask
   * @param {(answer: any) => Promise<Effect>} apply puts the answer to the agent
   */
  ask(params, apply) {
    const hasNoText = async () => "";
    return this.#run({ ask: params }, hasNoText, ({ result }) => apply(result.answer));
  }

  /**
   * The agent has stopped waiting. While an answer is being applied, that may be its effect, so
   * only `apply` can say what happened.
   * @param {object} [answeredElsewhere] the answer that the agent took, if any
   */
  movedOn(answeredElsewhere) {
    this.#movedOn = true;
    if (!this.#applying) this.#send({ cancel: answeredElsewhere ?? null });
  }

  /** @param {object} report the params of prompt.report */
  report(report) {
    this.#send({ report });
    this.end();
  }

  /**
   * @param {object} session the params of session.report. It lasts until `end`, or this process
   * @param {AgentProcess} [agent]
   */
  reportSession(session, agent) {
    this.#send({ session, agent });
  }

  end() {
    this.#input.end();
  }

  /**
   * @param {{ask: object, outageMs?: number | true}} opening
   * @param {() => Promise<string>} readText
   * @param {(message: any) => Promise<Effect>} apply
   */
  async #run(opening, readText, apply) {
    try {
      this.#send({ ...opening, readsText: true });
      for (let effect; effect !== "applied";) {
        const message = await this.#receive(opening.outageMs !== undefined);
        if (message.read) {
          this.#send({ text: await readText() });
          continue;
        }
        this.#applying = true;
        effect = await apply(message);
        this.#applying = false;
        this.#send({ confirm: effect === "changed" && this.#movedOn ? "late" : effect });
      }
    } catch (error) {
      this.#send({ confirm: "failed", reason: reasonOf(error) });
      throw error;
    } finally {
      this.end();
    }
  }

  /** @param {object} command */
  #send(command) {
    if (this.#input.writable) this.#input.write(`${JSON.stringify(command)}\n`);
  }

  /** @param {boolean} holdsAgent so that a stalled bridge would leave it waiting for ever */
  async #receive(holdsAgent) {
    let missed = 0;
    const ping = () => {
      if (missed++ < PINGS_MISSED_MAX) return this.#send({ ping: true });
      this.#whyEnded = "the planlatch program stalled";
      this.#child.kill("SIGKILL");
    };
    const timer = holdsAgent ? setInterval(ping, PING_MS).unref() : undefined;
    try {
      for (; ; missed = 0) {
        const { done, value } = await this.#lines.next();
        if (done) throw new Error(this.#whyEnded);
        const message = JSON.parse(value);
        if ("error" in message) throw new Error(message.error);
        if (!message.pong) return message;
      }
    } finally {
      clearInterval(timer);
    }
  }
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Error ? error.message : String(error);
}
