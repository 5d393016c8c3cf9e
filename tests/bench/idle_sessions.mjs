// How often planlatch's processes wake while many sessions of a real agent have nothing to do.
import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { Claude } from "../conformance/drivers/claude.mjs";
import { Codex } from "../conformance/drivers/codex.mjs";
import { Copilot } from "../conformance/drivers/copilot.mjs";
import { ClaudeInEditor } from "../conformance/drivers/editor.mjs";
import { Gemini } from "../conformance/drivers/gemini.mjs";
import { OpenCode } from "../conformance/drivers/opencode.mjs";
import { Qwen } from "../conformance/drivers/qwen.mjs";
import { Trial } from "../conformance/trial.mjs";
import { procFile } from "../support/processes.mjs";

const SESSIONS = Number(process.env.BENCH_SESSIONS ?? 20);
const SETTLE_MS = 3000;
const IDLE_SECONDS = 10;

/** Each time that a thread has gone to sleep, it had woken. */
const sleepsOf = (pids) =>
  pids
    .flatMap((pid) =>
      readdirSync(`/proc/${pid}/task`).map((id) => procFile(pid, `task/${id}/status`)),
    )
    .reduce((sum, status) => sum + Number(status.match(/^voluntary_ctxt\D*(\d+)/m)[1]), 0);

async function wakeUpsPerSecond(trial, terminals) {
  const sessions = async () => (await trial.ui.call("session.list")).sessions;
  for (let count = 1; count <= SESSIONS; count++) {
    if (count > 1) await trial.agent.start();
    terminals.push(trial.agent.terminal);
    await trial.say();
    await trial.until(
      async () => (await sessions()).filter(({ state }) => state === "idle").length === count,
    );
  }
  await delay(SETTLE_MS);
  // Codex runs its server from the scratch home, whose path also has "planlatch".
  const pids = trial.world.processes(/^(\S*\/)?planlatchd? /);
  const before = sleepsOf(pids);
  await delay(IDLE_SECONDS * 1000);
  return [(sleepsOf(pids) - before) / IDLE_SECONDS, pids.length];
}

console.log(`## idle-sessions\nwake-ups a second, of the daemon and ${SESSIONS} idle sessions`);
for (const Driver of [Claude, Codex, Copilot, Gemini, OpenCode, Qwen, ClaudeInEditor]) {
  const trial = new Trial();
  const terminals = [];
  try {
    await trial.start(Driver);
    const [rate, processes] = await wakeUpsPerSecond(trial, terminals);
    const verdict = `(at most 0: ${rate ? "MISSED" : "met"})`;
    const name = `  ${Driver.title}, ${processes} processes`;
    console.log(`${name.padEnd(52)} ${rate.toFixed(2).padStart(13)}   ${verdict}`);
  } finally {
    // Some drivers wait for all their agent's processes when one of them is closed.
    await Promise.all(terminals.map((terminal) => terminal?.close()));
    await trial.world.close();
  }
}
console.log(`(took ${process.uptime().toFixed(0)} s)\n`);
