// Kills the daemon at random moments under load, and checks the three promises against what was
// acknowledged. KILLS and SEED choose the run.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { SILENT, decisionOf, hookSession } from "../agents/hook_events.mjs";
import { permission, question } from "../support/asks.mjs";
import { seeded } from "../support/random.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const KILLS = Number(process.env.KILLS ?? 60);
const random = seeded(process.env.SEED ?? 1);

/** For each kind: how to ask about a text, and how to answer yes or no with some words. */
const KINDS = {
  plan: {
    ask: (peer, requestId, planContent) => peer.request({ requestId, planContent }),
    answer: (approved, feedback) => ({ response: { approved, feedback } }),
  },
  question: {
    ask: (peer, requestId, text) => peer.ask(question({ requestId }, { text, freeText: true })),
    answer: (yes, text) => ({
      answer: yes ? { answers: [{ text }] } : { declined: true, feedback: text },
    }),
  },
  permission: {
    ask: (peer, requestId, detail) => peer.ask(permission({ requestId }, { detail })),
    answer: (allowed, feedback) => ({ answer: { allowed, feedback } }),
  },
};

const textOf = ({ planContent, ask }) => planContent ?? ask.detail ?? ask.questions[0].text;

/** What a record or a result says was answered. */
function answerIn({ response, answer = response }) {
  const approved = answer.approved ?? answer.allowed ?? !answer.declined;
  return { approved, feedback: answer.feedback ?? answer.answers[0].text };
}

const get = (peer, requestId) => peer.call("item.get", { requestId });

class Run {
  /** Every answer that a person gave, by its feedback, which is unique. */
  given = new Map();
  /** By item id: the answer that the daemon acknowledged, and the one that its agent received. */
  acknowledged = new Map();
  received = new Map();
  /** Items that the daemon said were stored. */
  stored = new Set();
  /** By command: whether its hook allowed it. */
  decisions = new Map();
  /** By text: the turn that a reply was acknowledged for, and the message that it followed. */
  replies = new Map();
  repliesReceived = new Map();
  dismissed = new Set();
  hookAnswers = 0;
  asking = true;
  answering = true;

  constructor(world) {
    this.world = world;
  }

  /** Gives the body's value, or undefined if the daemon died under it. */
  async withPeer(body) {
    const peer = this.world.connect();
    try {
      return await body(peer);
    } catch (error) {
      if (error.code) throw error; // from the daemon, or an assertion
      return await delay(5);
    } finally {
      peer.hangUp();
    }
  }

  async agent(name) {
    for (let count = 0; this.asking; count++) {
      const requestId = `${name}-${count}`;
      const text = `# ${requestId}\n${"x".repeat(random(20_000))}`;
      const { ask } = Object.values(KINDS)[random(3)];
      let result;
      while (!result) {
        result = await this.withPeer(async (peer) => {
          if (this.stored.has(requestId)) await get(peer, requestId); // throws if it was lost
          const waiting = await ask(peer, requestId, text);
          this.stored.add(requestId);
          return waiting.result;
        });
      }
      const { approved, feedback } = answerIn(result);
      assert.deepEqual(this.given.get(feedback), { requestId, approved, text });
      this.received.set(requestId, feedback);
    }
  }

  /** A real hook for a plan. */
  async hook(name) {
    const session = hookSession(this.world, name);
    while (this.asking) {
      const plan = `# ${name} ${random(2 ** 30)}`;
      const done = await session.run("permissionrequest", { tool_input: { plan } });
      if (!done.out) {
        assert.deepEqual(done, SILENT);
        await delay(20);
        continue;
      }
      const { behavior, message } = decisionOf(done);
      // A rejection has its feedback at once, and an approval with the hook that follows it.
      const after = { tool_use_id: plan, tool_response: { plan } };
      const told = message ?? (await session.run("posttooluse", after)).out;
      const [feedback] = told.match(/answer \d+/);
      const { requestId, approved, text } = this.given.get(feedback);
      assert.deepEqual([text, approved], [plan, behavior === "allow"]);
      this.received.set(requestId, feedback);
      this.hookAnswers++;
    }
  }

  /** A real hook for a command. It may allow only what a person allowed for that very command. */
  async commandHook(name) {
    const session = hookSession(this.world, name);
    for (let count = 0; this.asking; count++) {
      const command = `${name} ${count}`;
      const done = await session.run("permissionrequest", {
        tool_name: "Bash",
        tool_input: { command },
      });
      this.decisions.set(command, decisionOf(done).behavior === "allow");
    }
  }

  /** A real session's process, whose agent ends turn after turn. Some are overtaken at the desk. */
  async session(name) {
    const child = this.world.start(["planlatch", "hook", "opencode"], { collect: false });
    const send = (event, members) =>
      child.stdin.write(`${JSON.stringify({ event, ...members })}\n`);
    let [serial, wake] = [0, () => {}];
    createInterface({ input: child.stdout }).on("line", (line) => {
      const { message, serial: turn } = JSON.parse(line);
      assert.equal(this.repliesReceived.has(message), false, "a reply was sent twice");
      if (turn === serial) this.repliesReceived.set(message, `${name} ${turn}`);
      send("arrived", { failure: turn === serial ? undefined : "another turn had begun" });
      wake();
    });
    send("start", { agent: "opencode", sessionId: name, offers: {} });
    while (this.asking || (this.answering && !this.repliesReceived.size)) {
      send("work");
      send("said", { text: `${name} ${++serial}` });
      send("rest", { outcome: "finished", serial });
      await Promise.race([new Promise((resolve) => (wake = resolve)), delay(random(400))]);
    }
    return child;
  }

