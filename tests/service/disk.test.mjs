import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { SILENT, hookSession } from "../agents/hook_events.mjs";
import { capped, scenario } from "../support/world.mjs";

async function startOnSmallDisk(world) {
  mkdirSync(world.stateDir, { recursive: true });
  await world.output(["mount", "-t", "tmpfs", "-o", "size=2m", "none", world.stateDir]);
  world.defer(() => world.output(["umount", "--lazy", world.stateDir]));
  await world.startDaemon([], capped(world));
}

scenario(
  "on a full disk nothing is acknowledged, and all resumes once there is room",
  async (world) => {
    await startOnSmallDisk(world);
    const [ui, agent] = [await world.ui(), world.connect()];
    const { result } = await agent.request({ requestId: "before" });
    await world.run(["cp", "/dev/zero", `${world.stateDir}/filler`]);

    const full = { code: -32005, message: /disk is full/ };
    await assert.rejects(ui.respond("before", { approved: true }), full);
    await assert.rejects(agent.call("plan.request", { summary: "during" }), full);
    await assert.rejects(agent.call("prompt.report", { outcome: { prompt_kept: true } }), full);
    const approve = await world.cli("approve", "before");
    assert.equal(approve.status, 4);
    assert.match(approve.err, /disk is full\nNothing was changed/);
    assert.deepEqual(await hookSession(world).run("permissionrequest"), SILENT);
    assert.deepEqual(await ui.announced(), ["plan.requested before pending"]);

    rmSync(`${world.stateDir}/filler`);
    await ui.respond("before", { approved: false });
    assert.deepEqual((await result).response, { approved: false });
  },
  { daemon: false },
);

scenario(
  "a read-only state folder is a clear error, and its database is untouched",
  async (world) => {
    await startOnSmallDisk(world);
    await world.connect().request({ requestId: "kept" });
    await world.stopDaemon();
    const before = readFileSync(`${world.stateDir}/planlatch.db`);
    await world.output(["mount", "-o", "remount,ro", world.stateDir]);
    const { status, err } = await world.run([...capped(world), "planlatchd"]);
    assert.equal(status, 1);
    assert.match(err, /state folder .*: Read-only file system/);
    assert.deepEqual(readFileSync(`${world.stateDir}/planlatch.db`), before);
  },
  { daemon: false },
);
