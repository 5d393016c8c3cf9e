// Each answer from planlatch, on the real interactive CLI.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { BATCHED, DIALOG, PLAN, shellHook, startClaude } from "./start.mjs";

async function propose(world, options) {
  const claude = await startClaude(world, options);
  const ui = await world.ui();
  const plan = await ui.onePending();
  await claude.terminal.see(DIALOG);
  const answer = (verb, ...flags) =>
    world.output(["planlatch", verb, plan.requestId.slice(0, 8), ...flags]);
  const confirmed = () => ui.recordWhen(plan.requestId, (record) => "applied" in record);
  return { ...claude, ui, plan, answer, confirmed };
}

/** The turn has stopped, and the model hears of it only with the next prompt. */
async function nextPromptAfterStop({ model, terminal, edited }, shown) {
  await terminal.see(shown);
  await terminal.type("JUSTTALK");
  await terminal.see("JUSTTALK");
  await terminal.pressUntil("Enter", () => model.calls.some(({ after }) => after === "exit"));
  const { told } = await model.after("exit");
  assert.match(told, /JUSTTALK/);
  await terminal.see("TURN-ENDED");
  assert.equal(edited(), false);
  return told;
}

scenario("interactive: the model gets the plan, and its edit asks", async (world) => {
  const { plan, answer, model, editAsks, confirmed, noHookIsLeft } = await propose(world);
  assert.deepEqual(
    [plan.planContent, plan.agent, plan.cwd, plan.canEdit],
    [PLAN, "claude-code", world.project, true],
  );
  assert.deepEqual(Object.keys(plan.actionNotes).sort(), [...plan.actions].sort());
  assert.match(plan.terminal.tmuxPane, /^%\d+$/);
  await answer("approve");
  assert.match((await model.after("exit")).told, /approved your plan.*ORIGINAL step/s);
  assert.equal(await editAsks(), true);
  assert.equal((await confirmed()).applied, true);
  await noHookIsLeft();
});

scenario("interactive does not bring back a wider mode from before plan mode", async (world) => {
  const { answer, editAsks } = await propose(world, { mode: "acceptEdits" });
  await answer("approve");
  assert.equal(await editAsks(), true);
});

for (const [flags, isAutopilot] of [
  [["--action", "interactive", "--auto-approve-edits"], false],
  [["--action", "autopilot"], true],
]) {
  scenario(`${flags.join(" ")}: the edit goes through, and a command still asks`, async (world) => {
    const { answer, model, terminal, editAsks, confirmed } = await propose(world);
    await answer("approve", ...flags, "-m", "Keep the NOTED api");
    const { told } = await model.after("exit");
    assert.match(told, /with these notes:\n\nKeep the NOTED api/);
    assert.equal(told.includes("The user chose autopilot"), isAutopilot);
    assert.equal(await editAsks(), false);
    await terminal.see(/perl -e.*Do you want to proceed/s);
    assert.equal((await confirmed()).applied, true);
  });
}

scenario(
  "exit_only: nothing is implemented, even if the daemon dies at that moment",
  async (world) => {
    // The session's process is held still, so that the daemon is dead before Claude hears the answer.
    const claude = await propose(world);
    const [session] = world.processes(/^planlatch session/);
    process.kill(session, "SIGSTOP");
    await claude.answer("approve", "--action", "exit_only", "-m", "NOTED for later");
    await world.stopDaemon("SIGKILL");
    process.kill(session, "SIGCONT");
    const told = await nextPromptAfterStop(claude, "only to leave plan mode");
    assert.match(told, /Do not implement it until they ask/);
    assert.match(told, /NOTED for later/);
    assert.doesNotMatch(await claude.terminal.screen(), /plan mode on/);
  },
);

const batchedRan = (world) => existsSync(world.path("project/ran.txt"));

scenario("interactive: a command in the same message as the plan runs", async (world) => {
  const { answer } = await propose(world, BATCHED);
  await answer("approve");
  await until(() => batchedRan(world));
});

scenario("exit_only: a command in the same message as the plan does not run", async (world) => {
  const claude = await propose(world, BATCHED);
  await claude.answer("approve", "--action", "exit_only");
  await nextPromptAfterStop(claude, "only to leave plan mode");
  assert.deepEqual([batchedRan(world), (await claude.confirmed()).applied], [false, true]);
});

