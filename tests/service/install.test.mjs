import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { decisionOf, sample } from "../agents/hook_events.mjs";
import {
  releaseBuild,
  releasedBuild,
  requireReleasedBuild,
  root,
  scenario,
} from "../support/world.mjs";
import { becomeUser, pendingPlans, startManager } from "./user_manager.mjs";

requireReleasedBuild();

const event = JSON.stringify(sample("hook-permissionrequest"));

async function hideCheckout(world, asRoot) {
  await asRoot("mount", "-t", "tmpfs", "none", root);
  world.defer(() => world.output(["umount", root], { asRoot: true }));
}

async function runMainJob(world, meanwhile = async () => {}) {
  const { hooks } = JSON.parse(
    await world.output(["planlatch", "hook", "claude-code", "--print-settings"]),
  );
  const { command, args } = hooks.PermissionRequest[0].hooks[0];
  const hook = world.run([command, ...args], { input: event });
  const [{ requestId }] = await pendingPlans(world, 1);
  await meanwhile();
  await world.output(["planlatch", "approve", requestId]);
  assert.equal(decisionOf(await hook).behavior, "allow");
}

scenario(
  "the .deb runs the main job for a user who is not root, and can be removed",
  async (world) => {
    await world.output([
      "cpack",
      "--config",
      `${releaseBuild}/CPackConfig.cmake`,
      "-B",
      world.project,
    ]);
    const deb = world.path(
      `project/${readdirSync(world.project).find((name) => name.endsWith(".deb"))}`,
    );
    const depends = await world.output(["dpkg-deb", "--field", deb, "Depends"]);
    for (const library of ["libuv1", "libjansson4", "libsqlite3-0", "libsodium23"])
      assert.ok(depends.includes(library), depends);
    const contents = await world.output(["dpkg-deb", "--contents", deb]);
    for (const file of [
      "bin/planlatch-setup",
      "man1/planlatch.1",
      "completions/planlatch",
      "include/planlatch/planlatch.h",
    ])
      assert.ok(contents.includes(file), file);

    const asRoot = await becomeUser(world);
    await asRoot("dpkg", "--install", deb);
    await hideCheckout(world, asRoot);
    const { systemctl } = await startManager(world, asRoot);
    await systemctl("enable", "--now", "planlatch.socket");
    await runMainJob(world);
    assert.match(
      await world.output(["pkg-config", "--libs", "planlatch"]),
      /-lplanlatch.*-ljansson/,
    );
    await asRoot("dpkg", "--purge", "planlatch");
    assert.equal(existsSync("/usr/bin/planlatch"), false);
  },
  { daemon: false },
);

scenario(
  "a clone installs to ~/.local, works once the clone is gone, and uninstalls",
  async (world) => {
    const gitConfig = world.write("gitconfig", "[safe]\ndirectory = *\n");
    await world.output(["git", "clone", "--quiet", `file://${root}`, "clone"], {
      env: { GIT_CONFIG_GLOBAL: gitConfig },
    });
    const asRoot = await becomeUser(world);
    await hideCheckout(world, asRoot);
    const { systemctl } = await startManager(world, asRoot);
    // Unoptimised and at a low priority, so that the compiler starves no test beside this one.
    await world.output(["nice", "clone/install.sh"], { env: { CMAKE_BUILD_TYPE: "None" } });
    const installed = readFileSync(
      world.path("project/clone/build/install_manifest.txt"),
      "utf8",
    ).split("\n");
    await world.output(["mv", "clone", "away"]);
    assert.equal((await systemctl("is-enabled", "planlatch.socket")).trim(), "enabled");
    await runMainJob(world);

    await world.output(["mv", "away", "clone"]);
    await world.output(["clone/install.sh", "--uninstall"]);
    assert.ok(installed.some((file) => file.endsWith("planlatch.service")));
    assert.deepEqual(installed.filter(existsSync), []);
    assert.equal(existsSync(`${world.stateDir}/planlatch.db`), true);
  },
  { daemon: false, timeout: 600_000 },
);

scenario(
  "an install over the released version keeps a waiting agent, and its history",
  async (world) => {
    const prefix = world.path("home/.local");
    await world.output(["cmake", "--install", releasedBuild, "--prefix", prefix]);
    const asRoot = await becomeUser(world);
    const { systemctl, property } = await startManager(world, asRoot);
    await systemctl("enable", "--now", "planlatch.socket");
    await runMainJob(world);
    const oldDaemon = await property("MainPID");

    await runMainJob(world, async () => {
      await asRoot("cmake", "--install", releaseBuild, "--prefix", prefix);
      await hideCheckout(world, asRoot);
      await world.output(["planlatch", "setup"]);
      assert.notEqual(await property("MainPID"), oldDaemon);
    });
    const history = await world.json("list", "--all");
    assert.deepEqual(
      history.map(({ state, kind }) => `${state} ${kind}`),
      ["answered plan", "answered plan"],
    );
  },
  { daemon: false },
);
