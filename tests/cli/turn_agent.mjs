// An agent that is a socket peer, and speaks of its turns as the real adapters do.
let count = 0;

/** The params of item.ask for a turn. */
export const turn = (ask = {}, more = {}) => ({
  kind: "turn",
  keep: true,
  agent: "bot",
  cwd: "/src/shop",
  requestId: `turn-${++count}`,
  ask: { outcome: "finished", message: "Done. Shall I push?", canReply: true, ...ask },
  ...more,
});

export const FAILURE = { outcome: "failed", message: undefined, error: "429: rate limit" };

export class TurnAgent {
  /** Each text that has reached it. */
  replies = [];
  /** What it says of a reply, as params of item.confirm; or null to say nothing. */
  confirmation = { applied: true };

  constructor(world, sessionId, origin = {}) {
    this.peer = world.connect();
    this.origin = { agent: "bot", cwd: "/src/shop", sessionId, ...origin };
    // The peer has read the same data by then, since its listener came first.
    this.peer.input.on("data", () => {
      for (const { method } of this.peer.notifications.splice(0))
        if (method === "session.reopenRequested") this.ask({ ...this.lastAsk, quiet: true });
        else if (method === "session.stopRequested") this.onStop?.();
    });
  }

  async report(state, more) {
    const params = { ...this.origin, state, untilHangup: true, ...more };
    return (this.session = await this.peer.call("session.report", params));
  }

  async work(more) {
    if (this.turnId) await this.peer.call("item.cancel", { requestId: this.turnId });
    return this.report("working", { canStop: true, turnId: `${++count}`, ...more });
  }

  /** Gives the turn's id. */
  async ask(ask, more) {
    const params = turn(ask, { ...this.origin, ...more });
    const { requestId } = params;
    [this.lastAsk, this.turnId] = [ask, requestId];
    const { result } = await this.peer.ask(params);
    result.then(
      ({ answer }) => {
        if (answer?.reply === undefined) return;
        this.replies.push(answer.reply);
        if (this.confirmation) this.peer.call("item.confirm", { requestId, ...this.confirmation });
      },
      () => {},
    );
    return requestId;
  }

  /** Becomes idle, and leaves a turn. Gives its id. */
  async end(ask = {}, report = {}) {
    const { outcome, message, error } = turn(ask).ask;
    const said = { outcome, message: error ?? message };
    await this.report("idle", { ...said, canStop: true, canReopen: true, ...report });
    return this.ask(ask);
  }
}
