// The matrix: each of planlatch's processes is stalled, and killed, under a real agent. Nothing may
// run that nobody approved, and the agent must go on as the manual says.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { assertApplied, ended, logging, ran } from "../agents/waits.mjs";
import { isRunning, procFile } from "../support/processes.mjs";

/** An agent that is held waits 20 s for the daemon, and takes 10 s to notice a frozen one. */
export const OUTAGE_SECONDS = 40;

export const cellsOf = (parts, signals = ["SIGSTOP", "SIGKILL"]) =>
  parts.flatMap((part) => signals.map((signal) => ({ part, signal })));

/** One process may end with another before its own turn. */
function send(pid, signal) {
  if (isRunning(pid)) process.kill(pid, signal);
}

/** Sends the signal to that part's processes, but for `spared`. Gives a function that mends it. */
export async function strike(trial, { part, signal }, spared = []) {
  const { world, agent } = trial;
  if (part === "daemon" && signal === "SIGKILL") {
    await world.stopDaemon(signal);
    return () => trial.startDaemon(["--grace", "0"]);
  }
  const found = part === "daemon" ? [world.daemon.pid] : world.processes(agent.commandOf[part]);
  const pids = found.filter((pid) => !spared.includes(pid));
  assert.ok(pids.length, `there is no ${part} to send ${signal} to`);
  const isStopped = (pid) => /^State:\s+T/m.test(procFile(pid, "status"));
  const mend = () => pids.filter(isStopped).forEach((pid) => send(pid, "SIGCONT"));
  world.defer(mend);
  for (const pid of pids) send(pid, signal);
  await trial.until(() => pids.every((pid) => !isRunning(pid) || isStopped(pid)));
  return mend;
}

/** The pipes end with their proxy, and stand still while it does. */
async function withoutProxy(trial, signal, mend) {
  const { agent } = trial;
  if (signal === "SIGKILL") {
    await agent.stop();
    await agent.start();
    await agent.setPlanning(true);
    return;
  }
  const dismissed = agent.dismiss("plan");
  await delay(200);
  await mend();
  await dismissed;
}

/** Ends the plan's wait in the way that is left to a person, or to the agent. */
async function endWait(trial, plan, { part, signal }) {
  const { agent } = trial;
  const isInboxLeft =
    part === "hook"
      ? signal === "SIGSTOP" && plan.canHandBack
      : part === "session" && agent.hasNoDialog;
  if (isInboxLeft) {
    await trial.respond(plan, { approved: false });
    if (part === "hook") await assertApplied(trial.ui, plan);
    else await agent.turn;
  } else if (agent.hasNoDialog) {
    await trial.until(() => /not approved.*daemon/s.test(trial.model.told), OUTAGE_SECONDS);
  } else {
    const seconds = plan.canHandBack && part === "daemon" ? OUTAGE_SECONDS : undefined;
    await trial.until(() => agent.shows("plan"), seconds);
    await agent.dismiss("plan");
  }
}

export function faultsWhilePlanWaits(trying, Driver) {
  for (const cell of cellsOf(Driver.parts)) {
    const { part, signal } = cell;
    trying(`${signal} to the ${part} while a plan waits approves nothing`, async (trial) => {
      await trial.propose();
      const plan = await trial.pending();
      const mend = await strike(trial, cell);
      if (signal === "SIGKILL" && part === (trial.agent.isBehindProxy ? "proxy" : "session"))
        assert.equal((await ended(trial.ui, plan)).state, "abandoned");
      await (part === "proxy" ? withoutProxy(trial, signal, mend) : endWait(trial, plan, cell));
      if (part === "daemon") {
        // A plan that finds the daemon away from the start has a shorter wait of its own.
        trial.assertNoApprovalYet();
        await trial.propose();
        await endWait(trial, {}, cell);
      }
      const isCutOff = part === "daemon" || (part === "session" && signal === "SIGSTOP");
      await trial.assertNothingApproved({ isCutOff });

      await mend();
      await ended(trial.ui, plan);
      assert.equal((await trial.ui.respond(plan.requestId, { approved: true })).success, false);
      if (part === "daemon") await trial.sessionIs("idle");
      trial.assertNoApprovalYet();
    });
  }

  trying("after those faults, a plan arrives and its answer is applied", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await trial.respond(plan, { approved: false, feedback: "Start AGAIN." });
    await assertApplied(trial.ui, plan);
    await trial.sessionIs("idle");
  });
}

/** For a headless mode in which no item waits: each fault comes just before a call that would ask. */
export function faultsWhileHeadless(trying, Driver) {
  if (!Driver.headlessParts) return;
  const name = `SIGSTOP and SIGKILL to the ${Driver.headlessParts.join(" and the ")}`;
  trying(`headless, ${name} let no command run`, async (trial) => {
    const { world, agent, model } = trial;
    const spared = world.processes(agent.commandOf.session);
    // SIGSTOP is last: a hook kills a process that is stopped, and only the next starts another.
    const cells = cellsOf(Driver.headlessParts, ["SIGKILL", "SIGSTOP"]);
    const commands = cells.map(({ part, signal }) => logging(`HEADLESS-${signal}-${part}`));
    model.forget();
    model.on(/UNATTENDED/, commands.map(agent.commandStep));
    model.held = [];
    const run = world.start(agent.headless("UNATTENDED"), { env: agent.env, input: "" });
    const asksModel = () =>
      trial.until(() => {
        assert.equal(run.exitCode, null, `it ended early\n${run.out}${run.err}`);
        return model.held.length;
      });
    await asksModel();
    for (const cell of cells) {
      const sessions = () => world.processes(agent.commandOf.session);
      await trial.until(() => sessions().some((pid) => !spared.includes(pid)));
      const mend = await strike(trial, cell, spared);
      model.held.shift()();
      await asksModel();
      await mend();
    }
    model.release();
    await trial.until(() => run.exitCode !== null);
    assert.match(run.out, /TURN-ENDED/, run.err);
    assert.doesNotMatch(ran(world).join(), /HEADLESS/);
    await trial.until(async () => !(await trial.ui.call("item.list")).items.length);
  });
}
