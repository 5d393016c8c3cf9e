// planlatch start and resume, with a script in each agent's place.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { AgentWindows } from "../support/agent_windows.mjs";
import { procFile } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const STAY = "read -r status; exit $status";

/** An agent that notes how it was run, and then does `rest`. By default it exits as a line says. */
function putAgent(world, program, rest = STAY) {
  const notes = `${world.dir}/ran$TMUX_PANE`;
  const script = `#!/bin/sh
    printf '%s\\0' "$(pwd -P)" "$PATH" "$PLANLATCH_SOCKET" "$@" >${notes}.new
    mv ${notes}.new ${notes}
    ${rest}`;
  world.write(`agents/${program}`, script, 0o755);
}

async function howItRan(world, pane) {
  await until(() => existsSync(world.path(`ran${pane}`)));
  const [cwd, path, socket, ...args] = world.read(`ran${pane}`).split("\0").slice(0, -1);
  return { cwd, path, socket, args };
}

function withTmux(name, body) {
  scenario(name, async (world) => {
    world.env.TMUX_TMPDIR = world.dir;
    world.env.GIT_CEILING_DIRECTORIES = world.dir;
    for (const program of ["claude", "codex", "gemini"]) putAgent(world, program);
    await body(world, await AgentWindows.serve(world));
  });
}

async function assertRefused(run, status, cause) {
  const { status: got, err } = await run;
  assert.match(err, cause);
  assert.equal(got, status, err);
}

const git = async (world, ...args) => (await world.output(["git", ...args])).trim();

async function makeRepository(world) {
  world.write("home/.gitconfig", "[user]\nname = A\nemail = a@example.com\n");
  world.write("project/src/a.c", "");
  await git(world, "init", "-qb", "main");
  await git(world, "add", ".");
  await git(world, "commit", "-qm", "First");
}

/** The agent's own report, which lasts as long as the connection that this gives. */
async function report(world, more, socket) {
  const peer = world.connect(socket);
  const session = { agent: "codex", sessionId: "own", host: hostname(), cwd: world.project };
  await peer.call("session.report", { ...session, state: "working", untilHangup: true, ...more });
  return peer;
}

async function leaveTurn(world, requestId, more, socket) {
  const asker = world.connect(socket);
  const origin = { agent: "codex", sessionId: "0a-1", cwd: world.project };
  const ask = { outcome: "died" };
  await asker.ask({ kind: "turn", requestId, keep: true, ask, ...origin, ...more });
  return asker;
}

withTmux("a prompt is one argument, which neither tmux nor a shell reads", async (world, tmux) => {
  const prompts = [
    "Fix it;",
    ";",
    "--version",
    "#(touch hit) #{pane_id} $(touch hit) `touch hit` 'a' \"b\" ~ * \\",
    " two\n\tlines, 設計 \u001b[31m\r\n",
    "x".repeat(127 << 10),
  ];
  for (const [agent, argsFor] of [
    ["codex", (prompt) => ["--", prompt]],
    ["gemini", (prompt) => [`--prompt-interactive=${prompt}`]],
  ])
    await Promise.all(
      prompts.map(async (prompt) => {
        const { args } = await howItRan(world, await tmux.launch("start", agent, "--", prompt));
        assert.deepEqual(args, argsFor(prompt));
      }),
    );
  assert.deepEqual(readdirSync(world.project), []);
  assert.equal(await tmux.tmux("display", "-p", "#{pane_id}"), "%0\n", "the focus has moved");
});

withTmux("a word that Claude could take for a subcommand gets a space", async (world, tmux) => {
  const argsFor = async (prompt) =>
    (await howItRan(world, await tmux.launch("start", "claude", prompt))).args;
  assert.deepEqual(await Promise.all(["update", "update it"].map(argsFor)), [
    ["--", "update "],
    ["--", "update it"],
  ]);
});

withTmux("what could not reach an agent as it is opens no window", async (world, tmux) => {
  for (const [args, cause] of [
    [["codex", "!rm -r ."], /cannot start with "!"/],
    [["claude", " \u3000\n/logout"], /cannot start with "\/"/],
    [["codex", " \n"], /empty/],
    [["codex", "x".repeat((127 << 10) + 1)], /longer than 127 KiB/],
    [["nobody", "Hi"], /no agent "nobody"/],
    [["acp", "Hi"], /no agent that runs in a terminal/],
    [["codex", "Hi", "--in", "nowhere"], /cannot work in nowhere: No such/],
  ])
    await assertRefused(tmux.planlatch("start", ...args), 2, cause);
  const script = `planlatch start codex "$(printf 'a\\377')"`;
  await assertRefused(world.run(["sh", "-c", script]), 2, /not UTF-8/);
  assert.deepEqual(await tmux.panes(), ["%0"]);
});

