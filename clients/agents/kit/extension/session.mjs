// How JavaScript that runs inside an agent reaches its session's process. That process holds the
// connections to the daemon and makes every decision. events.h describes the lines between the two.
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
 * @typedef {{response: Response, keepMode?: boolean, editedPlan?: string}} PlanAnswer
 *
 * @typedef {object} Delivery what it takes to put an answer to the agent
 * @property {string} [words] for the model: a refusal with its feedback, or a plan's edit and notes
 * @property {string} wordsToImplement those of an approval, as a prompt that starts the work
 * @property {(to?: {message?: string, subagent?: string}) => void} expectReply call it before words
 *   go out, with any message that carries them. The answer then needs the model's reply too
 * @property {() => Promise<boolean>} textChanged whether the agent's plan is no longer the one that
 *   was checked. Ask just before the step that cannot be undone
 *
 * @typedef {"applied" | "late" | "changed"} Effect after the last two, the agent must be as it was
 *
 * @typedef {object} Item what only the agent's own code can do for a wait. To fail, throw
 * @property {object} params of item.ask
 * @property {string} [claim] what the model says that a command does
 * @property {(answer: any, delivery: Delivery) => Promise<Effect>} apply
 * @property {() => Promise<string>} [readText] gives the plan that the agent would act on now
 * @property {() => Promise<unknown>} [close] refuses a dialog that would outlast a stop
 * @property {boolean} [holds] nothing else can answer the agent
 * @property {number} [outageMs] how long it is then held for a daemon that has gone
 *
 * @typedef {object} Start
 * @property {string} agent
 * @property {string} sessionId
 * @property {string} [instance] tells apart two terminals that have one conversation open
 * @property {string} cwd
 * @property {{pid: number, childWith?: string, variable: string}} [process] that runs the agent's
 *   commands: `pid`, or its child with that argument. The agent sets `variable` for them
 * @property {{whyNoReply?: string, isHeadless?: boolean, headlessWith?: string[]}} [offers]
 *
 * @typedef {object} Controls what the inbox can do to a session. To fail, throw
 * @property {(text: string) => Promise<unknown>} send as the person's message
 * @property {(closeDialogs: () => Promise<unknown>) => Promise<unknown>} stop
 *
 * @typedef {object} Ending of a turn
 * @property {"finished" | "failed" | "stopped"} outcome
 * @property {string} [error]
 * @property {string} [leftRunning] a command that goes on
 * @property {boolean} [isSequel] no prompt began the turn
 */

// This file is installed in share/planlatch/kit/extension.
const PROGRAM = fileURLToPath(new URL("../../../../bin/planlatch", import.meta.url));

const PING_MS = 1000;
const PINGS_MISSED_MAX = 5;

/** A session has a process from the first of these on. */
const STARTING_EVENTS = ["prompt", "blocked", "work", "wait"];

export class SessionProcess {
  #start;
  #socket;
  #isStarted = false;
  /** @type {import("node:child_process").ChildProcess | undefined} until it ends */
  #child;
  /** @type {Map<string, Item & {checkedText?: string, end: (failure?: string) => void}>} */
  #items = new Map();
  /** @type {Set<string>} the keys of the agent's open dialogs */
  #waits = new Set();
  #pingsMissed = 0;
  /** Rises whenever the agent shows work, so that a late reply cannot join a later turn. */
  #serial = 0;
  /** @type {string | undefined} a reply that has been sent, until the agent shows it as a prompt */
  #awaitedPrompt;
  /** @type {Controls | undefined} */
  controls;

  /** @param {Start} start @param {string} [socket] the daemon's, if it is not the usual one */
  constructor(start, socket) {
    this.#start = start;
    this.#socket = socket;
  }

