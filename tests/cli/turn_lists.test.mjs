// What list, show, sessions, status, export and completion say of turns and sessions.
import assert from "node:assert/strict";
import { permission } from "../support/asks.mjs";
import { Terminal } from "../support/terminal.mjs";
import { scenario } from "../support/world.mjs";
import { FAILURE, TurnAgent, turn } from "./turn_agent.mjs";

const print = (world, ...args) => world.output(["planlatch", ...args]);
const idsIn = (table) => table.match(/(?<=\n)\S+/g) ?? [];

async function at80Columns(world, ...args) {
  const argv = ["sh", "-c", 'planlatch "$@"; echo END; cat', "sh", ...args];
  const terminal = await Terminal.open(world, argv, { columns: 80, env: { PAGER: "cat" } });
  return (await terminal.see("END")).split("\nEND")[0];
}

scenario("list has what blocks, then failures, then finished turns", async (world) => {
  const peer = world.connect();
  assert.equal(await print(world, "status", "--line"), "nothing waiting\n");
  for (const outcome of ["finished", "died", "stopped", "failed"])
    await peer.ask(turn({ outcome }, { requestId: outcome }));
  await peer.ask(permission({ requestId: "perm" }));
  const { id } = await new TurnAgent(world, "s").report("waiting");
  await new TurnAgent(world, "busy").work();
  const listed = async (...args) => idsIn(await print(world, "list", ...args));
  assert.deepEqual(await listed(), ["perm", id, "died", "failed", "finished", "stopped"]);
  assert.deepEqual(await listed("--kind", "turn"), ["died", "failed", "finished", "stopped"]);
  assert.deepEqual(await listed("--kind", "permission"), ["perm"]);
  assert.deepEqual(await listed("--limit", "3"), ["perm", id, "died"]);
  assert.match((await world.cli("list", "--limit", "3")).err, /raise --limit to 6/);
  assert.equal(await print(world, "status", "--line"), "2 waiting, 2 failed, 2 finished\n");
  assert.match(await print(world, "status"), /^2 waiting, 2 failed, 2 finished, 1 working\n/);
  await world.stopDaemon();
  const { status, out } = await world.cli("status", "--line");
  assert.deepEqual([status, out], [4, "no daemon\n"]);
});

scenario("filters and searches find a session that waits in its terminal", async (world) => {
  const origin = { agent: "gemini", repo: "shop", branch: 'fix"cart', host: "desk" };
  const { id } = await new TurnAgent(world, "s", origin).report("waiting", { message: "Log in" });
  await new TurnAgent(world, "other", { cwd: "/blog" }).report("waiting", { message: "Trust it" });
  for (const filter of [
    ["--project", "shop"],
    ["--project", "/src"],
    ["--agent", "Gemini"],
    ["--branch", origin.branch],
    ["--host", "desk"],
    ["--session", "s"],
    ["--search", "log agent:gemini"],
  ])
    assert.deepEqual(idsIn(await print(world, "list", ...filter)), [id], `${filter}`);
  assert.match((await world.cli("list", "--until", "yesterday")).err, /Nothing is waiting that/);
  assert.deepEqual(idsIn(await print(world, "sessions", "--search", "log in")), [id]);
  assert.match((await world.cli("sessions", "--search", "zebra")).err, /No session fits/);
  assert.equal(idsIn(await print(world, "sessions", "--se")).length, 2);
});