scenario("help and completion offer only the agents that can be started", async (world) => {
  const offered = (command) =>
    Promise.all([
      world.output(["planlatch", command, "--help"]),
      world.output(["planlatch", "complete", "--", command]),
    ]);
  for (const text of await offered("start")) {
    assert.match(text, /\bclaude-code\b/);
    assert.doesNotMatch(text, /\bacp\b/);
  }
  for (const text of await offered("setup")) assert.match(text, /\bacp\b/);
});

withTmux("a folder may have any name", async (world, tmux) => {
  const name = "-#(touch hit) #{pid}\n'設計';";
  mkdirSync(world.path(`project/${name}`));
  const pane = await tmux.launch("start", "codex", "Hi", `--in=${name}`);
  assert.equal((await howItRan(world, pane)).cwd, world.path(`project/${name}`));
  assert.match(await tmux.format(pane, "#{window_name}"), /^codex -__touch hit_ __pid___設計__$/);
});

withTmux("the server is its own, else a listed session's, else the default", async (world, own) => {
  const start = (env) => world.run(["planlatch", "start", "codex", "Hi"], { env });
  const terminal = { tmuxSocket: own.socket, tmuxPane: "%0" };
  await report(world, { terminal }, world.agentSocket);
  await assertRefused(
    start({ TMUX: `${world.path("gone")},1,0` }),
    1,
    /no tmux server.*Run 'tmux'/,
  );

  const usual = await AgentWindows.serve(world);
  const folder = world.path(`tmux-${process.getuid()}`);
  mkdirSync(folder, { mode: 0o700, recursive: true });
  const counts = async () => [(await own.panes()).length, (await usual.panes()).length];
  const { socket } = usual;
  renameSync(socket, (usual.socket = `${folder}/default`));
  await start();
  assert.deepEqual(await counts(), [1, 2]);
  await report(world, { terminal });
  await start();
  assert.deepEqual(await counts(), [2, 2]);
  await start({ TMUX: `${usual.socket},1,0` });
  assert.deepEqual(await counts(), [2, 3]);
});

withTmux("the agent has the person's PATH, and reports to the same daemon", async (world, tmux) => {
  await report(world, { terminal: { tmuxSocket: tmux.socket, tmuxPane: "%0" } });
  const env = { PATH: `${world.env.PATH}:${world.path("agents")}` };
  const socket = "../run/planlatch/control.sock";
  await tmux.tmux("set-environment", "-g", "PLANLATCH_SOCKET", world.path("another"));
  const start = ["planlatch", "start", "codex", "Hi", "--socket", socket];
  await world.output(start, { env, detached: true });
  const byService = await howItRan(world, "%1");
  assert.ok(byService.path.startsWith(world.path("agents")), byService.path);
  assert.equal(byService.socket, world.socket);
  await world.output(start, { env: { ...env, TMUX: `${tmux.socket},1,0` } });
  assert.equal((await howItRan(world, "%2")).path, env.PATH);
});

withTmux("an agent that is missing or exits at once says why", async (world, tmux) => {
  await assertRefused(tmux.planlatch("start", "qwen", "Hi"), 1, /qwen is not on PATH/);
  putAgent(world, "codex", "echo 'Bad SETTINGS' >&2; exit 7");
  const { status, err } = await tmux.planlatch("start", "codex", "Hi");
  // On a busy machine even that may take longer than the command waits.
  const said = status ? err : (await until(async () => (await tmux.turns())[0])).ask.error;
  assert.match(said, /codex exited with status 7 before it began:\s+Bad SETTINGS/);
  await tmux.listed((sessions) => !sessions.length);
});

withTmux("an agent that fails later leaves a failed turn with the prompt", async (world, tmux) => {
  await makeRepository(world);
  putAgent(world, "codex", "read -r _; echo 'No KEY'; exit 1");
  const pane = await tmux.launch("start", "codex", "My words", "--worktree", "fix");
  await tmux.press("-t", pane, "Enter");
  const { ask, prompt, requestId } = await until(async () => (await tmux.turns())[0]);
  assert.deepEqual([ask.outcome, prompt], ["failed", "My words"]);
  assert.match(ask.error, /status 1 before it began:\s+No KEY/);
  await until(async () => (await tmux.panes()).length === 1);
  assert.deepEqual([await tmux.sessions(), await git(world, "branch")], [[], "* main"]);
  await assertRefused(tmux.planlatch("resume", requestId), 2, /no session/);
});

