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

/** A process and all that is below it, parents first. */
export function processTree(pid) {
  const isChild = (other) => procFile(other, "status").includes(`\nPPid:\t${pid}\n`);
  return [pid, ...allProcesses().filter(isChild).flatMap(processTree)];
}

/** SIGKILL for each process of an agent's, and for none of planlatch's. */
export function killAgent(pid) {
  const isOwn = (each) =>
    /^\S*planlatch/.test(procFile(each, "cmdline").split("\0")[0].split("/").at(-1));
  for (const each of processTree(pid).filter((each) => !isOwn(each) && isRunning(each)))
    try {
      process.kill(each, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
}
