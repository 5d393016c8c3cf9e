// Each answer from planlatch, on the real interactive CLI.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { scenario } from "../../support/world.mjs";
import { PLAN, PLAN_MODEL, copilotScenarios, propose, sendPrompt } from "./start.mjs";

const EDITED = "# Add a queue\r\n\r\n1. EDITED étape 🚀\r\n";

const usual = copilotScenarios({ home: "moved" });

usual("interactive: the model gets the notes, and its edit asks", async (world, { propose }) => {
  const { ui, plan, answer, model, editAsks, confirmed } = await propose();
  assert.deepEqual(
    [plan.planContent, plan.summary, plan.agent, plan.cwd, plan.canEdit, plan.canDefer],
    [PLAN, "SUMMARY of it", "copilot", world.project, true, false],
  );
  assert.deepEqual(plan.actions, ["autopilot", "interactive", "exit_only"]);
  assert.deepEqual(Object.keys(plan.actionNotes).sort(), [...plan.actions].sort());
  assert.match(plan.terminal.tmuxPane, /^%\d+$/);
  assert.ok(model.planFile.startsWith(world.path("moved")), "COPILOT_HOME is honoured");
  await answer({ approved: true, feedback: "Keep the NOTED api" });
  const call = await model.after("exit");
  assert.match(call.told, /Plan approved.*Start implementing.*Keep the NOTED api/s);
  assert.equal(call.model, "base-model");
  assert.equal(await editAsks(), true);
  assert.equal((await confirmed()).applied, true);
  assert.equal((await ui.get(plan.requestId)).answeredElsewhere, undefined);
});

usual("an edited plan replaces the file, and the model gets it", async (_, { propose }) => {
  const { answer, model, editAsks, confirmed } = await propose();
  await answer({ approved: true }, { editedPlan: EDITED });
  assert.match((await model.after("exit")).told, /Plan approved.*replaces.*EDITED étape 🚀/s);
  assert.equal(readFileSync(model.planFile, "utf8"), EDITED);
  assert.equal(await editAsks(), true);
  assert.equal((await confirmed()).applied, true);
});

usual("a plan file that changed comes back as a new revision", async (_, { propose }) => {
  const { ui, plan, answer, model, editAsks, confirmed } = await propose();
  writeFileSync(model.planFile, "# Add a queue\n\n1. CHANGED step\n");
  await answer({ approved: true, selectedAction: "autopilot" });
  const revised = await ui.onePending(plan.requestId);
  const { applied, appliedReason } = await confirmed();
  assert.deepEqual([revised.revision, applied], [plan.revision + 1, false]);
  assert.match(appliedReason, /plan changed/);
  assert.match(revised.planContent, /CHANGED/);
  assert.equal(model.calls.at(-1).after, "plan");
  await ui.respond(revised.requestId, { approved: true });
  assert.match((await model.after("exit")).told, /in interactive mode.*CHANGED step/s);
  assert.equal(await editAsks(), true);
});

usual(
  "autoApproveEdits: a write outside the project and a command still ask",
  async (_, { propose }) => {
    const { answer, model, terminal, editAsks } = await propose({
      then: ["outside", "command"],
    });
    await answer({ approved: true, selectedAction: "interactive", autoApproveEdits: true });
    assert.match((await model.after("exit")).told, /in interactive mode/);
    assert.equal(await editAsks(), false);
    await terminal.see(/Allow path access.*outside\.txt/s);
    assert.equal(existsSync(model.outside), false);
    await terminal.press("1");
    await terminal.see(/perl -e.*Do you want to/s);
    assert.equal(model.calls.at(-1).after, "outside");
  },
);

async function assertAllowsAll(propose, selectedAction) {
  const fleet = selectedAction === "autopilot_fleet";
  const copilot = await propose({ fleet, then: ["outside", "command"] });
  const { plan, answer, model, terminal, editAsks, confirmed } = copilot;
  assert.match(plan.actionNotes[selectedAction], /Allow All/);
  assert.doesNotMatch(plan.actionNotes.interactive, /Allow All/);
  await answer({ approved: true, selectedAction });
  const call = await model.after("exit");
  assert.match(call.told, /in autopilot mode/);
  assert.deepEqual([call.model, /in fleet mode/.test(call.told)], ["base-model", fleet]);
  assert.equal(await editAsks(), false);
  assert.match((await model.after("outside")).told, /Created file/);
  assert.match((await model.after("command")).told, /^42/);
  await terminal.see("Autopilot · Allow All");
  assert.equal((await confirmed()).applied, true);
}

usual(
  "autopilot: Allow All, and the next plan's notes say that it stays",
  async (_, { propose }) => {
    await assertAllowsAll(propose, "autopilot");
    assert.match((await propose()).plan.actionNotes.interactive, /already has Allow All/);
  },
);

scenario("autoApproveEdits alone is autopilot with edits and nothing else", async (world) => {
  const { answer, model, terminal, editAsks } = await propose(world, {
    then: ["outside", "command"],
  });
  await answer({ approved: true, autoApproveEdits: true });
  assert.match((await model.after("exit")).told, /in autopilot mode/);
  assert.equal(await editAsks(), false);
  assert.match((await model.after("outside")).told, /Permission denied/);
  assert.match((await model.after("command")).told, /Permission denied/);
  await terminal.see("Autopilot · Manual Approval");
});

scenario("autopilot_fleet: Allow All, as its note says", (world) =>
  assertAllowsAll((script) => propose(world, script), "autopilot_fleet"),
);