withTmux("it is listed at once, waits after a grace, and then sleeps", async (world, tmux) => {
  const pane = await tmux.launch("start", "codex", "My words");
  const [first] = await tmux.listed((sessions) => sessions.length);
  assert.deepEqual(
    [first.agent, first.state, first.cwd, first.prompt, first.terminal],
    ["codex", "working", world.project, "My words", { tmuxSocket: tmux.socket, tmuxPane: pane }],
  );
  await world.stopDaemon();
  await world.startDaemon();
  tmux.ui = world.connect();
  const [waiting] = await tmux.listed(([session]) => session?.state === "waiting");
  assert.match(waiting.message, /trust/);
  assert.equal((await tmux.ui.call("daemon.status")).uiClients, 0);

  const holder = await tmux.format(pane, "#{pane_pid}");
  const wakeups = () => procFile(holder, "status").match(/^voluntary_ctxt.*/m)[0];
  await until(async () => wakeups() === (await delay(200).then(wakeups)));
  const before = wakeups();
  await report(world, { agent: "other" });
  await delay(1500);
  assert.equal(wakeups(), before);

  await tmux.press("-t", pane, "0", "Enter");
  await tmux.listed((sessions) => sessions.length === 1);
  assert.deepEqual(await tmux.turns(), []);
});

withTmux("its row gives way to the agent's own, and to no other", async (world, tmux) => {
  const standIns = async () =>
    (await tmux.sessions())
      .filter(({ sessionId }) => sessionId.startsWith("starting:"))
      .map(({ terminal }) => terminal.tmuxPane)
      .sort();
  const panes = [];
  for (let count = 1; count <= 3; count++) {
    panes.push(await tmux.launch("start", "codex", "Hi"));
    await tmux.listed((sessions) => sessions.length === count);
  }
  const inPane = (tmuxPane) => ({ terminal: { tmuxSocket: tmux.socket, tmuxPane } });
  await report(world, { sessionId: "elsewhere", ...inPane("%0") });
  await report(world, { sessionId: "older", since: "2020-01-01T00:00:00.000Z" });
  await report(world, { sessionId: "other folder", cwd: world.dir });
  await report(world, { agent: "gemini" });
  await report(world, inPane(panes[1]), world.agentSocket);
  assert.deepEqual(await standIns(), panes);
  await report(world, inPane(panes[1]));
  assert.deepEqual(await standIns(), [panes[0], panes[2]]);
  await report(world, { sessionId: "no pane" });
  await report(world, { sessionId: "no pane", state: "idle" });
  assert.deepEqual(await standIns(), [panes[2]]);

  await world.stopDaemon();
  await world.startDaemon();
  tmux.ui = world.connect();
  await tmux.listed((sessions) => sessions.length);
  await tmux.press("-t", panes[1], "1", "Enter");
  await until(async () => !(await tmux.panes()).includes(panes[1]));
  assert.deepEqual([await standIns(), await tmux.turns()], [[panes[2]], []]);
  await tmux.tmux("kill-window", "-t", panes[2]);
  await tmux.listed((sessions) => !sessions.length);
});

withTmux("the terminal's keys reach the agent, and Ctrl+Z strands nothing", async (world, tmux) => {
  putAgent(
    world,
    "codex",
    `trap 'echo CAUGHT' INT; echo READY; while :; do read -r l; echo "<$l>"; done`,
  );
  const pane = await tmux.launch("start", "codex", "Hi");
  const shows = (text) => until(async () => (await tmux.screen("-t", pane)).includes(text));
  await shows("READY");
  await tmux.press("-t", pane, "C-c");
  await shows("CAUGHT");
  await tmux.press("-t", pane, "C-z", "on", "Enter");
  await shows("<on>");
});

withTmux("a worktree goes beside the repository", async (world, tmux) => {
  await makeRepository(world);
  await git(world, "branch", "old");
  await git(world, "remote", "add", "origin", world.project);
  await git(world, "update-ref", "refs/remotes/origin/theirs", "HEAD");
  await git(world, "commit", "-qm", "Second", "--allow-empty");
  for (const [branch, from, folder, subject] of [
    ["fix/#1;$(a)", "project", "project-fix-#1;$(a)", "Second"],
    ["old", "project/src", "project-old/src", "First"],
    ["theirs", "project-old", "project-theirs", "First"],
  ]) {
    const options = ["--in", world.path(from), "--worktree", branch];
    const { cwd } = await howItRan(world, await tmux.launch("start", "codex", "Hi", ...options));
    assert.equal(cwd, world.path(folder));
    assert.equal(await git(world, "-C", cwd, "log", "-1", "--format=%s"), subject);
    await tmux.listed((all) => all.some((one) => one.cwd === cwd && one.branch === branch));
  }
  assert.equal(await git(world, "config", "branch.theirs.remote"), "origin");
});

