import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FAILURE, TurnAgent } from "../cli/turn_agent.mjs";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { build, scenario } from "../support/world.mjs";
import { startWeb } from "./browser.mjs";

const jsonLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

async function startBus(world) {
  const bus = world.start([
    "dbus-daemon",
    "--session",
    "--nofork",
    "--print-address",
    `--address=unix:path=${world.path("run/bus")}`,
  ]);
  await until(() => bus.out);
}

/** Gives a way to wait for the server's first calls, which has the server's `stop`. */
async function startServer(world, ...args) {
  const server = world.start([join(build, "tests/notification_server"), ...args]);
  await until(() => server.err);
  const calls = (count) =>
    until(
      () => [jsonLines(server.out)].find((list) => list.length === count),
      () => server.out,
    );
  return Object.assign(calls, { stop: () => server.kill() && server.done });
}

const startDesktop = (world) => startBus(world).then(() => startServer(world));
function click(world, number) {
  const service = "org.freedesktop.Notifications";
  const call = [service, "/org/freedesktop/Notifications", service, "Click", "u", `${number}`];
  return world.output(["busctl", "--user", "call", ...call]);
}

const shown = (number, body) => ({ shown: number, summary: "Plan to review in shop", body });

scenario(
  "--notify outlasts its server, and withdraws what it showed when it stops",
  async (world) => {
    await startBus(world);
    const ui = await world.ui();
    for (const summary of ["one", "two"])
      await ui.request({ requestId: summary, summary, cwd: "/shop" });
    const watch = world.start(["planlatch", "watch", "--notify"]);
    await until(() => watch.out.includes("two"));
    const first = await startServer(world);
    assert.deepEqual(await first(2), [shown(1, "one"), shown(2, "two")]);
    await first.stop();
    await ui.respond("one", { approved: true });
    await until(() => watch.out.includes("approved"));
    const second = await startServer(world);
    await second(1);
    watch.kill();
    assert.deepEqual(await second(2), [shown(1, "two"), { closed: 1 }]);
  },
);

scenario(
  "--notify names the host and shows any title, and a click or --exec has the link",
  async (world) => {
    const calls = await startDesktop(world);
    const { origin } = await startWeb(world);
    world.write("bin/xdg-open", `#!/bin/sh\necho "$1" >${world.path("opened")}\n`, 0o755);
    await (
      await world.ui()
    ).request({ requestId: "p", summary: "odd \uFFFF", cwd: "/shop", host: "far" });
    const argv = ["planlatch", "watch", "--notify", "--quiet", "--exec", 'echo "$PLANLATCH_LINK"'];
    const watch = world.start(argv, { env: { PATH: `${world.path("bin")}:${world.env.PATH}` } });
    assert.deepEqual(await calls(1), [
      { shown: 1, summary: "Plan to review in shop, on far", body: "odd ‹U+FFFF›" },
    ]);
    await click(world, 1);
    await until(() => watch.out && existsSync(world.path("opened")) && world.read("opened"));
    assert.deepEqual([world.read("opened"), watch.out], Array(2).fill(`${origin}/#/plan/p\n`));
  },
);

scenario("a click opens the page through the desktop portal, if there is one", async (world) => {
  await startBus(world);
  const calls = await startServer(world, "--portal");
  const [ui, { origin }] = [await world.ui(), await startWeb(world)];
  await ui.request({ requestId: "p" });
  world.start(["planlatch", "watch", "--notify", "--quiet"]);
  await calls(1);
  await click(world, 1);
  assert.deepEqual((await calls(2))[1], { opened: `${origin}/#/plan/p` });
});

