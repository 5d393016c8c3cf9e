// approve and reject answer only the text that was read, and send what they always have.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { Terminal } from "../support/terminal.mjs";
import { scenario } from "../support/world.mjs";
import { detachedEditor, heldEditor } from "../ui/editors.mjs";

const RANDOM_ID = "3fa85f64-1111-4111-8111-111111111111";
const PLAN = { requestId: "deploy", planContent: "to staging\n", canEdit: true };

/** The command line that `show` ends with, less any [optional] part. */
async function printedCommand(world, id, verb = "approve") {
  const shown = await world.output(["planlatch", "show", "--", id]);
  return shown.match(new RegExp(`^ {2}(planlatch ${verb} [^[\\n]*)`, "m"))[1];
}

async function reuseId(world, ui) {
  await ui.call("plan.cancel", { requestId: "deploy" });
  await world.output(["planlatch", "delete", "deploy"]);
  await ui.request({ ...PLAN, planContent: "to production\n" });
}

const stateOf = async (ui, id) => (await ui.get(id)).state;

scenario("an agent cannot take over the command that show prints", async (world) => {
  const [agent, ui] = [world.connect(world.agentSocket), await world.ui()];
  await agent.request({ requestId: RANDOM_ID });
  const command = await printedCommand(world, "3fa85f64");
  await agent.request({ requestId: "3fa85f64", planContent: "# Plan\nand more" });
  await world.output(["sh", "-c", command]);
  assert.deepEqual(
    [await stateOf(ui, RANDOM_ID), await stateOf(ui, "3fa85f64")],
    ["answered", "pending"],
  );
});

for (const requestId of ["3fa85f64", "3fa85f64-2222-4222-8222-222222222222"]) {
  scenario(`the id ${requestId} cannot take over a list's short id`, async (world) => {
    const [agent, ui] = [world.connect(world.agentSocket), await world.ui()];
    await agent.request({ requestId: RANDOM_ID });
    assert.match(await world.output(["planlatch", "list"]), /^3fa85f64 /m);
    await agent.request({ requestId });
    const { status, err } = await world.cli("approve", "3fa85f64");
    assert.equal(status, 2);
    assert.match(err, /more than one item/);
    assert.match(await world.output(["planlatch", "list"]), new RegExp(`^${RANDOM_ID} `, "m"));

    await agent.call("plan.cancel", { requestId: RANDOM_ID });
    assert.equal((await world.cli("approve", "3fa85f64")).status, 2);
    assert.equal(await stateOf(ui, requestId), "pending");
  });
}

for (const verb of ["approve", "reject"]) {
  scenario(`the ${verb} that show prints is refused once its id is reused`, async (world) => {
    const ui = await world.ui();
    await ui.request(PLAN);
    const command = await printedCommand(world, "deploy", verb);
    await reuseId(world, ui);
    const { status, err } = await world.run(["sh", "-c", command]);
    assert.deepEqual([status, await stateOf(ui, "deploy")], [2, "pending"]);
    assert.match(err, /now names another plan/);
  });
}

scenario("the command that show prints works for any id", async (world) => {
  const ui = await world.ui();
  for (const requestId of ["--edit", "it's;$(exit)", "a\\", "*"]) {
    await ui.request({ requestId });
    await world.output(["sh", "-c", await printedCommand(world, requestId)]);
    assert.equal(await stateOf(ui, requestId), "answered");
  }
});

scenario("--digest takes only a whole digest", async (world) => {
  const ui = await world.ui();
  await ui.request(PLAN);
  const { digest } = await ui.get("deploy");
  for (const given of ["", digest.slice(0, 8), `${digest.slice(1)}g`]) {
    const { status, err } = await world.cli("approve", "deploy", "--digest", given);
    assert.equal(status, 2);
    assert.match(err, /all 64 hex digits/);
  }
  await world.output(["planlatch", "approve", "deploy", "--digest", digest.toUpperCase()]);
});

