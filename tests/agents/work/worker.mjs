// An agent that is only the lines that an extension sends, and the repository that it works in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { until } from "../../support/until.mjs";

export class Repository {
  /** It is made, unless `init` is false. `init` may be options of `git init`. */
  constructor(world, root = world.project, init = []) {
    Object.assign(this, { world, root });
    mkdirSync(root, { recursive: true });
    if (init) this.git("init", "-q", "-b", "main", "--template=", ...init);
  }

  git(...args) {
    const { input } = typeof args.at(-1) === "object" ? args.pop() : {};
    const settings = ["user.name=A", "user.email=a@example.com", "protocol.file.allow=always"];
    return execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args], {
      cwd: this.root,
      env: this.world.env,
      input,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: Infinity,
    });
  }

  path(name) {
    return join(this.root, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
    return this;
  }

  commit(files = {}) {
    this.write(files).git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "Work");
    return this;
  }
}

/** Every path below a folder, with its size and times, which show even a lock that came and went. */
export function statusOfAll(folder) {
  return [".", ...readdirSync(folder, { recursive: true })].sort().map((name) => {
    const { size, mtimeNs, ctimeNs } = lstatSync(join(folder, name), { bigint: true });
    return `${name} ${size} ${mtimeNs} ${ctimeNs}`;
  });
}

export const scratchOf = (world) => world.path("home/.cache/planlatch/work");
export const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);

/** The bytes that a path or a patch of the protocol stands for. */
export const bytesOf = (text) =>
  Buffer.concat(
    text
      .split(/([\u{10FF80}-\u{10FFFF}])/u)
      .map((part, i) => Buffer.from(i % 2 ? [part.codePointAt(0) & 0xff] : part)),
  );

/** A diff's files, each in a line such as "modified a.txt +1 -1". */
export const summary = ({ files }) =>
  files.map(({ status, oldPath, path, added, removed, binary, whyNoPatch }) =>
    [
      status,
      oldPath,
      path,
      whyNoPatch ? `(${whyNoPatch})` : binary ? "binary" : `+${added} -${removed}`,
    ]
      .filter(Boolean)
      .join(" "),
  );

let sessions = 0;

export class Worker {
  #spans = 0;
  #turns = 0;

  /** `wrapper` is a command that runs the session's process. */
  constructor(world, { cwd = world.project, env, offers = {}, wrapper = [] } = {}) {
    this.world = world;
    this.connect();
    this.id = `worker-${++sessions}`;
    this.others = namesIn(scratchOf(world));
    this.process = world.start([...wrapper, "planlatch", "hook", "copilot"], { env });
    this.send("start", { agent: "copilot", sessionId: this.id, cwd, offers });
  }

  connect() {
    this.ui = this.world.connect();
    this.world.ui(this.ui);
  }

  send(event, members) {
    this.process.stdin.write(`${JSON.stringify({ event, ...members })}\n`);
  }

  /** How many working trees have a snapshot for the start of the newest turn or task. */
  #starts(span) {
    const scratch = scratchOf(this.world);
    this.scratch ??= namesIn(scratch).find((name) => !this.others.includes(name));
    const own = this.scratch && join(scratch, this.scratch);
    return namesIn(own ?? "").filter((tree) => existsSync(join(own, tree, `start-${span}`))).length;
  }

  /** A real agent does not wait for the snapshot: its model takes longer. */
  snapshots(count = 1, span = this.#spans) {
    return until(() => this.#starts(span) >= count);
  }

  async begin({ waits = true } = {}) {
    this.#spans++;
    this.send("prompt", { text: "Work" });
    this.send("work");
    await (waits ? this.snapshots() : this.#session(({ state }) => state === "working"));
  }

  #session(condition) {
    return until(async () =>
      (await this.ui.call("session.list")).sessions.find(
        (session) => session.sessionId === this.id && condition(session),
      ),
    );
  }

  /** Gives the plan's id. With `answer` it is approved in the inbox, and else in the agent. */
  async approve(planContent, answer) {
    this.#spans++;
    this.send("wait", { key: "plan", params: { planContent, canEdit: true } });
    const { requestId } = await this.ui.onePending();
    if (answer) await this.ui.respond(requestId, { approved: true }, answer);
    else this.send("end", { key: "plan", elsewhere: { approved: true } });
    if (answer && !answer.editedPlan) {
      await until(() => this.process.out.includes('"read":true'));
      this.send("text", { key: "plan", text: planContent });
    }
    await this.snapshots();
    if (answer) this.send("effect", { key: "plan", effect: "applied" });
    return requestId;
  }

  rest() {
    this.send("said", { text: `Turn ${++this.#turns} of ${this.id}.` });
    this.send("rest", { outcome: "finished" });
  }

  /** The record of its pending turn, once the work is there or is not to come. */
  record() {
    return until(
      async () => {
        const { items } = await this.ui.call("item.list", { kind: "turn" });
        const turn = items.find(({ sessionId }) => sessionId === this.id);
        const record = turn && (await this.ui.call("item.get", { requestId: turn.requestId }));
        return record?.state === "pending" && !record.work?.pending && record;
      },
      undefined,
      60,
    );
  }

  /** What work.get gives, with the turn's `record`. */
  async work() {
    const record = await this.record();
    assert.equal(record.work.whyNoDiff, undefined);
    return { ...(await this.ui.call("work.get", { requestId: record.requestId })), record };
  }

  end() {
    this.rest();
    return this.work();
  }

  async turn(change) {
    await this.begin();
    await change();
    return this.end();
  }

  async exit() {
    this.send("exit");
    this.process.stdin.end();
    assert.equal((await this.process.done).status, 0);
  }
}
