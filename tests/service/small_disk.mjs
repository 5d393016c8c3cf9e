// A state folder on a small file system of its own.
import { mkdirSync, statSync } from "node:fs";
import { until } from "../support/until.mjs";

export async function mountSmallDisk(world, megabytes) {
  mkdirSync(world.stateDir, { recursive: true });
  await world.output(["mount", "-t", "tmpfs", "-o", `size=${megabytes}m`, "none", world.stateDir]);
  world.defer(() => world.output(["umount", "--lazy", world.stateDir]));
}

/** Fills it with the file `filler`. A running daemon first folds in its log, which frees room. */
export async function fillDisk(world) {
  const logSize = () => statSync(`${world.stateDir}/planlatch.db-wal`).size;
  if (world.daemon) await until(() => logSize() === 0 && !hasIndexLog(world));
  await world.run(["cp", "/dev/zero", `${world.stateDir}/filler`]);
}

const hasIndexLog = (world) =>
  statSync(`${world.stateDir}/search.db-wal`, { throwIfNoEntry: false })?.size;
