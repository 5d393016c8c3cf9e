import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { decisionOf, hookSession } from "../agents/hook_events.mjs";
import { procFile } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { releaseBuild, root, scenario } from "../support/world.mjs";
import { becomeUser, pendingPlans, startManager, startService } from "./user_manager.mjs";

const withUnits = (name, body) =>
  scenario(name, async (world) => body(world, await startService(world)), { daemon: false });

withUnits(
  "the first connection starts a hardened daemon, which reports its status",
  async (world, { property }) => {
    const units = [".socket", ".service", "-notify.service"].map((kind) =>
      world.path(`home/.local/share/systemd/user/planlatch${kind}`),
    );
    const verified = await world.run([
      "systemd-analyze",
      "--user",
      "verify",
      "--man=no",
      "--recursive-errors=no",
      ...units,
    ]);
    assert.deepEqual([verified.status, verified.err], [0, ""]);

    assert.equal(await property("ActiveState"), "inactive");
    for (const summary of ["a", "b", "c"])
      world.start(["planlatch", "request", "--socket", world.agentSocket, "--summary", summary], {
        input: "",
      });
    await until(async () => (await property("StatusText")) === "3 items pending");
    assert.deepEqual(
      (await world.json("list")).map(({ via }) => via),
      ["agent", "agent", "agent"],
    );
    assert.equal((await world.cli("list", "--socket", world.agentSocket)).status, 2);
    assert.match(procFile(await property("MainPID"), "status"), /NoNewPrivs:\s+1\nSeccomp:\s+2/);
    for (const path of [world.socket, world.agentSocket, `${world.stateDir}/planlatch.db`])
      assert.equal(statSync(path).mode & 0o777, 0o600);

    const byHand = await world.run(["planlatchd", "--state-dir", world.path("other")]);
    assert.match(byHand.err, /already listening/);
    assert.equal((await world.json("status")).pending, 3);
  },
);

withUnits(
  "20 waiting hooks ride out a restart, a crash, a freeze and an upgrade",
  async (world, { systemctl, property }) => {
    const sessions = Array.from({ length: 20 }, (_, i) => `session-${i}`);
    const hooks = sessions.map((session) => hookSession(world, session).run("permissionrequest"));
    const plans = await pendingPlans(world, 20);
    const daemon = world.path("home/.local/bin/planlatchd");
    for (const disturb of [
      () => systemctl("restart", "planlatch.service"),
      (pid) => process.kill(pid, "SIGKILL"),
      (pid) => process.kill(pid, "SIGSTOP"),
      async () => {
        await world.output(["sh", "-c", 'cp "$0" "$0.new" && mv "$0.new" "$0"', daemon]);
        await systemctl("restart", "planlatch.socket", "planlatch.service");
      },
    ]) {
      const pid = Number(await property("MainPID"));
      await disturb(pid);
      await until(
        async () =>
          ![0, pid].includes(Number(await property("MainPID"))) &&
          (await property("ActiveState")) === "active",
      );
      assert.deepEqual(await world.json("list"), plans);
    }
    for (const { requestId, sessionId } of plans)
      await world.output(["planlatch", "reject", requestId, "-m", `for ${sessionId}.`]);
    for (const [i, hook] of hooks.entries())
      assert.ok(decisionOf(await hook).message.endsWith(`for ${sessions[i]}.`));
  },
);

withUnits(
  "a daemon that cannot start says why, and comes up once it can",
  async (world, { systemctl, property }) => {
    await world.output([
      "sh",
      "-c",
      'mkdir -p "$0" && yes | head -c 8192 >"$0/planlatch.db"',
      world.stateDir,
    ]);
    await systemctl("start", "--no-block", "planlatch.service");
    await until(async () => /not a database/.test(await property("StatusText")));
    await world.output(["mv", `${world.stateDir}/planlatch.db`, world.path("damaged.db")]);
    await until(async () => (await property("ActiveState")) === "active");
  },
);

scenario(
  "log lines carry a priority when stderr is the journal's stream",
  async (world) => {
    const script =
      "exec 2>log; JOURNAL_STREAM=$(stat -c %d:%i log) exec planlatchd --state-dir /proc/none";
    await world.run(["sh", "-c", script]);
    assert.match(world.read("project/log"), /^<3>cannot make/);
  },
  { daemon: false },
);

withUnits(
  "the file system protection in the service page works",
  async (world, { systemctl, property }) => {
    await world.output(["planlatch", "status"]);
    const [, dropIn] = readFileSync(`${root}/docs/guides/service.md`, "utf8").match(
      /```ini\n(.*?)```/s,
    );
    world.write("home/.config/systemd/user/planlatch.service.d/protect.conf", dropIn);
    await systemctl("daemon-reload");
    await systemctl("restart", "planlatch.service");
    assert.match(procFile(await property("MainPID"), "mounts"), /^\S+ \/usr \S+ ro,/m);
    assert.equal((await world.cli("request", "--summary", "s", "--timeout", "0.01")).status, 3);
  },
);

scenario(
  "setup links the units of a prefix where systemd does not look, and --remove stops them",
  async (world) => {
    await world.output(["cmake", "--install", releaseBuild, "--prefix", world.path("odd prefix")]);
    await startManager(world, await becomeUser(world));
    const planlatch = world.path("odd prefix/bin/planlatch");
    await world.output([planlatch, "setup"]);
    assert.match(await world.output([planlatch, "doctor"]), /^ok +service: enabled/m);
    await world.output([planlatch, "setup", "--remove"]);
    assert.equal((await world.run([planlatch, "status"])).status, 4);
  },
  { daemon: false },
);
