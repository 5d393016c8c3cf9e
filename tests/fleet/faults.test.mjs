// A cluster under seeded faults and load. FLEET_FAULTS and FLEET_SEED choose a longer run, or another.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { turn } from "../cli/turn_agent.mjs";
import { permission } from "../support/asks.mjs";
import { seeded } from "../support/random.mjs";
import { until } from "../support/until.mjs";
import { Member, alone, joinShipped, roundTrip } from "./fleet.mjs";
import { startLink, startShipped } from "./nats.mjs";

const FAULTS = Number(process.env.FLEET_FAULTS ?? 40);
const SEED = process.env.FLEET_SEED ?? "1";
const AGENTS_PER_MACHINE = 6;

/** For everything to come right once the faults have stopped. */
const SETTLING_SECONDS = 120;

const textOf = (record) => record.ask?.detail ?? record.summary;
const answerOf = (record) => record.response ?? record.answer;
const wordsOf = (answer) => answer?.feedback ?? answer?.reply;

class Trial {
  isBusy = true;
  /** By its text: what each item's agent was told in the end. */
  results = new Map();
  /** Each answer that a person tried to give. The feedback tells them apart. */
  answers = new Map();

  /** The turns that a person tried to dismiss or to stop, and each stop that an agent was sent. */
  dismissed = new Set();
  stopsGiven = new Set();
  stopsReceived = [];

  /** Does something on a new connection, again and again until that lasts. */
  async persist(machine, action) {
    for (let isDone = false; !isDone && !this.isOver;) {
      const peer = machine.connect();
      await action(peer).then(
        () => (isDone = true),
        (error) => (assert.equal(error.message, "the connection closed"), delay(50)),
      );
      peer.hangUp();
    }
  }

  /** Works for a while, leaves a turn, and confirms the reply. */
  async talker(machine, name) {
    const random = seeded(`${SEED}/${name}`);
    const origin = { agent: "bot", sessionId: name };
    for (let count = 0; this.isBusy; count++) {
      const requestId = `${name}-${count}`;
      await this.persist(machine, async (peer) => {
        const report = { ...origin, untilHangup: true, canStop: true, turnId: requestId };
        await peer.call("session.report", { ...report, state: "working" });
        await delay(500 + random(1500));
        await peer.call("session.report", { ...report, state: "idle" });
        for (const { params } of peer.notifications)
          this.stopsReceived.push([params.turnId, requestId]);
      });
      await this.persist(machine, async (peer) => {
        const params = turn({}, { ...origin, requestId, summary: requestId });
        const result = await peer.call("item.ask", params);
        this.results.set(requestId, result);
        if (result.answer?.reply) await peer.call("item.confirm", { requestId, applied: true });
      });
    }
  }

  /** Asks one item after another, and asks again after a lost connection, as real agents do. */
  async agent(machine, name) {
    const random = seeded(`${SEED}/${name}`);
    for (let count = 0; this.isBusy; count++) {
      const requestId = `${name}-${count}`;
      const planContent = `# ${requestId}\n${"x".repeat(random(20) ? 100 : 300_000)}`;
      const call = random(2)
        ? ["plan.request", { requestId, planContent, agent: "a", sessionId: name }]
        : ["item.ask", permission({ requestId }, { detail: requestId })];
      const patience = random(6) ? undefined : random(500);
      while (!this.results.has(requestId) && !this.isOver) {
        const peer = machine.connect();
        const timer =
          patience && setTimeout(() => peer.call("item.cancel", { requestId }), patience);
        await peer.call(...call).then(
          (result) => this.results.set(requestId, { ...result, machine }),
          () => delay(50),
        );
        clearTimeout(timer);
        peer.hangUp();
      }
    }
  }

