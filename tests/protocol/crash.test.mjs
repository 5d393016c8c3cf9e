// Kills the daemon at random moments under load, and checks the three promises against what was
// acknowledged. KILLS and SEED choose the run.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { SILENT, decisionOf, hookSession } from "../agents/hook_events.mjs";
import { seeded } from "../support/random.mjs";
import { scenario } from "../support/world.mjs";

const KILLS = Number(process.env.KILLS ?? 60);
const random = seeded(process.env.SEED ?? 1);

class Run {
  /** Every answer that a person gave, by its feedback, which is unique. */
  given = new Map();
  /** By plan id: the answer that the daemon acknowledged, and the one that its agent received. */
  acknowledged = new Map();
  received = new Map();
  /** Plans that the daemon said were stored. */
  stored = new Set();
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
      const plan = { requestId, planContent: `# ${requestId}\n${"x".repeat(random(20_000))}` };
      let result;
      while (!result) {
        result = await this.withPeer(async (peer) => {
          if (this.stored.has(requestId)) await peer.get(requestId); // throws if it was lost
          const waiting = await peer.request(plan);
          this.stored.add(requestId);
          return waiting.result;
        });
      }
      const { approved, feedback } = result.response;
      assert.deepEqual(this.given.get(feedback), {
        requestId,
        approved,
        length: plan.planContent.length,
      });
      this.received.set(requestId, feedback);
    }
  }

  /** A real hook. It gives up, silently, if it finds no daemon when it starts. */
  async hook(name) {
    const session = hookSession(this.world, name);
    while (this.asking) {
      const done = await session.run("permissionrequest", {
        tool_input: { plan: `# ${name} ${random(2 ** 30)}` },
      });
      if (!done.out) {
        assert.deepEqual(done, SILENT);
        await delay(20);
        continue;
      }
      const { behavior, message } = decisionOf(done);
      const { requestId, response } = JSON.parse(
        this.world.read(`run/planlatch/claude-code/${name}_.entry`).split("\n")[0],
      );
      assert.equal(this.given.get(response.feedback).requestId, requestId);
      assert.equal(behavior === "allow", this.given.get(response.feedback).approved, message);
      this.received.set(requestId, response.feedback);
      this.hookAnswers++;
    }
  }

  async answer(peer, requestId) {
    const { planContent } = await peer.get(requestId);
    const response = { approved: random(2) === 0, feedback: `answer ${this.given.size}` };
    this.given.set(response.feedback, {
      requestId,
      approved: response.approved,
      length: planContent.length,
    });
    if (!(await peer.respond(requestId, response)).success) return;
    assert.equal(this.acknowledged.has(requestId), false, "two answers won");
    this.acknowledged.set(requestId, response.feedback);
  }

  async person() {
    while (this.answering) {
      await this.withPeer(async (peer) => {
        await peer.call("ui.register", { watch: false });
        while (this.answering) {
          const plans = await peer.pending();
          await (plans.length
            ? this.answer(peer, plans[random(plans.length)].requestId)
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
    const agents = Promise.all([
      ...["a", "b", "c", "d", "e", "f"].map((name) => run.agent(name)),
      run.hook("g"),
      run.hook("h"),
    ]);
    const people = Promise.all([run.person(), run.person()]);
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
      assert.equal((await peer.get(requestId)).response.feedback, feedback);
      assert.equal(run.received.get(requestId), feedback);
    }
    assert.ok(run.acknowledged.size > 0 && run.hookAnswers > 0);
    await world.stopDaemon();
    assert.equal(
      await world.output(["sqlite3", `${world.stateDir}/planlatch.db`, "PRAGMA integrity_check"]),
      "ok\n",
    );
    console.log(
      `${KILLS} kills: ${run.acknowledged.size} answers acknowledged, ${run.received.size} received, ${run.hookAnswers} by real hooks`,
    );
  },
  { timeout: 120_000 + KILLS * 500 },
);