scenario(
  "approve --edit is refused if the id is reused while the editor is open",
  async (world) => {
    const [ui, editor] = [await world.ui(), heldEditor(world)];
    await ui.request(PLAN);
    const approve = world.run(["planlatch", "approve", "deploy", "--edit"], { env: editor.env });
    await editor.opened();
    await reuseId(world, ui);
    editor.close();
    const { status, err } = await approve;
    assert.deepEqual([status, await stateOf(ui, "deploy")], [2, "pending"]);
    assert.equal(
      readFileSync(err.match(/Your edit is in (.*)/)[1], "utf8"),
      "to staging\nedited\n",
    );
  },
);

scenario("approve --edit with EDITOR=true approves nothing, and keeps the file", async (world) => {
  const ui = await world.ui();
  await ui.request(PLAN);
  const { status, err } = await world.run(["planlatch", "approve", "deploy", "--edit"], {
    env: { EDITOR: "true" },
  });
  assert.deepEqual([status, await stateOf(ui, "deploy")], [2, "pending"]);
  assert.equal(readFileSync(err.match(/no change to (\S+\.md)/)[1], "utf8"), PLAN.planContent);
});

for (const [name, saved, typed, status, editedPlan] of [
  ["Enter approves what was saved since", "later\n", "", 0, "later\n"],
  ["y approves the plan unchanged", undefined, "y", 0, undefined],
  ["y does not pass over what was saved since", "later\n", "y", 2, undefined],
  ["n approves nothing", undefined, "n", 2, undefined],
]) {
  scenario(`after an editor that returns at once, ${name}`, async (world) => {
    const [ui, editor] = [await world.ui(), detachedEditor(world)];
    await ui.request(PLAN);
    const command = 'planlatch approve deploy --edit; echo "exit $?"; cat';
    const terminal = await Terminal.open(world, ["sh", "-c", command], { env: editor.env });
    await terminal.see("or n to stop");
    if (saved) writeFileSync(await editor.file(), saved);
    await terminal.press(...typed, "Enter");
    await terminal.see(`exit ${status}`);
    const plan = await ui.get("deploy");
    assert.deepEqual([plan.state, plan.editedPlan], [status ? "pending" : "answered", editedPlan]);
  });
}

scenario("each released approve line sends what it always has", async (world) => {
  const ui = await world.ui();
  const edits = { autoApproveEdits: true };
  for (const [index, [options, response]] of [
    ["", { selectedAction: "interactive" }],
    ["--auto-approve-edits", { selectedAction: "autopilot", ...edits }],
    ["--action interactive --auto-approve-edits", { selectedAction: "interactive", ...edits }],
    ["--action exit_only --auto-approve-edits", { selectedAction: "exit_only", ...edits }],
    ["--action autopilot", { selectedAction: "autopilot" }],
    ["--defer -m go", { selectedAction: "interactive", deferImplementation: true, feedback: "go" }],
    ["--d", { selectedAction: "interactive", deferImplementation: true }],
  ].entries()) {
    const requestId = `plan-${index}`;
    const { result } = await ui.request({
      requestId,
      canDefer: true,
      recommendedAction: "autopilot",
    });
    await world.output(["sh", "-c", `planlatch approve ${requestId} ${options}`]);
    assert.deepEqual((await result).response, { approved: true, ...response }, options);
  }
});

scenario("show and a bare approve say that it does not ask to defer", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "could", canDefer: true, recommendedAction: "autopilot" });
  await ui.request({ requestId: "cannot" });
  const shown = await world.output(["planlatch", "show", "could"]);
  assert.match(await world.output(["planlatch", "approve", "could"]), /did not ask to defer/);
  assert.match(shown, /interactive \(default\).*\n.*autopilot \(recommended\)/);
  assert.match(shown, /--defer: .*\n.*--no-defer: .*does not ask to defer/);
  for (const verb of ["show", "approve"])
    assert.doesNotMatch(await world.output(["planlatch", verb, "cannot"]), /defer/);
});

scenario("--no-defer sends what the form sends with deferring off", async (world) => {
  const { result } = await world.connect().request({ requestId: "deploy", canDefer: true });
  const both = await world.cli("approve", "deploy", "--defer", "--no-defer");
  assert.equal(both.status, 2);
  assert.match(both.err, /not both/);
  await world.output(["planlatch", "approve", "deploy", "--no-defer"]);
  assert.equal((await result).response.deferImplementation, false);
});
