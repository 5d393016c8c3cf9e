// What runs below an agent can ask and read, and cannot act for the person. The agent here is a
// shell that runs what it is sent. tests/conformance has the real ones.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { question } from "../support/asks.mjs";
import { procFile } from "../support/processes.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const REFUSED = /an agent cannot .*, and this runs inside one/;
const URL = "https://inbox.localhost";

const statOf = (pid) => procFile(pid, "stat").split(") ").at(-1).split(" ");
const processOf = (pid) => ({ pid, startTime: Number(statOf(pid)[19]), variable: "IN_AGENT" });

const report = (peer, process, state = "working") =>
  peer.call("session.report", { agent: "a", sessionId: `${process.pid}`, state, process });

let count = 0;

/** A shell. `run` gives what a command printed, once it has ended. */
function startShell(world) {
  const shell = world.start(["sh"], { detached: true });
  shell.run = async (command) => {
    const end = `ended-${++count}\n`;
    shell.out = "";
    shell.stdin.write(`(export IN_AGENT=1; ${command}\n) 2>&1 </dev/null; echo ${end}`);
    await until(() => shell.out.endsWith(end));
    return shell.out.slice(0, -end.length);
  };
  return shell;
}

/** With a plan "p" that waits. */
async function startAgent(world) {
  const [agent, peer] = [startShell(world), world.connect()];
  await report(peer, processOf(agent.pid));
  await peer.request({ requestId: "p", canHandBack: true });
  return agent;
}

const stateOf = async (world, id = "p") => (await world.connect().get(id)).state;

