// The released commands, against today's daemon.
import assert from "node:assert/strict";
import { SILENT, decisionOf, hookSession } from "../agents/hook_events.mjs";
import { pendingItems } from "../agents/waits.mjs";
import { permission } from "../support/asks.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { releasedBin, requireReleasedBuild, scenario } from "../support/world.mjs";

requireReleasedBuild();

const withReleasedCommands = (name, body) =>
  scenario(name, (world) => {
    world.env.PATH = `${releasedBin}:${world.env.PATH}`;
    return body(world);
  });

const jsonLines = (text) => text.match(/.*\n/g)?.map((line) => JSON.parse(line)) ?? [];

withReleasedCommands("request, status, list, show, approve and reject", async (world) => {
  const planlatch = (...args) => world.output(["planlatch", ...args]);
  for (const [answer, status, response] of [
    [["reject", "-m", "Smaller"], 1, { approved: false, feedback: "Smaller" }],
    [["approve"], 0, { approved: true, selectedAction: "interactive" }],
    [["approve", "--action", "exit_only"], 5, { approved: true, selectedAction: "exit_only" }],
  ]) {
    const input = `# Add a cache\n\nExit with ${status}.\n`;
    const request = world.run(["planlatch", "request", "--session", "s"], { input });
    const { requestId } = await world.connect().onePending();
    assert.equal(await planlatch("status", "--count"), "1\n");
    const [, shortId] = (await planlatch("list")).match(/^(\w{8}) +project .* Add a cache$/m);
    assert.match(await planlatch("show", shortId), new RegExp(`Exit with ${status}`));
    await planlatch(...answer, shortId);
    const done = await request;
    assert.deepEqual(
      [done.status, JSON.parse(done.out)],
      [status, { requestId, state: "answered", response }],
    );
    assert.equal((await world.cli("approve", shortId)).status, 3);
  }
  const [last] = await world.json("list", "--all");
  assert.match(await planlatch("show", last.requestId, "--diff"), /-.*with 0.*\n.*\+.*with 5/);
  assert.equal((await world.cli("request", "--summary", "s", "--timeout", "0.05")).status, 3);
});

withReleasedCommands("ask, answer, a permission prompt and sessions", async (world) => {
  const planlatch = (...args) => world.output(["planlatch", ...args]);
  const ui = await world.ui();
  const asked = planlatch("ask", "Where?", "--option", "staging", "--id", "where");
  await pendingItems(ui);
  await planlatch("answer", "where", "staging");
  assert.equal(await asked, "staging\n");

  const { result } = await ui.ask(permission({ requestId: "make", agent: "a", sessionId: "s" }));
  assert.match(await planlatch("show", "make"), /make deploy/);
  await ui.call("session.report", { agent: "a", sessionId: "s", state: "working" });
  assert.match(await planlatch("sessions"), /waiting/);
  await planlatch("approve", "make", "--option", "always");
  assert.deepEqual((await result).answer, { allowed: true, optionId: "always" });
});

withReleasedCommands("approve --edit", async (world) => {
  const plan = { requestId: "abcd", planContent: "one\n", canEdit: true };
  const { result } = await world.connect().request(plan);
  const env = { EDITOR: "sed -i s/one/two/" };
  await world.output(["planlatch", "approve", "abcd", "--edit"], { env });
  assert.equal((await result).editedPlan, "two\n");
});

withReleasedCommands("search, export, prompts and delete", async (world) => {
  const ui = await world.ui();
  for (const requestId of ["cache", "queue"]) {
    await ui.request({ requestId, planContent: `# Add a ${requestId}` });
    await ui.respond(requestId, { approved: true });
  }
  const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason: "Holds a password" };
  await ui.call("prompt.report", { outcome });
  const exported = async (...args) =>
    jsonLines(await world.output(["planlatch", "export", ...args]));

  await until(async () => !(await ui.call("plan.list", { search: "queue" })).indexing);
  const found = await world.json("list", "--all", "--search", "queu");
  assert.deepEqual(
    found.map(({ requestId }) => requestId),
    ["queue"],
  );
  assert.deepEqual(await exported(), [await ui.get("queue"), await ui.get("cache")]);
  assert.deepEqual((await exported("--prompts"))[0].outcome, outcome);
  assert.match(await world.output(["planlatch", "prompts"]), /Holds a password/);

  await world.output(["planlatch", "delete", "cache"]);
  assert.deepEqual(await exported(), [await ui.get("queue")]);
  await world.output(["planlatch", "delete", "--before", "2999-01-01"]);
  assert.deepEqual([await exported(), await exported("--prompts")], [[], []]);
});

