// The commands, with questions, permission prompts and sessions.
import assert from "node:assert/strict";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const waitsFor = (world, count) =>
  until(async () => (await world.json("status")).waiting === count);

scenario("ask prints the answer, and exits as request does", async (world) => {
  const choices = ["--option", "Staging", "--option", "Live"];
  for (const [id, options, command, status, out] of [
    ["one", choices, ["answer", "one", " live"], 0, "Live\n"],
    ["many", [...choices, "--multiple"], ["answer", "many", "live, Staging"], 0, "Staging\nLive\n"],
    ["text", [], ["answer", "text", "$(id) *"], 0, "$(id) *\n"],
    ["no", choices, ["reject", "no", "-m", "Not now"], 1, ""],
  ]) {
    const asking = world.start(["planlatch", "ask", "Where?", "--id", id, ...options], {
      input: "",
    });
    await waitsFor(world, 1);
    await world.output(["planlatch", ...command]);
    const done = await asking.done;
    assert.deepEqual([done.status, done.out], [status, out], done.err);
  }
  const late = await world.cli("ask", "Where?", "--timeout", "0.01");
  assert.deepEqual([late.status, late.out], [3, ""]);
  assert.equal((await world.cli("ask", " ")).status, 2);
  await world.stopDaemon();
  assert.equal((await world.cli("ask", "Where?")).status, 4);
});

scenario("each kind takes only its own verbs and values", async (world) => {
  const agent = world.connect();
  await agent.ask(question({ requestId: "ques" }));
  const { result } = await agent.ask(permission({ requestId: "perm" }));
  await agent.request({ requestId: "plan" });
  for (const [args, cause] of [
    [["approve", "ques"], /planlatch answer/],
    [["answer", "ques", "Memcached"], /Redis, In-process/],
    [["answer", "ques", "Redis", "Redis"], /give 1 value/],
    [["answer", "perm", "yes"], /planlatch approve/],
    [["answer", "plan", "yes"], /planlatch approve/],
    [["approve", "perm", "--action", "autopilot"], /is for approving a plan/],
    [["approve", "perm", "--option", "never"], /not one of/],
    [["approve", "plan", "--keep-mode"], /priorMode/],
    [["hand-back", "perm"], /no dialog that waits/],
  ]) {
    const { status, err } = await world.cli(...args);
    assert.deepEqual([status, cause.test(err)], [2, true], `${args}: ${err}`);
  }
  const shown = await world.output(["planlatch", "show", "perm"]);
  assert.match(shown, /make deploy.*always: Allow Bash\(make \*\)/s);
  await world.output(["sh", "-c", shown.match(/planlatch approve .*/)[0]]);
  assert.deepEqual((await result).answer, { allowed: true });
});

scenario("people see every kind, and scripts only plans unless they ask", async (world) => {
  const agent = world.connect();
  const watch = (...args) => world.start(["planlatch", "watch", ...args]);
  const printId = ["--quiet", "--exec", "jq -r '.requestId // .state'"];
  const [people, script, wide, json] = [
    watch(),
    watch(...printId),
    watch(...printId, "--kind", "all"),
    watch("--json"),
  ];
  await until(async () => (await agent.sync()).uiClients === 4);
  await agent.ask(permission({ requestId: "perm" }, { detail: "make\x1b[2J" }));
  await agent.ask(question({ requestId: "ques" }));
  await agent.call("session.report", {
    agent: "a",
    sessionId: "s",
    state: "waiting",
    message: "Log in",
  });
  await agent.request({ requestId: "plan" });
  await until(() => [people, script, wide, json].every(({ out }) => /Plan|plan\n/.test(out)));
  assert.match(people.out, /make␛\[2J.*Which backend.*Log in/s);
  assert.deepEqual([script.out, wide.out], ["plan\n", "perm\nques\nwaiting\nplan\n"]);
  assert.equal(JSON.parse(json.out).method, "plan.requested");

  assert.match(
    await world.output(["planlatch", "list"]),
    /permission.*question.*plan.*terminal.*Log in/s,
  );
  assert.equal(await world.output(["planlatch", "status", "--count"]), "4\n");
  const exported = async (...args) =>
    (await world.output(["planlatch", "export", ...args])).match(/^\{/gm).length;
  assert.deepEqual([await exported(), await exported("--kind", "all")], [1, 3]);
  assert.deepEqual(
    [(await world.json("list")).length, (await world.json("list", "--kind", "Question")).length],
    [1, 1],
  );
});

scenario("sessions lists those that need a person first", async (world) => {
  const agent = world.connect();
  for (const [sessionId, state] of [
    ["a", "working"],
    ["b", "idle"],
    ["c", "waiting"],
  ])
    await agent.call("session.report", {
      agent: "bot",
      sessionId,
      state,
      message: `Said\x07 ${sessionId}`,
    });
  assert.match(
    await world.output(["planlatch", "sessions", "--seen"]),
    /waiting.*Said␇ c.*finished.*working/s,
  );
  assert.match(await world.output(["planlatch", "sessions"]), /waiting.*working.*idle/s);
});

scenario("a repository's worktrees and subfolders are one project", async (world) => {
  const git = (...args) =>
    world.output(["git", "-c", "user.name=t", "-c", "user.email=t@t", ...args]);
  await git("init", "-q", "-b", "main");
  await git("commit", "-q", "--allow-empty", "-m", "First");
  await git("worktree", "add", "-q", "-b", "fix/cart", world.path("tree"));
  await git("worktree", "add", "-q", "--detach", world.path("loose"));
  await git("clone", "-q", "--bare", ".", world.path("shop.git"));
  await git("-C", world.path("shop.git"), "worktree", "add", "-q", world.path("bare"), "main");
  world.write("tree/src/deep/file", "");
  const commit = (await git("rev-parse", "HEAD")).slice(0, 8);
  for (const [folder, ...origin] of [
    ["project", "project", "main"],
    ["tree/src/deep", "project", "fix/cart"],
    ["loose", "project", commit],
    ["bare", "shop", "main"],
    ["home", undefined, undefined],
  ]) {
    const argv = ["planlatch", "request", "--id", folder, "--timeout", "0.001"];
    await world.run(argv, { cwd: world.path(folder), input: "# Plan" });
    const { repo, branch } = await world.json("show", folder);
    assert.deepEqual([repo, branch], origin);
  }
  assert.equal((await world.json("list", "--all", "--project", "project")).length, 3);
});
