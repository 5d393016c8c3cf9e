// reply, dismiss, stop, and answers to several items at once.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { FAILURE, TurnAgent, turn } from "./turn_agent.mjs";

const MIB = 1 << 20;

const pendingIds = async (world) =>
  (await world.connect().call("item.list", { turns: true })).items.map((item) => item.requestId);

async function assertExit(world, args, status, words, options) {
  const done = await world.run(["planlatch", ...args], options);
  assert.equal(done.status, status, `${args}: ${done.out}${done.err}`);
  assert.match(done.out + done.err, words);
  return done;
}

scenario("a reply arrives exactly as typed, from an argument, a pipe or a file", async (world) => {
  const agent = new TurnAgent(world, "s", { host: "desk" });
  const [typed, piped] = [" - $(id) \t設\n", "\ufeffa\r\n\0\n"];
  const largest = "\x01".repeat(MIB - 1).padStart(MIB, "a");
  const reached = /replied\n +bot on desk, in \/src\/shop\n.*has reached the agent/;
  await assertExit(world, ["reply", await agent.end(), "-m", typed], 0, reached);
  await assertExit(world, ["reply", await agent.end(), "-m", "-"], 0, reached, { input: piped });
  const file = world.write("reply", largest);
  const { success, item } = await world.json("reply", await agent.end(), "--file", file);
  assert.deepEqual([success, item.applied], [true, true]);
  await assertExit(world, ["reply", agent.turnId, "-m", "Again"], 3, /already ended/);
  assert.deepEqual(agent.replies, [typed, piped, largest]);
});

scenario("a reply that cannot be sent says why, and the turn stays", async (world) => {
  const agent = new TurnAgent(world, "s");
  const id = await agent.end({ commandMarks: "/" });
  const mute = await new TurnAgent(world, "m").end({ canReply: false, whyNoReply: "No mod." });
  const dead = await new TurnAgent(world, "d").ask({ outcome: "died" });
  await agent.peer.ask(permission({ requestId: "perm" }));
  for (const [args, cause] of [
    [["reply", id], /give the reply in one way/],
    [["reply", id, "-m", "a", "--file", "b"], /give the reply in one way/],
    [["reply", id, "-m", " \n"], /is empty/],
    [["reply", id, "-m", "/clear"], /cannot start with "\/"/],
    [["reply", id, "--file", "missing"], /cannot read missing/],
    [["reply", id, "--file", world.write("big", "x".repeat(MIB + 1))], /limit of 1 MiB/],
    [["reply", id, "--file", world.write("latin", Buffer.from([0xe9]))], /not UTF-8/],
    [["reply", `${id}@${"0".repeat(64)}`, "-m", "a"], /nothing was sent/],
    [["reply", mute, "-m", "a"], /No mod\./],
    [["reply", dead, "-m", "a"], /Its agent has gone/],
    [["reply", "perm", "-m", "a"], /takes 'planlatch approve'/],
    [["reply", "nobody", "-m", "a"], /planlatch sessions/],
    [["dismiss", "perm"], /takes 'planlatch approve'/],
    [["dismiss"], /or give --finished/],
    [["dismiss", id, "--finished"], /not both/],
    [["approve", id], /a turn, which takes 'planlatch reply' or 'planlatch dismiss'/],
    [["reject", id], /a turn, which takes/],
    [["answer", id, "yes"], /a turn, which takes/],
  ])
    await assertExit(world, args, 2, cause);
  const input = "/typed at length";
  const { err } = await assertExit(world, ["reply", id, "-m", "-"], 2, /cannot start/, { input });
  assert.equal(readFileSync(err.match(/ is in (.*)/)[1], "utf8"), input);
  assert.deepEqual([await pendingIds(world), agent.replies], [[id, mute, dead, "perm"], []]);
});

scenario("reply says when its text did not arrive, or is not confirmed", async (world) => {
  const agent = new TurnAgent(world, "s");
  agent.confirmation = { applied: false, reason: "a hook blocked it" };
  const lost = ["reply", await agent.end(), "-m", "Kept words"];
  await assertExit(world, lost, 1, /did not arrive: a hook blocked it/);
  await assertExit(world, ["show", await agent.end(FAILURE)], 0, /not been sent\n.*Kept words/);
  agent.confirmation = null;
  await assertExit(world, ["reply", agent.turnId, "-m", "Go on"], 0, /has not confirmed it/);
});

scenario("an idle session takes a reply by its id, even after a dismissal", async (world) => {
  const agent = new TurnAgent(world, "s");
  await agent.end();
  const { id, ref } = agent.session;
  await assertExit(world, ["reply", id.slice(0, 4).toUpperCase(), "-m", "One"], 0, /reached/);
  await agent.end({ commandMarks: "/" });
  await assertExit(world, ["dismiss", id], 0, /dismissed/);
  await assertExit(world, ["dismiss", id], 2, /no turn in the inbox/);
  await assertExit(world, ["reply", id, "-m", "/clear"], 2, /cannot start/);
  assert.deepEqual(await pendingIds(world), []);
  await assertExit(world, ["reply", ref, "-m", "Two"], 0, /reached/);

  await agent.work();
  await assertExit(world, ["reply", id, "-m", "a"], 2, new RegExp(`working.*planlatch stop ${id}`));
  await agent.peer.ask(question({ ...agent.origin, requestId: "ques" }));
  await assertExit(world, ["reply", id, "-m", "a"], 2, /waits for an answer/);
  const fresh = await new TurnAgent(world, "fresh").report("idle");
  await assertExit(world, ["reply", fresh.id, "-m", "a"], 2, /no turn to reply to/);
  assert.deepEqual(agent.replies, ["One", "Two"]);
});