  async person(member, name, pauseMs) {
    const random = seeded(`${SEED}/${name}`);
    for (let peer; !this.isOver; await delay(random(pauseMs))) {
      try {
        if (!peer || peer.closed) peer = await member.ui();
        const { items } = await peer.call("item.list", { turns: true });
        if (items.length)
          await this.answer(member, peer, items[random(items.length)], random(3) > 0);
        const { sessions } = await peer.call("session.list");
        const working = sessions.find(({ state, canStop }) => state === "working" && canStop);
        if (working?.imported && !this.stopsGiven.has(working.turnId) && random(2))
          await this.stop(peer, working);
      } catch (error) {
        if (error.message !== "the connection closed") throw error;
      }
    }
  }

  async stop(peer, { ref, turnId }) {
    this.stopsGiven.add(turnId);
    await peer.call("session.stop", { ref, turnId }).catch((error) => {
      if (!error.code) throw error; // with one, the turn or the session has just ended
    });
  }

  async answer(member, peer, item, yes) {
    const { requestId, digest, kind } = item;
    if (kind === "turn" && !yes) {
      this.dismissed.add(textOf(item));
      return peer.call("item.answer", { requestId, digest, answer: { dismissed: true } });
    }
    const answer = (feedback) =>
      kind === "turn" ? { reply: feedback } : { allowed: yes, feedback };
    const feedback = `answer ${this.answers.size}`;
    const given = { member, requestId, text: textOf(item), yes };
    this.answers.set(feedback, given);
    const { success } = await (kind === "plan"
      ? peer.respond(requestId, { approved: yes, feedback }, { digest })
      : peer.call("item.answer", { requestId, digest, answer: answer(feedback) }));
    given.wasAcknowledged = success;
  }

  checkNothingFalse() {
    for (const [text, result] of this.results) {
      if (result.state !== "answered") continue;
      const { approved, allowed, reply, dismissed } = answerOf(result);
      if (dismissed) {
        assert.ok(this.dismissed.has(text), text);
        continue;
      }
      const given = this.answers.get(wordsOf(answerOf(result)));
      assert.deepEqual([given?.text, given?.yes], [text, approved ?? allowed ?? !!reply]);
      assert.notEqual(given.wasAcknowledged, false);
    }
    // A `share` that restarts may pass a stop on again, but only to the turn that it names.
    for (const [named, underWay] of this.stopsReceived)
      assert.ok(named === underWay && this.stopsGiven.has(named), `${named} stopped ${underWay}`);
  }

  /** Each is shown as applied if its agent got it, and otherwise as not applied. */
  async checkNothingLost(reviewers) {
    const counts = { applied: 0, "not applied": 0 };
    for (const [feedback, given] of this.answers) {
      if (!given.wasAcknowledged || !reviewers.includes(given.member)) continue;
      const { applied, appliedReason } = await given.member.item(given);
      const got = wordsOf(answerOf(this.results.get(given.text)));
      assert.equal(applied, got === feedback, `${feedback} to ${given.text}: ${appliedReason}`);
      counts[applied ? "applied" : "not applied"]++;
    }
    return counts;
  }
}

/** Each fault lasts while `during` runs. Those in one list never overlap. */
function faultsOf(member, role, links) {
  const stopped = (child) => async (during) => {
    child().kill("SIGSTOP");
    await during();
    child().kill("SIGCONT");
  };
  const restarted = (signal) => async (during) => {
    await member.stop(role, signal);
    await during();
    await member.joined(role);
  };
  const severed = (how) => async (during) => {
    for (const link of links) link[how]();
    await during();
    for (const link of links) link.mend();
  };
  const killDaemon = async (during) => {
    await member.stopDaemon("SIGKILL");
    await during();
    await member.startDaemon();
  };
  return [
    [
      restarted("SIGKILL"),
      restarted("SIGTERM"),
      stopped(() => member[role]),
      killDaemon,
      stopped(() => member.daemon),
    ],
    [severed("cut"), severed("freeze")],
  ];
}

async function inflict(parts) {
  const random = seeded(SEED);
  const busy = new Map();
  for (let count = 0; count < FAULTS; count++) {
    const part = parts[random(parts.length)];
    const [fault, length] = [part[random(part.length)], random(12) ? random(1200) : 7000];
    await busy.get(part);
    busy.set(
      part,
      fault(() => delay(length)),
    );
    await delay(random(800));
  }
  await Promise.all(busy.values());
}

