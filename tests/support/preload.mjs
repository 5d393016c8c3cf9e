// Wrappers that start a program with a library preloaded, such as a slow disk or a wrong clock.
import { existsSync, rmSync } from "node:fs";
import { build } from "./world.mjs";

export const preloading = (name, ...settings) => [
  "env",
  `LD_PRELOAD=${build}/tests/lib${name}.so`,
  ...settings,
];

export function slowDisk(world) {
  const [gate, log] = [world.path("sync-gate"), world.path("sync-log")];
  return {
    wrapper: preloading("slow_disk", `SLOW_DISK_GATE=${gate}`, `SLOW_DISK_LOG=${log}`),
    /** Every sync hangs from now on, until `resume`. */
    hang: () => world.write("sync-gate", ""),
    resume: () => rmSync(gate, { force: true }),
    forget: () => rmSync(log, { force: true }),
    /** The syncs that have started. */
    syncs: () =>
      (existsSync(log) ? world.read("sync-log").split("\n").slice(0, -1) : []).map((line) => {
        const [thread, path] = line.split(" ");
        return { thread: Number(thread), path };
      }),
  };
}

export function wrongClock(world) {
  return {
    wrapper: preloading(
      "wrong_clock",
      `CLOCK_BACK_FILE=${world.path("clock-back")}`,
      `CLOCK_AHEAD_FILE=${world.path("clock-ahead")}`,
    ),
    setBackAnHour: () => world.write("clock-back", ""),
    skipHalfAMinute: () => world.write("clock-ahead", ""),
  };
}