withReleasedCommands("watch, as text and as JSON", async (world) => {
  const watchers = [[], ["--json"]].map((flags) => world.start(["planlatch", "watch", ...flags]));
  const ui = world.connect();
  await until(async () => (await ui.sync()).uiClients === watchers.length);
  await world.ui(ui);
  await ui.request({ requestId: "first", summary: "First plan" });
  await ui.respond("first", { approved: true });
  await ui.call("history.delete", { requestId: "first" });
  const { id } = await ui.call("prompt.report", { outcome: { prompt_kept: true } });
  await ui.call("prompt.markSeen", { through: id });
  await ui.request({ requestId: "last", summary: "Last plan" });

  for (const watch of watchers) await until(() => /Last plan.*\n/.test(watch.out));
  const [plain, json] = watchers;
  assert.match(plain.out, /First plan.*approved.*Last plan/s);
  assert.deepEqual(
    jsonLines(json.out)
      .map(({ method }) => method)
      .filter((method) => method !== "plan.updated"),
    ["plan.requested", "plan.completed", "prompt.outcome", "plan.requested"],
  );
  assert.deepEqual([plain.err, json.err], ["", ""]);
});

withReleasedCommands("the Claude Code hook, on either socket", async (world) => {
  const ui = await world.ui();
  for (const socket of [world.socket, world.agentSocket]) {
    world.env.PLANLATCH_SOCKET = socket;
    const hook = hookSession(world);
    const propose = async () => {
      await hook.run("pretooluse");
      const waiting = hook.run("permissionrequest");
      return [waiting, (await ui.onePending()).requestId];
    };

    const [approved, first] = await propose();
    await ui.respond(first, { approved: true });
    assert.equal(decisionOf(await approved).behavior, "allow");
    await hook.run("posttooluse");
    await ui.recordWhen(first, ({ applied }) => applied);

    const [answeredInDialog, second] = await propose();
    await hook.run("posttooluse");
    assert.deepEqual(await answeredInDialog, SILENT);
    await ui.recordWhen(second, ({ answeredElsewhere }) => answeredElsewhere?.approved);
  }
});

withReleasedCommands("the Copilot adapter's bridge", async (world) => {
  const ui = await world.ui();
  const bridge = world.start(["planlatch", "hook", "copilot"]);
  const send = (command) => bridge.stdin.write(`${JSON.stringify(command)}\n`);
  send({ ask: { planContent: "# Add a cache", sessionId: "s" } });
  const { requestId } = await ui.onePending();
  await ui.respond(requestId, { approved: true });
  const { result } = await until(() => jsonLines(bridge.out)[0]);
  assert.equal(result.response.approved, true);
  send({ confirm: "applied" });
  await ui.recordWhen(requestId, ({ applied }) => applied);
});

withReleasedCommands("the review page's server", async (world) => {
  const plan = { requestId: "p1", planContent: "# Add a cache" };
  const { result } = await world.connect().request(plan);
  const web = world.start(["planlatch", "web"]);
  await until(() => web.out.endsWith("\n"));
  const call = async (name, params) => {
    const url = new URL(`api/${name}`, web.out.trim());
    const body = JSON.stringify(params);
    const response = await fetch(url, { method: "POST", headers: { Origin: url.origin }, body });
    assert.equal(response.status, 200, await response.clone().text());
    return response.json();
  };

  const [{ requestId, title, createdAt }] = (await call("list", {})).plans;
  assert.deepEqual([requestId, title], ["p1", "Add a cache"]);
  assert.match(JSON.stringify((await call("open", { requestId })).text), /Add a cache/);
  const draft = { feedback: "Smaller" };
  await call("draft.save", { requestId, baseVersion: 0, draft });
  assert.deepEqual((await call("draft.get", { requestId })).draft, draft);
  const response = { approved: false, ...draft };
  assert.deepEqual(await call("answer", { requestId, createdAt, response }), { success: true });
  assert.deepEqual((await result).response, response);
});

withReleasedCommands("the terminal inbox", async (world) => {
  const inbox = await Terminal.open(world, ["planlatch"]);
  await inbox.see("Nothing is waiting");
  const { result } = await world
    .connect()
    .request({ planContent: "# Add a cache\n\nNever evict." });
  await inbox.see("Add a cache");
  await inbox.press("Enter");
  await inbox.see("Never evict.");
  await inbox.press("f");
  await inbox.see("Ctrl-J new line");
  await inbox.enter("Go ahead");
  await inbox.see("a approve");
  await inbox.press("a");
  await inbox.see("Enter approve");
  await inbox.press("Enter");
  await inbox.see("was approved");
  assert.deepEqual((await result).response, {
    approved: true,
    selectedAction: "interactive",
    feedback: "Go ahead",
  });
});
