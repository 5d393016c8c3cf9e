import { createInterface } from "node:readline";
import { checkError, checkExchange, checkNotification } from "./contract.mjs";
import { until } from "./until.mjs";

/** One connection to the daemon, over any pair of streams. */
export class Peer {
  notifications = [];
  /** Replies to lines that were sent raw. */
  strays = [];
  closed = false;
  #calls = new Map();
  #lastId = 0;

  constructor(input, output, hangUp) {
    Object.assign(this, { input, output, hangUp });
    input.on("error", () => {});
    output.on("error", () => {});
    const lines = createInterface({ input });
    lines.on("error", () => {});
    // A daemon that is killed may leave half a line.
    lines.on("line", (line) => line.endsWith("}") && this.#receive(line));
    input.on("close", () => {
      this.closed = true;
      for (const call of this.#calls.values()) call.reject(new Error("the connection closed"));
    });
  }

  #receive(line) {
    const message = JSON.parse(line);
    const call = this.#calls.get(message.id);
    this.#calls.delete(message.id);
    if (message.error) checkError(message.error);
    if (message.method) {
      checkNotification(message);
      this.notifications.push(message);
    } else if (!call) {
      this.strays.push(message);
    } else if (message.error) {
      call.reject(Object.assign(new Error(message.error.message), { code: message.error.code }));
    } else {
      checkExchange(call.method, call.params, message.result);
      call.resolve(message.result);
    }
  }

  call(method, params = {}) {
    const id = `call-${++this.#lastId}`;
    const reply = new Promise((resolve, reject) => {
      if (this.closed) reject(new Error("the connection closed"));
      this.#calls.set(id, { method, params, resolve, reject });
    });
    reply.catch(() => {}); // a test may leave a request waiting
    this.send(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return reply;
  }

  send(bytes) {
    return new Promise((resolve) => this.output.write(bytes, resolve));
  }

  /** Calls are carried out in order, so after this all earlier ones have been. */
  sync() {
    return this.call("daemon.status");
  }

  /** Sends a plan, and gives the promise of its result once it is stored. */
  async request(params) {
    const result = this.call("plan.request", { planContent: "# Plan", ...params });
    await this.sync();
    return { result };
  }

  /** The same for a question or a permission prompt. */
  async ask(params) {
    const result = this.call("item.ask", params);
    await this.sync();
    return { result };
  }

  respond(requestId, response, more = {}) {
    return this.call("plan.respond", { requestId, response, ...more });
  }

  get(requestId) {
    return this.call("plan.get", { requestId });
  }

  async pending() {
    return (await this.call("plan.list", { limit: 1000 })).plans;
  }

  /** Waits until exactly one plan is pending, other than `except`. */
  async onePending(except) {
    const [plan] = await until(async () => {
      const plans = (await this.pending()).filter(({ requestId }) => requestId !== except);
      return plans.length === 1 && plans;
    });
    return this.get(plan.requestId);
  }

  /** Waits until a plan's record satisfies a condition. */
  recordWhen(requestId, condition) {
    return until(
      async () => [await this.get(requestId)].find(condition),
      async () => `${condition}\n${JSON.stringify(await this.get(requestId))}`,
    );
  }

  nextStray() {
    return until(() => this.strays.shift());
  }

  /** What has been announced so far, as "method id state". */
  async announced() {
    await this.sync();
    return this.notifications.map(({ method, params }) =>
      [method, params.requestId, params.state].join(" ").trim(),
    );
  }
}
