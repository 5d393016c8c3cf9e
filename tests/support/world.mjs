// A scratch home, a daemon and everything started beside it, all gone when the test ends.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  writeFileSync,
} from "node:fs";
import { connect } from "node:net";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Peer } from "./peer.mjs";
import { allProcesses, procFile } from "./processes.mjs";
import { until } from "./until.mjs";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = resolve(process.env.PLANLATCH_BUILD ?? join(root, "build"));
export const bin = join(build, "bin");

/** This checkout built with no sanitizer, for the tests that install it. */
export const releaseBuild = join(root, "build");

/** The last released version, which tests/support/build-released builds. */
export const releasedBuild = resolve(
  process.env.PLANLATCH_RELEASED_BUILD ?? join(root, "build-released"),
);
export const releasedBin = join(releasedBuild, "bin");

/** The source and the manual of that version. */
export const releasedSource = () =>
  readFileSync(join(releasedBuild, "CMakeCache.txt"), "utf8").match(
    /(?<=^CMAKE_HOME_DIRECTORY:INTERNAL=).*/m,
  )[0];

/** Call it at the top of a file that uses the released version. Without one, the file is skipped. */
export function requireReleasedBuild() {
  if (existsSync(join(releasedBin, "planlatchd"))) return;
  console.error(`SKIPPED: the released version is not built in ${releasedBuild}`);
  process.exit(process.env.CI ? 1 : 77);
}

const [, sanitizer] = readFileSync(join(build, "CMakeCache.txt"), "utf8").match(
  /^PLANLATCH_SANITIZE:\w+=(.*)/m,
);

/** A huge input's size. ThreadSanitizer is so slow that a quarter of it is more work. */
export const huge = (size) => (sanitizer === "thread" ? size / 4 : size);

/** A wrapper that caps a program's memory and CPU time. */
export function capped(world, megabytes = 768) {
  // ThreadSanitizer multiplies both, and has no memory cap of its own.
  if (sanitizer === "thread") return ["prlimit", "--cpu=300"];
  if (sanitizer === "OFF") return ["prlimit", "--cpu=90", `--as=${megabytes << 20}`];
  // ASan needs its address space.
  const asan = `${world.env.ASAN_OPTIONS}:quarantine_size_mb=16:hard_rss_limit_mb=${megabytes}`;
  return ["env", `ASAN_OPTIONS=${asan}`, "prlimit", "--cpu=90"];
}

export class World {
  #children = new Set();
  #sockets = new Set();
  #cleanups = [];

