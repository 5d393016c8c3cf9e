// A state folder on a small file system of its own.
import { mkdirSync, statSync } from "node:fs";
import { until } from "../support/until.mjs";

const PAGE_BYTES = 4096;
const FRAME_BYTES = PAGE_BYTES + 24;

export async function mountSmallDisk(world, megabytes) {
  mkdirSync(world.stateDir, { recursive: true });
  await world.output(["mount", "-t", "tmpfs", "-o", `size=${megabytes}m`, "none", world.stateDir]);
  world.defer(() => world.output(["umount", "--lazy", world.stateDir]));
}

/** Fills it with the file `filler`, once a running daemon has no long log that it could free. */
export async function fillDisk(world) {
  const size = (name) => statSync(`${world.stateDir}/${name}`, { throwIfNoEntry: false })?.size;
  // The daemon counts a log's pages, without the header that each has in the file.
  const logBytes = () => Math.floor(size("planlatch.db-wal") / FRAME_BYTES) * PAGE_BYTES;
  const isSettled = () =>
    logBytes() < size("reserve") / 12 && size("search.db") !== 0 && !size("search.db-wal");
  if (world.daemon) await until(isSettled);
  await world.run(["cp", "/dev/zero", `${world.stateDir}/filler`]);
}