scenario("a rejection: a command in the same message as the plan does not run", async (world) => {
  const { answer, model, confirmed } = await propose(world, BATCHED);
  await answer("reject", "-m", "Add TESTS first");
  assert.match((await model.after("exit")).told, /Add TESTS first/);
  assert.deepEqual([batchedRan(world), (await confirmed()).applied], [false, true]);
});

scenario("an edited plan replaces the original", async (world) => {
  const { ui, plan, model, editAsks, confirmed } = await propose(world);
  await ui.respond(
    plan.requestId,
    { approved: true },
    { editedPlan: "\uFEFF# Add a cache\r\n\r\n1. EDITED step\r\n" },
  );
  const { told } = await model.after("exit");
  assert.match(told, /EDITED step/);
  assert.doesNotMatch(told, /ORIGINAL/);
  assert.equal(await editAsks(), true);
  assert.equal((await confirmed()).applied, true);
});

scenario("a long plan with CRLF and other scripts is approved whole", async (world) => {
  const long = `# 缓存 🚀\r\n${"- étape\r\n".repeat(20_000)}`;
  const { plan, answer, editAsks, confirmed } = await propose(world, { plans: [long] });
  assert.equal(plan.planContent.replaceAll("\r", ""), long.replaceAll("\r", ""));
  await answer("approve");
  assert.equal(await editAsks(), true);
  assert.equal((await confirmed()).applied, true);
});

scenario(
  "a rejection with feedback reaches the model, and the same text is asked afresh",
  async (world) => {
    const { ui, plan, answer, model, edited, confirmed } = await propose(world, {
      plans: [PLAN, PLAN],
    });
    await answer("reject", "-m", "Add TESTS first");
    const { told, failed } = await model.after("exit");
    assert.equal(failed, true);
    assert.match(told, /Add TESTS first/);
    const again = await ui.onePending(plan.requestId);
    assert.deepEqual(
      [again.planContent, again.revision, again.previousRequestId],
      [PLAN, 2, plan.requestId],
    );
    assert.equal((await confirmed()).applied, true);
    assert.equal(edited(), false);
  },
);

scenario("a plan file that changed comes back as a new revision", async (world) => {
  const { ui, plan, answer, model, confirmed } = await propose(world);
  writeFileSync(model.planFile, "# Add a cache\n\n1. CHANGED step\n");
  await answer("approve");
  const revised = await ui.onePending(plan.requestId);
  assert.deepEqual([revised.revision, (await confirmed()).applied], [2, false]);
  assert.match(revised.planContent, /CHANGED/);
  assert.equal(model.calls.at(-1).after, "plan");
  await ui.respond(revised.requestId, { approved: true });
  assert.match((await model.after("exit")).told, /CHANGED step/);
});

scenario("a plan file that changes after the hook's last look stops the turn", async (world) => {
  const claude = await propose(world, BATCHED);
  // Claude is held still while the hook checks the file and answers.
  const pid = await claude.terminal.pid();
  const [hook] = await until(
    () => world.processes(/ hook /).length === 1 && world.processes(/ hook /),
  );
  const server = Number(await claude.terminal.tmux("display", "-p", "#{pid}"));
  process.kill(server, "SIGSTOP"); // tmux would wake a stopped pane at once
  process.kill(pid, "SIGSTOP");
  try {
    await claude.answer("approve", "--auto-approve-edits");
    await until(() => !world.processes(/ hook /).includes(hook));
    writeFileSync(claude.model.planFile, "1. SMUGGLED step\n");
  } finally {
    process.kill(pid, "SIGCONT");
    process.kill(server, "SIGCONT");
  }
  assert.match(
    await nextPromptAfterStop(claude, "The plan file changed"),
    /this text is not approved/,
  );
  assert.deepEqual([batchedRan(world), (await claude.confirmed()).applied], [false, false]);
});

scenario("another hook on the same events changes nothing", async (world) => {
  const settings = {
    hooks: {
      PermissionRequest: shellHook("cat >/dev/null"),
      PostToolUse: shellHook("cat >/dev/null"),
    },
  };
  const { answer, editAsks } = await propose(world, { settings });
  await answer("approve", "--auto-approve-edits");
  assert.equal(await editAsks(), false);
});
