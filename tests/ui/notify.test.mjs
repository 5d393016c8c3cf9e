import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { build, scenario } from "../support/world.mjs";

const jsonLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** Starts a bus and a notification server. Gives a way to wait for the server's first calls. */
async function startDesktop(world) {
  const bus = world.start([
    "dbus-daemon",
    "--session",
    "--nofork",
    "--print-address",
    `--address=unix:path=${world.path("run/bus")}`,
  ]);
  await until(() => bus.out);
  const server = world.start([join(build, "tests/notification_server")]);
  await until(() => server.err);
  return (count) =>
    until(
      () => [jsonLines(server.out)].find((list) => list.length === count),
      () => server.out,
    );
}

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
