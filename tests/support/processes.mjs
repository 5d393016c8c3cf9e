import { readFileSync, readdirSync } from "node:fs";

/** Empty once the process has gone. */
export function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export const allProcesses = () => readdirSync("/proc").map(Number).filter(Boolean);

export const isRunning = (pid) => /^State:\s+[^Z]/m.test(procFile(pid, "status"));

/** User and system time, in ticks of 10 ms: of the whole process, or of one of its threads. */
export function cpuTicks(pid, thread) {
  const fields = procFile(pid, thread ? `task/${thread}/stat` : "stat")
    .split(") ")[1]
    .split(" ");
  return Number(fields[11]) + Number(fields[12]);
}
