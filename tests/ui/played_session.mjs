// An agent's session, played over the protocol, for tests of what a UI does with its turns.
import { until } from "../support/until.mjs";

export class PlayedSession {
  #turns = 0;

  constructor(world, sessionId = "s", more = {}) {
    this.peer = world.connect();
    this.origin = { agent: "codex", sessionId, cwd: `/src/${sessionId}`, ...more };
  }

  get nextTurnId() {
    return `${this.origin.sessionId}-${this.#turns + 1}`;
  }

  report(state, more) {
    return this.peer.call("session.report", { ...this.origin, state, untilHangup: true, ...more });
  }

  work(activity, turnId = `under-way-${this.#turns}`) {
    const activeAt = new Date().toISOString();
    return this.report("working", { activity, activeAt, turnId, canStop: true });
  }

  /** Gives the turn's `requestId`, and a promise of its `result`. */
  async end(message, ask, more) {
    const requestId = this.nextTurnId;
    ask = { outcome: "finished", message, canReply: true, commandMarks: "/", ...ask };
    if (!this.#turns++) await this.report("working");
    await this.report("idle", { outcome: ask.outcome, canReopen: true, message });
    const params = { ...this.origin, kind: "turn", requestId, keep: true, ask, ...more };
    return { ...(await this.peer.ask(params)), requestId };
  }

  fail(error, ask, more) {
    return this.end(undefined, { outcome: "failed", error, ...ask }, more);
  }

  /** Waits for the reply to a turn, starts to work on it, and gives it. */
  async takeReply({ requestId, result }) {
    const { reply } = (await result).answer;
    await this.peer.call("item.confirm", { requestId, applied: true });
    await this.work("Bash: make test");
    return reply;
  }

  /** As when a person types in the agent's own terminal. */
  async overtake({ requestId }) {
    await this.peer.call("item.cancel", { requestId });
    await this.work("Waiting for the model");
  }

  /** Waits for the first request of that kind, and gives the params of all. */
  requests(method) {
    const all = () => this.peer.notifications.filter((one) => one.method === method);
    return until(() => all().length && all().map(({ params }) => params));
  }
}
