// The answer form, as the terminal inbox draws it.
import assert from "node:assert/strict";
import { scenario } from "../../support/world.mjs";
import { openInbox } from "../inbox.mjs";

/** Opens the approval panel of the only plan. */
async function openPanel(world, plan) {
  const { result } = await world.connect().request(plan);
  const inbox = await openInbox(world);
  await inbox.step(["Enter"], "a approve");
  const screen = await inbox.step(["a"], "Enter approve");
  const confirm = async () => {
    await inbox.act("Enter", "was approved");
    return (await result).response;
  };
  return { inbox, screen, confirm };
}

scenario("a recommended autopilot is shown, and a, Enter does not choose it", async (world) => {
  const { screen, confirm } = await openPanel(world, {
    recommendedAction: "autopilot",
    actionNotes: { autopilot: "GRANTS everything" },
  });
  assert.deepEqual(await confirm(), { approved: true, selectedAction: "interactive" });
  assert.match(screen, /\( \) 2 implement unattended \(recommended\): GRANTS everything/);
});

scenario("where every action grants more, Enter waits for a choice", async (world) => {
  const { inbox, screen, confirm } = await openPanel(world, {
    actions: ["autopilot", "autopilot_fleet"],
  });
  assert.doesNotMatch(screen, /\(\*\)/);
  await inbox.act("Enter", "first pick what the agent may do");
  await inbox.step(["3"], "(*) 3 implement with subagents");
  assert.deepEqual(await confirm(), { approved: true, selectedAction: "autopilot_fleet" });
});

scenario("exit_only takes neither auto-approved edits nor deferring", async (world) => {
  const { inbox, confirm } = await openPanel(world, { canDefer: true });
  await inbox.step(["e"], "[x] e auto-approve edits");
  const screen = await inbox.step(["k"], /\(\*\).* don.t implement yet/);
  assert.deepEqual(await confirm(), { approved: true, selectedAction: "exit_only" });
  assert.doesNotMatch(screen, /auto-approve|defer/);
});

for (const [keys, shown, deferImplementation] of [
  [[], "[x] d defer", true],
  [["d"], "[ ] d defer", false],
]) {
  scenario(`with canDefer, ${shown} sends ${deferImplementation}`, async (world) => {
    const { inbox, confirm } = await openPanel(world, { canDefer: true });
    await inbox.step(keys, shown);
    assert.deepEqual(await confirm(), {
      approved: true,
      selectedAction: "interactive",
      deferImplementation,
    });
  });
}

scenario("no note pushes a toggle out of sight, even in the smallest window", async (world) => {
  const { inbox, screen } = await openPanel(world, {
    canDefer: true,
    actionNotes: { autopilot: "Long. ".repeat(150), interactive: "Also long. ".repeat(80) },
  });
  assert.match(screen, /\(\*\).* implement:.*\[ \] e auto-approve.*\[x\] d defer/s);
  await inbox.tmux("resize-window", "-x", "40", "-y", "12");
  await inbox.step(["e"], /\(\*\) 1 implement:.*\[x\] e auto-approve.*\[x\] d defer/s);
});

scenario("a cancelled panel forgets what was picked", async (world) => {
  const { inbox, confirm } = await openPanel(world, {});
  await inbox.step(["j", "e"], "[x] e auto-approve edits");
  await inbox.step(["q"], "a approve");
  await inbox.step(["a"], "Enter approve");
  assert.deepEqual(await confirm(), { approved: true, selectedAction: "interactive" });
});