  async answerTurn(peer, { requestId, digest, ask }) {
    assert.equal(this.dismissed.has(requestId), false, "a dismissed turn came back");
    const reply = random(4) ? `reply ${random(2 ** 30)}` : undefined;
    const answer = reply ? { reply } : { dismissed: true };
    if (!(await peer.call("item.answer", { requestId, digest, answer })).success) return;
    if (reply) this.replies.set(reply, { requestId, message: ask.message });
    else this.dismissed.add(requestId);
  }

  /** One person alone answers turns, so that a list is never older than a dismissal. */
  async turnsPerson() {
    while (this.answering)
      await this.withPeer(async (peer) => {
        await peer.call("ui.register", { watch: false });
        while (this.answering) {
          const [turn] = (await peer.call("item.list", { kind: "turn" })).items;
          await (turn ? this.answerTurn(peer, turn) : delay(2));
        }
      });
  }

  async answer(peer, requestId) {
    const record = await get(peer, requestId);
    const [approved, feedback] = [random(2) === 0, `answer ${this.given.size}`];
    this.given.set(feedback, { requestId, approved, text: textOf(record) });
    const params = {
      requestId,
      digest: record.digest,
      ...KINDS[record.kind].answer(approved, feedback),
    };
    const method = record.kind === "plan" ? "plan.respond" : "item.answer";
    if (!(await peer.call(method, params)).success) return;
    assert.equal(this.acknowledged.has(requestId), false, "two answers won");
    this.acknowledged.set(requestId, feedback);
  }

  async person() {
    while (this.answering) {
      await this.withPeer(async (peer) => {
        await peer.call("ui.register", { watch: false });
        while (this.answering) {
          const { items } = await peer.call("item.list");
          await (items.length
            ? this.answer(peer, items[random(items.length)].requestId)
            : delay(2));
        }
      });
    }
  }
}

scenario(
  `${KILLS} kills break none of the three promises`,
  async (world) => {
    const run = new Run(world);
    const sessions = Promise.all([run.session("i"), run.session("j")]);
    const agents = Promise.all([
      sessions,
      ...["a", "b", "c", "d", "e", "f"].map((name) => run.agent(name)),
      run.hook("g"),
      run.commandHook("h"),
    ]);
    const people = Promise.all([run.person(), run.person(), run.turnsPerson()]);
    const kill = async () => {
      for (let kills = 0; kills < KILLS && run.asking; kills++) {
        await delay(random(50));
        await world.stopDaemon("SIGKILL");
        if (random(10) === 0) {
          // Also during start-up and recovery.
          const starting = world.start(["planlatchd"]);
          await delay(random(8));
          starting.kill("SIGKILL");
          await starting.done;
        }
        await world.startDaemon();
      }
    };
    try {
      await Promise.race([kill(), agents, people]);
      run.asking = false;
      await Promise.race([agents, people]); // no agent hangs
    } finally {
      run.asking = run.answering = false;
    }
    await people;

    const peer = world.connect();
    for (const [requestId, feedback] of run.acknowledged) {
      const record = await get(peer, requestId);
      assert.equal(answerIn(record).feedback, feedback);
      if (record.sessionId === "h")
        assert.equal(run.decisions.get(textOf(record)), record.answer.allowed);
      else assert.equal(run.received.get(requestId), feedback);
    }
    assert.ok(run.acknowledged.size > 0 && run.hookAnswers > 0 && run.decisions.size > 0);

    // With a short grace period, a reply that nobody collects is soon marked.
    const processes = await sessions;
    await world.stopDaemon("SIGKILL");
    await world.startDaemon(["--grace", "0.2"]);
    const later = world.connect();
    for (const [reply, { requestId, message }] of run.replies) {
      const says = async () => (await get(later, requestId)).applied;
      await until(
        async () => (await says()) === run.repliesReceived.has(reply),
        async () => JSON.stringify(await get(later, requestId)),
      );
      assert.equal((await get(later, requestId)).answer.reply, reply);
      assert.equal(run.repliesReceived.get(reply) ?? message, message);
    }
    assert.ok(run.repliesReceived.size > 0);
    await Promise.all(processes.map((child) => child.stdin.end() && child.done));
    await world.stopDaemon();
    assert.equal(
      await world.output(["sqlite3", `${world.stateDir}/planlatch.db`, "PRAGMA integrity_check"]),
      "ok\n",
    );
    console.log(
      `${KILLS} kills: ${run.acknowledged.size} answers acknowledged, ${run.received.size + run.decisions.size} received, ${run.hookAnswers + run.decisions.size} by real hooks; ${run.replies.size} replies acknowledged, ${run.repliesReceived.size} received`,
    );
  },
  { timeout: 120_000 + KILLS * 500 },
);
