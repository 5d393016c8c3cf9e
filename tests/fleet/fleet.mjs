// Machines and reviewers: each is a world of its own, with its own daemon.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { until } from "../support/until.mjs";
import { World, root, scenario } from "../support/world.mjs";
import { Server } from "./nats.mjs";

export class Member extends World {
  static async join(world) {
    const member = new Member();
    member.env.LSAN_OPTIONS = `suppressions=${root}/tests/fleet/leaks.supp:print_suppressions=0`;
    world.defer(() => member.close());
    member.defer(() => Promise.all(["share", "review"].map((role) => member.stop(role))));
    await member.startDaemon();
    member.peer = await member.ui();
    member.key = (await member.output(["planlatch", "fleet", "key"])).trim();
    return member;
  }

  #arguments = {};

  /** With no arguments, it has those of the last time. */
  launch(role, args = this.#arguments[role], wrapper = []) {
    this.#arguments[role] = args;
    return (this[role] = this.start([...wrapper, "planlatch", "fleet", role, ...args]));
  }

  async connected(role, args, wrapper) {
    this.launch(role, args, wrapper);
    await this.logs(role, ": connected");
    return this;
  }

  /** Waits only for the daemon's end of it. */
  async joined(role) {
    const path = `${this.socket}.fleet-${role}`;
    rmSync(path, { force: true });
    const child = this.launch(role);
    await until(
      () =>
        existsSync(path) && /items on offer|machines that share/.test(readFileSync(path, "utf8")),
      () => child.err,
    );
  }

  logs(role, text) {
    return until(
      () => this[role].err.includes(text),
      () => `wanted ${text} in:\n${this[role].err}`,
    );
  }

  async stop(role, signal = "SIGTERM") {
    const child = this[role];
    this[role] = undefined;
    child?.kill("SIGCONT");
    child?.kill(signal);
    const ended = await child?.done;
    if (!ended) return;
    const how = ended.status ?? ended.signal;
    assert.equal(how, signal === "SIGTERM" ? 0 : signal, `${how}\n${ended.err}${this.findings()}`);
  }

  async restartDaemon(signal) {
    await this.stopDaemon(signal);
    await this.startDaemon();
    this.peer = await this.ui();
  }

  /** Shares again, as after a reboot that left the daemon's items as they were. */
  reboot() {
    rmSync(`${this.socket}.fleet-boot`);
    return this.connected("share");
  }

  /** Gives all that it said. */
  async doctorSays(pattern) {
    let said;
    await until(
      async () => pattern.test((said = (await this.cli("doctor")).out)),
      () => said,
    );
    return said;
  }

  async machineKey() {
    return (await this.doctorSays(/machine's key is/)).match(/key is (\w{64})/)[1];
  }

  async items(filter) {
    return (await this.peer.call("item.list", { limit: 1000, turns: true, ...filter })).items;
  }

  /** Waits until what is pending satisfies a condition, or has that length. */
  inbox(wanted, seconds) {
    const holds = typeof wanted === "number" ? ({ length }) => length === wanted : wanted;
    return until(
      async () => [await this.items()].find(holds),
      async () => `${wanted}\n${JSON.stringify(await this.items())}\n${this.review?.err}`,
      seconds,
    );
  }

  item({ requestId }, condition = () => true) {
    const get = () => this.peer.call("item.get", { requestId });
    return until(
      async () => [await get()].find(condition),
      async () =>
        `${condition}\n${JSON.stringify(await get()).slice(0, 2000)}\n${this.review?.err}`,
    );
  }

  /** Waits until it is known what came of an answer. */
  fate(item) {
    return this.item(item, (record) => "applied" in record);
  }

  async approve({ requestId, digest }, response = {}, more = {}) {
    const given = { approved: true, ...response };
    assert.equal((await this.peer.respond(requestId, given, { digest, ...more })).success, true);
  }

  async answer({ requestId, digest }, answer) {
    assert.equal(
      (await this.peer.call("item.answer", { requestId, digest, answer })).success,
      true,
    );
  }

  async prompts() {
    return (await this.peer.call("prompt.list")).outcomes;
  }

  session(condition) {
    return until(
      async () => (await this.sessions()).find(condition),
      async () => JSON.stringify(await this.sessions()),
    );
  }

  async sessions() {
    return (await this.peer.call("session.list")).sessions;
  }
}

export async function addReviewer(world, { url }, ...args) {
  return (await Member.join(world)).connected("review", ["--server", url, ...args]);
}

export async function addMachine(world, { url }, name, reviewers, ...args) {
  const keys = reviewers.map(({ key }) => key);
  const own = ["--server", url, "--name", name, "--trust", ...keys, ...args];
  return (await Member.join(world)).connected("share", own);
}

export const alone = (name, body, options) => scenario(name, body, { daemon: false, ...options });

/** A test with a bare server, a reviewer called "ana", and a machine called "box1". */
export function withFleet(name, body) {
  alone(name, async (world) => {
    const [server, laptop, box] = await Promise.all([
      new Server(world).start(),
      Member.join(world),
      Member.join(world),
    ]);
    await laptop.connected("review", ["--server", server.url, "--name", "ana"]);
    await box.connected("share", ["--server", server.url, "--name", "box1", "--trust", laptop.key]);
    await body({ world, server, laptop, box, agent: box.connect() });
  });
}

export async function roundTrip(laptop, box, planContent = "# Plan") {
  const { result } = await box.connect().request({ planContent, canEdit: true });
  const [item] = await laptop.inbox(1);
  await laptop.approve(item, {}, { editedPlan: `${planContent}!` });
  assert.ok((await result).editedPlan === `${planContent}!`);
  assert.equal((await laptop.fate(item)).applied, true);
}

export async function joinShipped(world, { urls, ca }) {
  const laptop = await addReviewer(world, { url: urls("laptop:of-laptop") }, "--ca", ca);
  const box = await addMachine(world, { url: urls("box1:of-box1") }, "box1", [laptop], "--ca", ca);
  return { laptop, box };
}