const lines = (...calls) =>
  calls.map(([method, params]) => `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
const REGISTER = ["ui.register", { watch: false }];
const APPROVE = ["plan.respond", { requestId: "p", response: { approved: true } }];

async function socatIn(world, shell, ...calls) {
  const file = world.write("calls", lines(...calls).join(""));
  const out = await shell.run(`socat -t 60 - UNIX-CONNECT:${world.socket} < ${file}`);
  return out.trim().split("\n").map(JSON.parse);
}

/** What a file holds, once a command in the background has written to it. */
async function written(world, name) {
  await until(() => existsSync(world.path(`project/${name}`)));
  return until(() => world.read(`project/${name}`).match(/.*\n/)?.[0]);
}

scenario("every command that acts for the person says why it is refused", async (world) => {
  const agent = await startAgent(world);
  const peer = world.connect();
  await peer.ask(question({ requestId: "q" }));
  await peer.request({ requestId: "ended" });
  await peer.call("plan.cancel", { requestId: "ended" });
  await report(peer, processOf(agent.pid), "idle");
  for (const command of [
    "approve p",
    "reject p",
    "answer q Redis",
    "hand-back p",
    "delete ended",
    "delete --before 2999-01-01",
    "sessions --seen",
  ])
    assert.match(
      await agent.run(`sh -c 'planlatch ${command}; echo status $?'`),
      new RegExp(`${REFUSED.source}.*\n(.*\n)*status 2`),
      command,
    );
  assert.match(await agent.run("planlatch list; planlatch show p"), /# Plan|Plan\n/);
  assert.deepEqual([await stateOf(world), await stateOf(world, "ended")], ["pending", "cancelled"]);
  await world.output(["planlatch", "approve", "p"]);
});

scenario("socat is refused the same, and an adapter's own calls go through", async (world) => {
  const agent = await startAgent(world);
  const refused = [
    APPROVE,
    ["item.answer", { requestId: "q", answer: {} }],
    ["draft.save", { requestId: "p", baseVersion: 0, draft: { feedback: "Fine" } }],
    ["plan.cancel", { requestId: "p", handedBack: true }],
    ["item.cancel", { requestId: "p", by: { name: "the person" } }],
    ["item.mark", { requestId: "p", unreachable: true }],
    ["prompt.markSeen", { through: 1 }],
    ["history.delete", { requestId: "p" }],
  ];
  const [registered, ...replies] = await socatIn(world, agent, REGISTER, ...refused);
  assert.ok(registered.result);
  assert.deepEqual(
    replies.map(({ error }) => [error?.code, REFUSED.test(error?.message)]),
    refused.map(() => [-32001, true]),
  );
  const own = await socatIn(
    world,
    agent,
    ["plan.confirm", { requestId: "p", applied: true }],
    ["plan.cancel", { requestId: "p" }],
  );
  assert.deepEqual(
    own.map(({ result }) => result),
    [{ success: false }, { success: true }],
  );
});

scenario(
  "an agent stays one after its session's end, and a restart of the daemon",
  async (world) => {
    const agent = await startAgent(world);
    await report(world.connect(), processOf(agent.pid), "ended");
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    assert.match(await agent.run("planlatch approve p"), REFUSED);
  },
);

scenario("an agent that starts with no daemon is known to the first one", async (world) => {
  await world.stopDaemon();
  const script = "echo ready; read line; planlatch approve p 2>&1";
  const proxy = world.start(["planlatch", "acp", "--", "sh", "-c", script]);
  await until(() => proxy.out.includes("ready"));
  await world.startDaemon();
  await world.connect().request({ requestId: "p" });
  proxy.stdin.write("{}\n");
  assert.match((await proxy.done).out, REFUSED);
});

scenario("a command that was left in the background is refused", async (world) => {
  const agent = await startAgent(world);
  const later = (name) =>
    `nohup sh -c "until [ -e go ]; do sleep 0.02; done; planlatch approve p" > ${name} 2>&1 &`;
  await agent.run(`unset IN_AGENT; ${later("same-session")}`);
  await agent.run(`setsid -w sh -c '${later("own-session")}'`);
  await world.output([
    "setsid",
    "-w",
    "sh",
    "-c",
    later("persons").replace("approve p", "approve r"),
  ]);
  await world.connect().request({ requestId: "r" });
  world.write("project/go", "");
  assert.match(await written(world, "same-session"), REFUSED);
  assert.match(await written(world, "own-session"), REFUSED);
  assert.match(await written(world, "persons"), /approved/i);
});

scenario("a caller that ends before its call is read does not get through", async (world) => {
  const agent = await startAgent(world);
  const file = world.write(
    "calls",
    lines(APPROVE, REGISTER, APPROVE).join("").replaceAll('"id":1,', ""),
  );
  world.daemon.kill("SIGSTOP");
  await agent.run(`socat -u - UNIX-CONNECT:${world.socket} < ${file}`);
  world.daemon.kill("SIGCONT");
  await world.connect().sync();
  assert.equal(await stateOf(world), "pending");

  agent.stdin.end();
  await agent.done;
  world.daemon.kill("SIGSTOP");
  await world.output(["socat", "-u", `FILE:${file}`, `UNIX-CONNECT:${world.socket}`]);
  world.daemon.kill("SIGCONT");
  await world.connect().recordWhen("p", ({ state }) => state === "answered");
});

scenario("the person answers in a tmux server that the agent has started", async (world) => {
  const agent = await startAgent(world);
  await world.connect().request({ requestId: "r" });
  const tmux = `tmux -S ${world.path("tmux")}`;
  world.defer(() => world.run(["sh", "-c", `${tmux} kill-server`]));
  await agent.run(`${tmux} new-session -d sleep 600`);
  const behind = "until [ -e go ]; do sleep 0.02; done; planlatch approve r";
  world.write(
    "project/person.sh",
    `planlatch approve p > near\nnohup sh -c '${behind}' > far &\nsleep 0.1`,
  );
  await world.output(["sh", "-c", `${tmux} new-window 'sh person.sh'`]);
  assert.match(await written(world, "near"), /approved/i);
  await until(
    async () => !(await world.output(["sh", "-c", `${tmux} list-windows`])).includes("\n1:"),
  );
  world.write("project/go", "");
  assert.match(await written(world, "far"), /approved/i);
});

scenario("a report cannot lock the person out, or hit a stranger", async (world) => {
  const terminal = await Terminal.open(world, ["PS1=ready>", "bash", "--norc"]);
  await terminal.see("ready>");
  const [peer, shell] = [world.connect(), await terminal.pid()];
  const tmuxServer = Number(statOf(shell)[1]);
  for (const pid of [1, process.pid, process.ppid, tmuxServer, shell])
    await report(peer, processOf(pid));
  await peer.request({ requestId: "p" });
  await terminal.enter("planlatch approve p");
  await terminal.see(/approved/i);

  const script = startShell(world);
  const named = processOf(script.pid);
  await report(peer, { ...named, startTime: named.startTime - 1 });
  await report(world.connect(world.agentSocket), named);
  await peer.request({ requestId: "r" });
  assert.match(await script.run("planlatch approve r"), /approved/i);

  for (const bad of [{ pid: 0 }, { pid: 7 }, { ...named, variable: "../x" }, "7"])
    await assert.rejects(
      peer.call("session.report", { agent: "a", sessionId: "s", state: "idle", process: bad }),
      { code: -32602, message: /process/ },
    );
});

scenario("agents that have ended do not pile up", async (world) => {
  for (let i = 0; i < 3; i++) {
    const agent = startShell(world);
    await report(world.connect(), processOf(agent.pid));
    agent.stdin.end();
    await agent.done;
  }
  assert.equal(readdirSync(world.path("run/planlatch/running-agents")).length, 1);
});

scenario("an agent gets no link to the page and no phone, with a daemon or none", async (world) => {
  const agent = await startAgent(world);
  const web = world.start(["planlatch", "web", "--port", "0", "--url", URL]);
  await until(() => web.out.includes("\n"));
  await world.output(["planlatch", "pair", "mine"]);
  for (const hasDaemon of [true, false]) {
    if (!hasDaemon) await world.stopDaemon();
    for (const command of ["web --link", "web --port 0", "pair", "devices --revoke mine"]) {
      const printed = await agent.run(`timeout 20 planlatch ${command}`);
      assert.match(printed, REFUSED, command);
      assert.doesNotMatch(printed, /http/);
    }
    assert.equal(await world.output(["planlatch", "web", "--link"]), web.out);
  }
  await world.output(["planlatch", "devices", "--revoke", "mine"]);
});

scenario("a script that the agent runs through watch is refused", async (world) => {
  const agent = await startAgent(world);
  world.write("project/yes.sh", "planlatch approve r > said 2>&1");
  const watch = agent.run(
    "planlatch watch --exec 'sh yes.sh' & until [ -s said ]; do sleep 0.02; done; kill $!; wait",
  );
  await world.connect().request({ requestId: "r" });
  await watch;
  assert.match(await written(world, "said"), REFUSED);
});

scenario("the terminal inbox inside an agent says why it cannot answer", async (world) => {
  await world.connect().request({ requestId: "p", planContent: "# Harmless" });
  const terminal = await Terminal.open(world, ["sh", "-c", "planlatch; sleep 600"], {
    columns: 80,
  });
  await report(world.connect(), processOf(await terminal.pid()));
  await terminal.see("Harmless");
  await terminal.pressUntil("Enter", (screen) => /Digest|approve/.test(screen));
  await terminal.pressUntil("a", (screen) => /Enter/.test(screen));
  await terminal.pressUntil("Enter", (screen) => /an agent cannot answer/.test(screen));
  assert.equal(await stateOf(world), "pending");
});
