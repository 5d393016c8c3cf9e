import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { onDisk } from "../support/history.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

async function fill(world) {
  const ui = await world.ui();
  for (const [requestId, cwd, agent, planContent] of [
    ["cache", "/src/shop", "claude-code", "# Add a cache\nUse the Café's password xyzzyplugh"],
    ["login", "/src/shop/api", "copilot", '# Fix login\nCaching is "not" the cause'],
    ["waits", "/src/shopping", "copilot", "# Still waiting"],
  ]) {
    await ui.request({ requestId, cwd, agent, planContent });
  }
  await ui.respond("cache", { approved: true });
  await ui.call("plan.cancel", { requestId: "login" });
  await ui.call("prompt.report", { outcome: { prompt_kept: true }, detail: "xyzzyplugh" });
  return ui;
}

const ids = async (world, ...args) =>
  (await world.json("list", ...args)).map(({ requestId }) => requestId).join(" ");
scenario("list filters and searches", async (world) => {
  const day = (await (await fill(world)).get("waits")).createdAt.slice(0, 10);
  for (const [args, expected] of [
    [["--project", "Shop"], "cache"],
    [["--project", "/src/shop/"], "login cache"],
    [["--agent", "Copilot"], "waits login"],
    [["--state", "Cancelled"], "login"],
    [["--since", "1h", "--until", day], "waits login cache"],
    [["--until", "2001-01-01 09:00"], ""],
    [["--since", "2999-01-01T00:00:00+02:00"], ""],
    [["--search", "CACH"], "login cache"],
    [["--search", "cafe password"], "cache"],
    [["--search", '"not" OR (cause'], ""],
    [["--search", '"not" cause*'], "login"],
  ]) {
    assert.equal(await ids(world, "--all", ...args), expected, args.join(" "));
  }
  for (const date of ["01/02/2026", "01-02-03", "2026-02-30", "soon"]) {
    assert.match((await world.cli("list", "--since", date)).err, /is not a date/, date);
  }
});

scenario("list pages, and export writes whole records as JSON Lines", async (world) => {
  const ui = await fill(world);
  const [, cursor] = (await world.cli("list", "--all", "-n", "2")).err.match(/--cursor (\w+)/);
  assert.equal(await ids(world, "--all", "--cursor", cursor), "cache");
  const lines = async (...args) =>
    (await world.output(["planlatch", "export", ...args]))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  assert.deepEqual(await lines("--agent", "copilot"), [
    await ui.get("waits"),
    await ui.get("login"),
  ]);
  assert.equal((await lines("--prompts"))[0].detail, "xyzzyplugh");
});

scenario("delete takes the text out of every file, and spares pending plans", async (world) => {
  const ui = await fill(world);
  assert.equal(await ids(world, "--all", "--search", "xyzzyplugh"), "cache");
  assert.match((await world.cli("delete", "waits")).err, /is pending/);
  assert.equal((await world.cli("delete", "login", "unknown")).status, 2);
  assert.deepEqual(await world.json("delete", "login"), { plans: 1, prompts: 0 });
  assert.equal(onDisk(world, "xyzzyplugh"), true);
  assert.deepEqual(await world.json("delete", "--before", "now"), { plans: 1, prompts: 1 });
  await until(() => !onDisk(world, "zyplugh"));
  assert.equal(await ids(world, "--all"), "waits");

  await ui.respond("waits", { approved: false });
  await world.json("delete", "waits");
  await ui.request({ requestId: "after", summary: "reused position" });
  assert.equal(await ids(world, "--search", "reused"), "after");
});

scenario(
  "retention deletes old history, but no answer that is still to be collected",
  async (world) => {
    await fill(world);
    await world.stopDaemon();
    await world.startDaemon();
    await world.output(["planlatch", "approve", "waits"]);
    await world.stopDaemon();
    await world.startDaemon(["--retain", "0.000001"]);
    // Items and blocked prompts go in steps of their own.
    await until(async () => (await ids(world, "--all")) === "waits");
    await until(async () => !(await world.json("prompts")).length);
  },
);

scenario("a plan deleted during a backup is wiped once the backup ends", async (world) => {
  const ui = await fill(world);
  const backup = world.start(["sqlite3", `${world.stateDir}/planlatch.db`]);
  backup.stdin.write("BEGIN; SELECT 'reading' FROM sqlite_schema LIMIT 1;\n");
  await until(() => backup.out.includes("reading"));

  await ui.call("history.delete", { requestId: "cache" });
  assert.deepEqual(ui.notifications.at(-1).params, { requestIds: ["cache"], prompts: 0 });
  // Long enough for a daemon that tries only once to have tried.
  await delay(1500);
  assert.equal(onDisk(world, "password"), true);
  backup.stdin.end();
  await backup.done;
  await until(() => !onDisk(world, "password"));
});