  constructor() {
    // Not $TMPDIR, which may be too long for a socket's path.
    this.dir = mkdtempSync("/tmp/planlatch-test-");
    this.socket = this.path("run/planlatch/control.sock");
    this.agentSocket = this.path("run/planlatch/agent/agent.sock");
    this.stateDir = this.path("home/.local/state/planlatch");
    this.project = this.path("project");
    for (const folder of ["home", "run", "project"]) mkdirSync(this.path(folder), { mode: 0o700 });
    const reports = `log_path=${this.path("sanitizer")}`;
    this.env = {
      HOME: this.path("home"),
      XDG_RUNTIME_DIR: this.path("run"),
      PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`,
      LANG: "C.UTF-8",
      TZ: "UTC",
      ASAN_OPTIONS: reports,
      UBSAN_OPTIONS: reports,
      TSAN_OPTIONS: reports,
    };
  }

  path(name) {
    return join(this.dir, name);
  }

  write(name, content, mode) {
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content?.constructor === Object ? JSON.stringify(content) : content, {
      mode,
    });
    return path;
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  defer(cleanup) {
    this.#cleanups.unshift(cleanup);
  }

  /** Starts a program. `done` gives its status and output; `out` and `err` grow meanwhile. */
  start(argv, { input, env, collect = true, ...options } = {}) {
    const child = spawn(argv[0], argv.slice(1), {
      cwd: this.project,
      env: { ...this.env, ...env },
      ...options,
    });
    Object.assign(child, { out: "", err: "" });
    if (collect) child.stdout?.setEncoding("utf8").on("data", (text) => (child.out += text));
    child.stderr?.setEncoding("utf8").on("data", (text) => (child.err += text));
    child.stdin?.on("error", () => {});
    if (input !== undefined) child.stdin.end(input);
    child.done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (status, signal) => {
        this.#children.delete(child);
        resolve({ status, signal, out: child.out, err: child.err });
      });
    });
    this.#children.add(child);
    return child;
  }

  run(argv, options) {
    return this.start(argv, { input: "", ...options }).done;
  }

  /** Runs a program that must succeed, and gives its output. */
  async output(argv, options) {
    const { status, out, err } = await this.run(argv, options);
    assert.equal(status, 0, `${argv.join(" ")}\n${out}${err}`);
    return out;
  }

  cli(...args) {
    return this.run(["planlatch", ...args]);
  }

  async json(...args) {
    return JSON.parse(await this.output(["planlatch", ...args, "--json"]));
  }

  /** `wrapper` is a command that execs the daemon, such as prlimit. `from` may be `releasedBin`. */
  async startDaemon(args = [], wrapper = [], from = bin) {
    const daemon = this.start([...wrapper, join(from, "planlatchd"), ...args]);
    await new Promise((resolve, reject) => {
      daemon.stderr.on("data", () => daemon.err.includes("listening on") && resolve());
      daemon.done.then(({ err }) => reject(new Error(`the daemon did not start: ${err}`)));
    });
    return (this.daemon = daemon);
  }

  async stopDaemon(signal = "SIGTERM") {
    const { daemon } = this;
    this.daemon = undefined;
    // In this order: during the exit, SIGCONT would cancel the stop that LeakSanitizer waits for.
    daemon.kill("SIGCONT");
    daemon.kill(signal);
    const { status, err } = await daemon.done;
    if (signal === "SIGTERM") assert.equal(status, 0, err);
  }

  /** A connection through socat. */
  socat(path = this.socket) {
    const argv = ["socat", "-b", "65536", "-t", "600", "-", `UNIX-CONNECT:${path},shut-down`];
    const child = this.start(argv, { collect: false });
    return new Peer(child.stdout, child.stdin, () => child.kill());
  }

  /** A direct connection, where a test needs thousands, or must see the daemon close it. */
  connect(path = this.socket) {
    const socket = connect(path);
    this.#sockets.add(socket.on("close", () => this.#sockets.delete(socket)));
    return new Peer(socket, socket, () => socket.destroy());
  }

  async ui(peer = this.connect()) {
    await peer.call("ui.register", { name: "test" });
    return peer;
  }

  /** The ids of the running planlatch processes of this world whose arguments match. */
  processes(pattern) {
    return allProcesses().filter((pid) => {
      const command = procFile(pid, "cmdline").replaceAll("\0", " ");
      return (
        /^\S*planlatch/.test(command) &&
        pattern.test(command) &&
        procFile(pid, "environ").includes(this.dir)
      );
    });
  }

  noProcess(pattern) {
    return until(() => this.processes(pattern).length === 0);
  }

  /** What the sanitizers have reported so far. */
  findings() {
    const reports = readdirSync(this.dir).filter((name) => name.startsWith("sanitizer"));
    // A process that is killed while it checks for leaks leaves a report with no finding.
    return reports
      .map((name) => this.read(name))
      .filter((text) => /SUMMARY|runtime error/.test(text));
  }

  async close() {
    try {
      // Each runs even after a failure, since a server that is left open keeps the test from ending.
      const failures = [];
      for (const cleanup of this.#cleanups)
        await (async () => cleanup())().catch((error) => failures.push(error));
      if (failures.length) throw failures[0];
      if (this.daemon) await this.stopDaemon();
    } finally {
      for (const socket of this.#sockets) socket.destroy();
      for (const child of this.#children) {
        child.kill("SIGKILL");
        for (const stream of child.stdio) stream?.destroy();
      }
      await Promise.allSettled([...this.#children].map((child) => child.done));
      const findings = this.findings();
      if (!process.env.PLANLATCH_KEEP) await this.output(["rm", "-rf", this.dir], { cwd: "/" });
      assert.deepEqual(findings, []);
    }
  }
}

/** A test in a world of its own, with a daemon unless `daemon` is false. */
export function scenario(name, body, { daemon = true, timeout = 120_000 } = {}) {
  test(name, { timeout }, async (context) => {
    const world = new World();
    context.after(() => world.close());
    if (daemon) await world.startDaemon();
    await body(world);
  });
}

/**
 * Gives a function like `scenario`, for tests that take turns in one world, since `start` is slow.
 * A body gets the world and what `start` gave. After a failure the next test starts afresh.
 */
export function sharedScenarios(start, { daemon = true } = {}) {
  let world, started;
  let left = 0;
  const close = () => [world?.close(), (world = undefined)][0];
  test.after(close);
  return (name, body) => {
    left++;
    test(name, { timeout: 120_000 }, async (context) => {
      let passed = false;
      context.after(() => (--left && passed) || close());
      if (!world) {
        world = new World();
        if (daemon) await world.startDaemon();
        started = await start(world);
      }
      await body(world, started);
      passed = true;
    });
  };
}