  /** A process that has died is started again. @param {string} event @param {object} [members] */
  send(event, members) {
    this.#isStarted ||= STARTING_EVENTS.includes(event);
    if (!this.#isStarted) return;
    if (event === "work") this.#serial++;
    this.#child ??= this.#spawn();
    this.#child.stdin?.write(`${JSON.stringify({ event, ...members })}\n`);
  }

  /** @param {string} cwd */
  setFolder(cwd) {
    this.#start.cwd = cwd;
    this.send("folder", { cwd });
  }

  /** A user's message has passed the agent's hooks. @param {string} text @param {string} [subagent] */
  takePrompt(text, subagent) {
    this.send("prompt", { text, subagent });
    if (subagent) return;
    this.#serial++;
    if (text === this.#awaitedPrompt) this.#settleReply();
  }

  /** The agent has refused a message. If that may be the reply, it did not arrive. @param {string} why */
  losePrompt(why) {
    this.#settleReply(why);
  }

  /** @param {Ending | Promise<Ending>} ending counts only if no other turn begins meanwhile */
  async rest(ending) {
    const serial = this.#serial;
    const members = ending instanceof Promise ? await ending : ending;
    if (serial === this.#serial) this.send("rest", { ...members, serial });
  }

  /** @param {string} [failure] */
  #settleReply(failure) {
    if (this.#awaitedPrompt !== undefined) this.send("arrived", { failure });
    this.#awaitedPrompt = undefined;
  }

  /** @param {string} text @param {number} serial */
  async #sendReply(text, serial) {
    this.#awaitedPrompt = text;
    try {
      if (serial !== this.#serial) throw new Error("the agent had begun another turn");
      await this.controls?.send(text);
    } catch (thrown) {
      this.#settleReply(reasonOf(thrown));
    }
  }

  async #stop() {
    const items = [...this.#items.values()];
    await this.controls?.stop(() => Promise.allSettled(items.map(({ close }) => close?.())));
  }

  /** A model's stream has too many pieces to send each for nothing. @param {string} [subagent] */
  takeReply(subagent) {
    if (this.#items.size) this.send("reply", { subagent });
  }

  /**
   * @param {string} key the agent's name for the wait
   * @param {string | undefined} title lists the session as waiting, when there is no item
   * @param {() => Item} [describe] it throws for a wait that cannot be an item
   * @returns {Promise<string | undefined>} once the item is over: why, if the agent still waits
   */
  async wait(key, title, describe) {
    if (this.#items.has(key)) return;
    this.#waits.add(key);
    let item;
    try {
      item = describe?.();
    } catch (error) {
      return (this.send("wait", { key, title }), reasonOf(error));
    }
    const { params, claim, holds, outageMs } = item ?? {};
    this.send("wait", { key, title, params, claim, holds, outageMs });
    if (!item) return;
    const timer = holds ? setInterval(() => this.#ping(), PING_MS).unref() : undefined;
    const failure = await new Promise((end) => this.#items.set(key, { ...item, end }));
    clearInterval(timer);
    return this.#waits.has(key) ? failure : undefined;
  }

  /** @param {string} key @param {object} [elsewhere] the answer that the agent took */
  endWait(key, elsewhere) {
    if (this.#waits.delete(key)) this.send("end", { key, elsewhere });
  }

  endWaits() {
    for (const key of this.#waits) this.endWait(key);
  }

  /** Ends the session, as a person does. */
  end() {
    if (this.#child) this.send("exit");
    this.#isStarted = false;
    this.#waits.clear();
    this.#child?.stdin?.end();
    this.#forget(this.#child, "the session has ended");
  }

  #spawn() {
    const args = ["hook", this.#start.agent, ...(this.#socket ? ["--socket", this.#socket] : [])];
    // An extension's stdout may be its link to the agent. Detached, so that the process outlives a
    // signal to the whole group, and withdraws the items when its input ends.
    const child = spawn(PROGRAM, args, {
      argv0: "planlatch session",
      stdio: ["pipe", "pipe", "inherit"],
      detached: true,
    });
    child.on("error", (error) => this.#forget(child, error.message));
    child.stdin.on("error", () => {});
    child.stdin.write(`${JSON.stringify({ event: "start", ...this.#start })}\n`);
    createInterface({ input: child.stdout })
      .on("line", (line) => this.#take(child, line).catch(() => {}))
      .on("close", () => this.#forget(child, "the planlatch program ended"));
    // A pending item must not keep a program alive that has finished with its agent.
    child.unref();
    for (const pipe of [child.stdin, child.stdout])
      /** @type {import("node:net").Socket} */ (pipe).unref?.(); // Bun's input pipe has none
    return child;
  }

  /** @param {unknown} child @param {string} why */
  #forget(child, why) {
    if (child !== this.#child) return;
    this.#child = undefined;
    this.#pingsMissed = 0;
    for (const { end } of this.#items.values()) end(why);
    this.#items.clear();
  }

  /** A stalled process would hold its agent for ever. */
  #ping() {
    if (this.#pingsMissed++ < PINGS_MISSED_MAX) return this.send("ping");
    this.#child?.kill("SIGKILL");
    this.#forget(this.#child, "the planlatch program stalled");
  }

  /** @param {unknown} child @param {string} line */
  async #take(child, line) {
    if (child !== this.#child) return;
    this.#pingsMissed = 0;
    const { key, read, answer, failure, error, message, serial, stop, ...words } = JSON.parse(line);
    if (error) return this.#forget(child, error);
    if (message) return this.#sendReply(message, serial);
    if (stop) return this.#stop();
    const item = this.#items.get(key);
    if (!item) return;
    if (!read && !answer) return (this.#items.delete(key), item.end(failure));

    /** @param {string} event @param {object} [members] */
    const reply = (event, members) =>
      this.#items.get(key) === item && this.send(event, { key, ...members });
    /** @type {Delivery} */
    const delivery = {
      ...words,
      expectReply: (to) => reply("words", to),
      textChanged: async () =>
        (await item.readText?.()) !== (answer.editedPlan ?? item.checkedText),
    };
    try {
      if (read) reply("text", { text: (item.checkedText = await item.readText?.()) });
      else reply("effect", { effect: await item.apply(answer, delivery) });
    } catch (thrown) {
      reply("effect", { failure: reasonOf(thrown) });
    }
  }
}

/** @param {{success: boolean}} result of an agent's call that answers a dialog @returns {Effect} */
export const effectOf = ({ success }) => (success ? "applied" : "late");

/** @param {unknown} error */
const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