withTmux("a worktree that fails says why, and leaves nothing behind", async (world, tmux) => {
  const start = (branch, agent = "codex") =>
    tmux.planlatch("start", agent, "Hi", `--worktree=${branch}`);
  await assertRefused(start("fix"), 2, /needs a git repository/);
  await makeRepository(world);
  world.write("project-taken/theirs", "");
  for (const branch of ["-f", "a..b", "@{-1}", "@", "HEAD", "a b", ""])
    await assertRefused(start(branch), 2, /cannot be the name of a git branch/);
  await assertRefused(start("taken"), 2, /project-taken: it is there already/);
  await assertRefused(start("main"), 2, /already (checked out|used)/);
  await assertRefused(start("main/below"), 2, /main.* exists/);
  await assertRefused(start("fix", "qwen"), 1, /not on PATH/);
  const hook = "#!/bin/sh\ntouch litter; echo 'HOOK says no' >&2; exit 1";
  world.write("project/.git/hooks/post-checkout", hook, 0o755);
  await assertRefused(start("fix"), 2, /HOOK says no/);
  assert.deepEqual(
    readdirSync(world.dir).filter((name) => name.startsWith("project-")),
    ["project-taken"],
  );
  assert.equal(await git(world, "branch"), "* main");
  assert.equal((await git(world, "worktree", "list")).split("\n").length, 1);
});

withTmux("a dead session is resumed once, and its turn is dismissed", async (world, tmux) => {
  await leaveTurn(world, "dead");
  const both = await Promise.all([1, 2].map(() => tmux.planlatch("resume", "dead", "Go on")));
  assert.equal(both.filter(({ status }) => !status).length, 1, JSON.stringify(both));
  const { cwd, args } = await howItRan(world, "%1");
  assert.deepEqual([cwd, args], [world.project, ["resume", "0a-1", "--", "Go on"]]);
  assert.deepEqual(await tmux.turns(), []);
  await leaveTurn(world, "again");
  await assertRefused(tmux.planlatch("resume", "again"), 3, /running again already/);
  assert.deepEqual(await tmux.panes(), ["%0", "%1"]);
});

withTmux(
  "a resume with no prompt is idle, and one that fails can be tried again",
  async (world, tmux) => {
    (await leaveTurn(world, "gone", { agent: "gemini", ask: { outcome: "finished" } })).hangUp();
    await until(async () => (await tmux.turns())[0].goneAt);
    const pane = await tmux.launch("resume", "gone");
    assert.deepEqual((await howItRan(world, pane)).args, ["--resume=0a-1"]);
    const [{ state, unseen }] = await tmux.listed((sessions) => sessions.length);
    assert.deepEqual([state, unseen], ["idle", undefined]);
    await tmux.press("-t", pane, "1", "Enter");
    const { requestId } = await until(async () =>
      (await tmux.turns()).find(({ goneAt }) => goneAt),
    );
    const next = await tmux.launch("resume", requestId);
    assert.deepEqual((await howItRan(world, next)).args, ["--resume=0a-1"]);
  },
);

withTmux("only what ran here, unsandboxed, and has gone is resumed", async (world, tmux) => {
  for (const [id, more, cause, socket] of [
    ["sandboxed", {}, /sandbox/, world.agentSocket],
    ["remote", { host: "elsewhere" }, /another machine/],
    ["alive", { ask: { outcome: "finished" } }, /still running/],
    ["unknown", { agent: "sh" }, /does not know/],
    ["option", { sessionId: "--yolo" }, /no session/],
    ["transcript", { sessionId: "a/../b.jsonl" }, /no session/],
    ["relative", { sessionId: "b", cwd: "." }, /no folder/],
    ["moved", { sessionId: "c", cwd: world.path("gone") }, /cannot work in/],
  ]) {
    await leaveTurn(world, id, more, socket);
    await assertRefused(tmux.planlatch("resume", id), 2, cause);
    assert.ok((await tmux.turns()).some(({ requestId }) => requestId === id));
  }
  assert.deepEqual(await tmux.panes(), ["%0"]);
});

withTmux("an agent can neither start nor resume one", async (world, tmux) => {
  await leaveTurn(world, "dead");
  for (const command of ["start codex Hi", "resume dead"]) {
    const env = { TMUX: `${tmux.socket},1,0` };
    const shell = world.start(["sh", "-c", `read -r _; planlatch ${command}; exit $?`], { env });
    const startTime = Number(procFile(shell.pid, "stat").split(") ")[1].split(" ")[19]);
    await report(world, { process: { pid: shell.pid, startTime } });
    shell.stdin.end("\n");
    await assertRefused(shell.done, 2, /an agent cannot/);
  }
  assert.deepEqual(await tmux.panes(), ["%0"]);
});
