// A real `systemd --user`, for a user who is not root. Needs tests/support/scratch-system.
import { existsSync } from "node:fs";
import { until } from "../support/until.mjs";
import { World, releaseBuild } from "../support/world.mjs";

const USER = "planlatch-tester";

/** From here on, the world starts its programs as that user. `asRoot` runs one as before. */
export async function becomeUser(world) {
  const asRoot = (...argv) => world.output(argv, { asRoot: true });
  await asRoot("chown", "-R", USER, world.dir);
  const setpriv = ["setpriv", "--reuid", USER, "--regid", USER, "--clear-groups"];
  world.start = (argv, { asRoot: keepRoot, ...options } = {}) =>
    World.prototype.start.call(world, keepRoot ? argv : [...setpriv, ...argv], options);
  world.env.PATH = `${world.path("home/.local/bin")}:/usr/bin:/bin:/usr/sbin:/sbin`;
  world.defer(() => delete world.start);
  return asRoot;
}

export async function startManager(world, asRoot) {
  const delegated = ["", "cgroup.procs", "cgroup.subtree_control", "cgroup.threads"];
  await asRoot("chown", USER, ...delegated.map((name) => `/sys/fs/cgroup/${name}`));
  const manager = world.start(["/lib/systemd/systemd", "--user"], { stdio: "ignore" });
  world.defer(() => manager.kill() && manager.done);
  await until(() => existsSync(world.path("run/systemd/private")));
  const systemctl = (...args) => world.output(["systemctl", "--user", ...args]);
  const property = async (name) =>
    (await systemctl("show", "--value", "-p", name, "planlatch.service")).trim();
  return { systemctl, property };
}

export const installInHome = (world) =>
  world.output(["cmake", "--install", releaseBuild, "--prefix", world.path("home/.local")]);

/** The shipped units, installed under ~/.local and enabled. */
export async function startService(world) {
  await installInHome(world);
  const manager = await startManager(world, await becomeUser(world));
  await manager.systemctl("enable", "--now", "planlatch.socket");
  return manager;
}

export const pendingPlans = (world, count) =>
  until(async () => [await world.json("list")].find((plans) => plans.length === count));