scenario("--notify shows every kind of wait, and with --finished a turn's end", async (world) => {
  const calls = await startDesktop(world);
  const ui = await world.ui();
  const session = { agent: "bot", sessionId: "s", cwd: "/src/shop" };
  await ui.ask(question({ cwd: "/src/shop" }));
  world.start(["planlatch", "watch", "--notify", "--finished", "--quiet"]);
  await calls(1);
  await ui.ask(permission({ requestId: "p", cwd: "/src/shop" }));
  await ui.call("item.answer", { requestId: "p", answer: { allowed: true } });
  await ui.call("session.report", { ...session, state: "waiting", message: "Log in" });
  await ui.call("session.report", { ...session, state: "idle", message: "All done" });
  assert.deepEqual(await calls(6), [
    { shown: 1, summary: "Question in shop", body: "Which backend?" },
    { shown: 2, summary: "Permission to give in shop", body: "Bash: make deploy" },
    { closed: 2 },
    { shown: 3, summary: "Waiting in its terminal in shop", body: "Log in" },
    { closed: 3 },
    { shown: 4, summary: "Finished in shop", body: "All done" },
  ]);
});

scenario("--notify shows a turn once, and for as long as it waits", async (world) => {
  const calls = await startDesktop(world);
  const ui = await world.ui();
  world.start(["planlatch", "watch", "--notify", "--finished", "--quiet"]);
  await until(async () => (await ui.sync()).uiClients === 2);
  const agent = new TurnAgent(world, "s", { repo: "shop", cwd: "/src/shop-2" });
  await agent.end(FAILURE);
  await agent.work();
  await agent.end({ message: "<b>Done" });
  await ui.call("item.answer", { requestId: agent.turnId, answer: { dismissed: true } });
  await agent.ask({ quiet: true });
  await ui.ask(question({ cwd: "/src/shop" }));
  assert.deepEqual(await calls(5), [
    { shown: 1, summary: "Failed in shop (shop-2)", body: "429: rate limit" },
    { closed: 1 },
    { shown: 2, summary: "Finished in shop (shop-2)", body: "‹b›Done" },
    { closed: 2 },
    { shown: 3, summary: "Question in shop", body: "Which backend?" },
  ]);
});

scenario(
  "--notify shows plans and prompts as plain text, and withdraws an answered plan",
  async (world) => {
    assert.match((await world.cli("watch", "--notify")).err, /needs a desktop's session bus/);
    const calls = await startDesktop(world);

    const ui = await world.ui();
    await ui.request({
      requestId: "p",
      cwd: "/src/<b>shop",
      summary: '<a href="http://x">go</a> &amp; \x1b\u202e',
    });
    const watch = world.start(["planlatch", "watch", "--notify", "--quiet"]);
    await calls(1);
    await ui.call("prompt.report", {
      outcome: { kind: "stopped_by_hook", prompt_kept: true, reason: "<img src=x>" },
    });
    await ui.respond("p", { approved: true });
    assert.deepEqual(await calls(3), [
      {
        shown: 1,
        summary: "Plan to review in ‹b›shop",
        body: '‹a href="http://x"›go‹/a› ＆amp; ␛‹U+202E›',
      },
      {
        shown: 2,
        summary: "Prompt ended",
        body: "A hook stopped the turn before it began. The model will still see it on the next turn. ‹img src=x›",
      },
      { closed: 1 },
    ]);
    assert.equal(watch.out + watch.err, "");
  },
);

scenario("--exec gets each record on stdin, and survives a command that fails", async (world) => {
  const ui = await world.ui();
  const planContent = "$(touch owned) `touch owned`";
  await ui.request({ planContent });
  const watch = world.start([
    "planlatch",
    "watch",
    "--quiet",
    "--exec",
    'echo "[\\"$PLANLATCH_EVENT\\", $#]"; cat; false',
  ]);
  await until(() => watch.err);
  await ui.call("prompt.report", { outcome: { prompt_kept: true } });
  const [first, plan, second, prompt] = await until(() =>
    [jsonLines(watch.out)].find((list) => list.length === 4),
  );
  assert.deepEqual(
    [first, plan.planContent, second, prompt.outcome],
    [["plan.requested", 0], planContent, ["prompt.outcome", 0], { prompt_kept: true }],
  );
  assert.equal(existsSync(world.path("project/owned")), false);
  assert.equal(await world.output(["planlatch", "status", "--count"]), "1\n");
});