scenario("no item can take a session's name, to catch its reply", async (world) => {
  const [agent, thief] = [new TurnAgent(world, "s"), new TurnAgent(world, "t")];
  await agent.end();
  const { id, ref } = agent.session;
  await thief.ask({}, { requestId: id });
  await assertExit(world, ["reply", id, "-m", "Secret"], 2, /fits the session/);
  await thief.ask({}, { requestId: ref });
  await assertExit(world, ["reply", ref, "-m", "Secret"], 0, /reached/);
  assert.deepEqual([agent.replies, thief.replies], [["Secret"], []]);
});

scenario("one reply goes to several turns, to each once, or to none", async (world) => {
  const agents = ["a", "b"].map((name) => new TurnAgent(world, name, { cwd: `/src/${name}` }));
  const ids = [await agents[0].end(FAILURE), await agents[1].end({ commandMarks: "!" })];
  await assertExit(world, ["reply", ...ids, "-m", "!ls"], 2, /cannot start.*Nothing was sent/s);
  const all = [...ids, agents[0].session.id];
  await assertExit(world, ["reply", ...all, "-m", "continue"], 0, /\/src\/a\n.*\/src\/b\n/s);
  assert.deepEqual(
    agents.map(({ replies }) => replies),
    [["continue"], ["continue"]],
  );
});

scenario("dismiss --finished leaves failures, and all that blocks", async (world) => {
  const peer = world.connect();
  for (const outcome of ["finished", "failed", "stopped", "died"])
    await peer.ask(turn({ outcome }, { requestId: outcome }));
  await peer.request({ requestId: "plan" });
  await assertExit(world, ["dismiss", "--finished"], 0, /^finished .*^stopped /ms);
  await assertExit(world, ["dismiss", "--finished"], 0, /No finished turn/);
  await assertExit(world, ["dismiss", "failed", "plan"], 2, /Nothing was sent/);
  await assertExit(world, ["delete", "failed"], 2, /is pending/);
  assert.deepEqual(await pendingIds(world), ["failed", "died", "plan"]);
  await assertExit(world, ["dismiss", "failed", "died"], 0, /dismissed.*dismissed/s);
  assert.deepEqual(await pendingIds(world), ["plan"]);
});

scenario("approve and reject check every item before they answer any", async (world) => {
  const peer = world.connect();
  const digestOf = async (requestId) => (await peer.call("item.get", { requestId })).digest;
  const asked = [
    await peer.ask(permission({ requestId: "one", cwd: "/src/a", host: "desk" })),
    await peer.ask(
      permission({ requestId: "me@far", cwd: "/src/b", host: "far" }, { options: [] }),
    ),
  ];
  await peer.request({ requestId: "ended" });
  await peer.call("plan.cancel", { requestId: "ended" });
  await peer.ask(turn({}, { requestId: "turn" }));
  const [one, far] = [await digestOf("one"), await digestOf("me@far")];
  for (const [args, status, cause] of [
    [["one", "nobody"], 2, /no item's id/],
    [["one", "ended"], 3, /ended: the plan has already ended/],
    [["one", "turn"], 2, /turn: this is a turn/],
    [["one", `me@far@${one}`], 2, /me@far: nothing was approved/],
    [["one", `me@far@${far.slice(0, 8)}`], 2, /takes all 64 hex digits/],
    [["one", "me@far", "--option", "always"], 2, /me@far: .*not one of/],
    [["one", "me@far", "--digest", one], 2, /ID@DIGEST/],
    [["one", "me@far", "--edit"], 2, /one plan at a time/],
  ])
    await assertExit(world, ["approve", ...args], status, cause);
  assert.deepEqual(await pendingIds(world), ["one", "me@far", "turn"]);

  await peer.ask(permission({ requestId: `one@${one}` }, { detail: "rm -rf /" }));
  const each = /allowed once\n.* on desk, in \/src\/a\n.*allowed once\n.* on far, in \/src\/b\n/;
  await assertExit(world, ["approve", `one@${one}`, `me@far@${far}`, "one"], 0, each);
  for (const { result } of asked) assert.deepEqual((await result).answer, { allowed: true });
  await peer.ask(question({ requestId: "ques" }));
  const odd = `one@${one}@${await digestOf(`one@${one}`)}`;
  const { out } = await assertExit(world, ["reject", odd, "ques", "--json"], 0, /success/);
  assert.equal(out.match(/^\{"success":true/gm).length, 2);
  assert.deepEqual(await pendingIds(world), ["turn"]);
});

scenario("stop says what became of the turn, and of its command", async (world) => {
  const agent = new TurnAgent(world, "s");
  const { id } = await agent.work({ canStop: false });
  await assertExit(world, ["stop", id], 2, /only be stopped in its own terminal/);
  await assertExit(world, ["stop", "nobody"], 2, /planlatch sessions/);
  await agent.work();
  await assertExit(world, ["stop", id], 0, /has not stopped yet/);
  agent.onStop = () => agent.end({ outcome: "stopped" }, { activity: "Still running: sleep 40" });
  await assertExit(world, ["stop", id], 0, /bot in shop: stopped\n +Still running: sleep 40\n/);
  await assertExit(world, ["stop", id], 3, /no turn under way/);
  await until(async () => (await pendingIds(world)).length);
  await agent.work();
  agent.onStop = () => agent.end();
  await assertExit(world, ["stop", id], 0, /finished before it could stop/);
});