const allowAll = copilotScenarios({ flags: ["--plan", "--allow-all"] });

allowAll("under --allow-all, every note says that nothing asks", async (_, { propose }) => {
  const { plan, answer, model } = await propose({ then: ["outside", "command"] });
  for (const note of Object.values(plan.actionNotes)) assert.match(note, /already has Allow All/);
  await answer({ approved: true });
  assert.match((await model.after("outside")).told, /Created file/);
  assert.match((await model.after("command")).told, /^42/);
});

allowAll(
  "exit_only: a command in the same message as the plan does not run",
  async (world, { propose }) => {
    const { answer, model, terminal, confirmed } = await propose({ batch: "command" });
    await answer({ approved: true, selectedAction: "exit_only" });
    assert.match((await model.after("exit")).told, /Wait for the user.*Plan mode does not permit/s);
    await terminal.see("open sidebar");
    assert.equal((await confirmed()).applied, true);
    assert.equal(existsSync(world.path("project/ran.txt")), false);
  },
);

const planModel = copilotScenarios({ settings: PLAN_MODEL });

planModel(
  "exit_only: the model is told to wait, and the session's model is back",
  async (_, { propose }) => {
    const { answer, model, terminal, edited, editAsks } = await propose();
    await answer({ approved: true, selectedAction: "exit_only", feedback: "NOTED for later" });
    assert.match((await model.after("exit")).told, /Wait for the user to prompt you.*NOTED/s);
    await terminal.see(/TURN-ENDED.*Interactive · Manual Approval/s);
    assert.equal(edited(), false);
    await sendPrompt(terminal, "GOAHEAD");
    assert.equal((await model.after("prompt", 1)).model, "base-model");
    assert.equal(await editAsks(), true);
  },
);

for (const deferImplementation of [true, undefined]) {
  planModel(
    `deferImplementation ${deferImplementation}: a fresh turn implements`,
    async (_, { propose }) => {
      const { plan, answer, model, editAsks, confirmed } = await propose();
      assert.deepEqual(
        [plan.canDefer, plan.planConfig.model, plan.sessionConfig.model],
        [true, "plan-model", "base-model"],
      );
      await answer(
        { approved: true, deferImplementation, feedback: "NOTED" },
        { editedPlan: EDITED },
      );
      const { told } = await model.after("exit");
      assert.match(told, /End your turn now.*Implement the approved plan.*EDITED.*NOTED/s);
      assert.equal(await editAsks(), true);
      assert.deepEqual(
        model.calls.map((call) => call.model),
        ["plan-model", "plan-model", "base-model"],
      );
      assert.equal((await confirmed()).applied, true);
    },
  );
}

planModel("deferImplementation false: the planning turn implements", async (_, { propose }) => {
  const { answer, model, terminal, editAsks } = await propose();
  await answer({ approved: true, deferImplementation: false });
  const call = await model.after("exit");
  assert.match(call.told, /Start implementing the plan now/);
  assert.equal(call.model, "plan-model");
  assert.equal(await editAsks(), true);
  await terminal.press("Enter");
  await terminal.see(/TURN-ENDED.*Interactive ·.*base-model/s);
});

planModel(
  "a rejection with feedback goes on planning; one without ends the turn",
  async (_, { propose }) => {
    const { ui, plan, answer, model, terminal, edited, confirmed } = await propose({
      plans: [PLAN, PLAN],
    });
    await answer({ approved: false, feedback: "Add TESTS first" });
    const call = await model.after("exit");
    assert.match(call.told, /not approved.*Add TESTS first/is);
    assert.equal(call.model, "plan-model");
    assert.equal((await confirmed()).applied, true);

    const again = await ui.onePending(plan.requestId);
    assert.deepEqual(
      [again.revision, again.previousRequestId],
      [plan.revision + 1, plan.requestId],
    );
    await ui.respond(again.requestId, { approved: false });
    await ui.recordWhen(again.requestId, ({ applied }) => applied);
    await terminal.see(/Operation cancelled.*Plan · Manual Approval/s);
    await sendPrompt(terminal, "JUSTTALK");
    const next = await model.after("exit", 1);
    assert.match(next.told, /JUSTTALK/);
    assert.deepEqual([next.model, edited()], ["plan-model", false]);
  },
);

for (const selectedAction of ["autopilot", "autopilot_fleet"]) {
  const fleet = selectedAction === "autopilot_fleet";

  for (const feedback of [undefined, "NOTED"]) {
    const name = `${selectedAction} after a plan model, ${feedback ? "with" : "without"} notes`;
    planModel(`${name}: the session's model implements`, async (_, { propose }) => {
      const { answer, model, editAsks } = await propose({ fleet });
      await answer({ approved: true, selectedAction, feedback });
      const call = await model.after("exit");
      // Copilot starts a deferred fleet itself, and the adapter any other fresh turn.
      assert.match(call.told, /End your turn now/);
      assert.equal(/Implement the approved plan/.test(call.told), !fleet, call.told);
      if (!fleet) assert.match(call.told, /Autopilot mode is currently active/);
      assert.deepEqual([call.model, /NOTED/.test(call.told)], ["base-model", Boolean(feedback)]);
      assert.equal(await editAsks(), false);
      const beforeEdit = model.calls.slice(0, model.calls.indexOf(await model.after("edit")));
      assert.equal(
        beforeEdit.some(({ told }) => told.includes("in fleet mode")),
        fleet,
      );
    });
  }
}