scenario("two worktrees can be told apart at 80 columns", async (world) => {
  assert.doesNotMatch((await world.cli("sessions")).err, /setup/);
  const repo = "storefront-monorepo";
  for (const [name, branch] of [
    ["a", "feature/SHOP-1234-make-the-cart-faster"],
    ["b", "feature/SHOP-1235-make-the-cart-faster"],
    ["first", "main"],
    ["second", "main"],
  ]) {
    const origin = { agent: "claude-code", repo, branch, cwd: `/home/me/work/${name}/${repo}` };
    const agent = new TurnAgent(world, name, origin);
    await agent.end({ message: "Shall I push it now?" });
    if (name === "a") await agent.peer.ask(permission(agent.origin));
  }
  for (const [command, rows] of [
    ["list", 6],
    ["sessions", 5],
  ]) {
    const table = await at80Columns(world, command);
    assert.equal(table.split("\n").length, rows, table);
    for (const word of ["1234", "1235", "first", "secon", "Shall I push it now?"])
      assert.ok(table.includes(word), `${word}:\n${table}`);
  }
});

scenario("show renders a turn, and its commands work as printed", async (world) => {
  const agent = new TurnAgent(world, "s", { prompt: "Add a cache" });
  const message = `**Bold** x\x1b[2J\n\n${"line\n\n".repeat(8)}Shall I push?`;
  const id = await agent.end({ ...FAILURE, message, retryAt: "2031-01-01T10:00:00.000Z" });
  assert.match(
    await at80Columns(world, "show", id),
    /failed, a turn.*Add a cache.*lifts at 2031-01-01 10:00.*┃ 429.* Bold x␛\[2J.*Shall I push/s,
  );
  const shown = await print(world, "show", agent.session.id);
  assert.match(shown, /┃ 429.*\*\*Bold\*\*.*planlatch dismiss/s);
  await world.output(["sh", "-c", shown.match(/planlatch reply .*/)[0]]);
  assert.match(await print(world, "show", id), /has reached the agent.\n {2}│ TEXT\n/);

  await agent.work({
    activity: "Bash: make",
    activeAt: new Date(Date.now() - 130e3).toISOString(),
  });
  assert.match(await print(world, "sessions"), /working .* Bash: make \(2m\)/);
  assert.match(await print(world, "show", agent.session.id), /Bash: make \(2m\).*planlatch stop/s);
  await agent.peer.ask(permission({ ...agent.origin, requestId: "perm" }));
  assert.match(await print(world, "show", agent.session.id), /Waits on +perm, permission: Bash/);
});

scenario("scripts meet turns only with --kind turn", async (world) => {
  const agent = new TurnAgent(world, "s");
  const replied = await agent.end();
  await print(world, "reply", replied, "-m", "Yes");
  const pending = await agent.end();
  for (const command of [["export"], ["list", "--all", "--json"], ["list", "--json"]]) {
    for (const kind of [[], ["--kind", "all"]])
      assert.doesNotMatch(await print(world, ...command, ...kind), /turn/);
    assert.match(await print(world, ...command, "--kind", "turn"), /"message":"Done/);
  }
  assert.deepEqual(idsIn(await print(world, "list", "--all")), [pending, replied]);
  assert.match(await print(world, "delete", replied), /1 other item/);
});

scenario("completion offers each command the ids that it takes", async (world) => {
  const [idle, busy] = [new TurnAgent(world, "idle"), new TurnAgent(world, "busy")];
  const id = await idle.end();
  await busy.work();
  await busy.peer.request({ requestId: "plan" });
  for (const [command, ...ids] of [
    ["approve", "plan"],
    ["reply", id, idle.session.id],
    ["dismiss", id],
    ["stop", busy.session.id],
    ["jump", id, "plan", idle.session.id, busy.session.id],
  ])
    assert.deepEqual((await print(world, "complete", "--", command)).match(/^\w\S*/gm), ids);
});

scenario("completion takes its ids from the socket that was typed", async (world) => {
  await world.connect().request({ requestId: "plan" });
  const offered = async (...words) =>
    (await print(world, "complete", "--", "approve", ...words)).match(/^\w\S*/gm) ?? [];
  for (const [path, ids] of [
    [world.socket, ["plan"]],
    [world.path("absent.sock"), []],
  ])
    for (const words of [["--socket", path], [`--socket=${path}`], ["--socket", "=", path]])
      assert.deepEqual(await offered(...words), ids);
});