async function runTrial(world) {
  const entry = await world.output(["planlatch", "fleet", "account", "--name", "box2"]);
  const logins = [
    "laptop:of-laptop",
    "laptop:of-laptop",
    "box1:of-box1",
    entry.match(/box2:\w+/)[0],
  ];
  const { servers, urls, ca } = await startShipped(world, 3, entry);
  const members = await Promise.all(logins.map(() => Member.join(world)));
  const [reviewers, machines] = [members.slice(0, 2), members.slice(2)];
  const parts = [
    servers.map(
      (server) => (during) =>
        server
          .kill()
          .then(during)
          .then(() => server.start()),
    ),
  ];
  for (const [i, member] of members.entries()) {
    const links = await Promise.all(servers.map((server) => startLink(world, server)));
    const role = reviewers.includes(member) ? "review" : "share";
    const args = [
      "--ca",
      ca,
      "--server",
      urls(
        logins[i],
        links.map(({ port }) => port),
      ),
    ];
    if (role === "share")
      args.push("--name", `box${i - 1}`, "--trust", ...reviewers.map(({ key }) => key));
    await member.connected(role, args);
    parts.push(...faultsOf(member, role, links));
  }

  const trial = new Trial();
  const people = reviewers.map((member, i) => trial.person(member, `person${i}`, 200));
  let waiting = machines.length * AGENTS_PER_MACHINE;
  for (let i = 0; i < waiting; i++)
    trial[i < 4 ? "talker" : "agent"](machines[i % 2], `agent${i}`).then(() => waiting--);
  people.push(trial.person(machines[0], "at home", 4000));
  world.defer(() => Object.assign(trial, { isBusy: false, isOver: true }));
  await inflict(parts);

  const logs = () => members.map((it) => (it.share ?? it.review).err.slice(-1500)).join("\n");
  const replies = () => [...trial.results.values()].filter(({ answer }) => answer?.reply).length;
  await until(() => replies() && trial.stopsReceived.length, logs, SETTLING_SECONDS);
  trial.isBusy = false;
  await until(() => !waiting, logs, SETTLING_SECONDS);
  trial.isOver = true;
  await Promise.all(people);
  for (const member of members) member.peer = await member.ui();
  for (const member of reviewers) {
    await member.inbox(0, SETTLING_SECONDS);
    const open = async () =>
      (
        await member.json("list", "--kind", "all", "--state", "answered", "--limit", "100000")
      ).filter((record) => !("applied" in record));
    await until(
      async () => !(await open()).length,
      async () => JSON.stringify(await open()) + logs(),
      SETTLING_SECONDS,
    );
    await until(async () => !(await member.sessions()).length);
  }
  trial.checkNothingFalse();
  const counts = await trial.checkNothingLost(reviewers);
  const turns = { replies: replies(), stops: trial.stopsReceived.length };
  console.log(`${FAULTS} faults, ${trial.results.size} items:`, { ...counts, ...turns });
  assert.ok(counts.applied > FAULTS / 2, "there was too little load to show anything");
}

// Both mostly wait for the servers to hold elections, so they do that at the same time.
describe("a cluster", { concurrency: true }, () => {
  alone(`${FAULTS} faults from seed ${SEED} break no promise`, runTrial, {
    timeout: 400_000 + FAULTS * 1500,
  });

  alone("a cluster of three goes on without any one of them", async (world) => {
    const shipped = await startShipped(world, 3);
    const { laptop, box } = await joinShipped(world, shipped);
    await roundTrip(laptop, box, `# Large\n${"x".repeat(1 << 20)}`);
    for (const server of shipped.servers) {
      await Promise.all(shipped.servers.map((each) => each.isHealthy()));
      await server.kill();
      await roundTrip(laptop, box);
      await server.start();
    }
  });
});
