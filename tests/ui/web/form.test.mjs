// The page draws the same answer form as the terminal inbox.
import assert from "node:assert/strict";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, openPlan, ready, see, useBrowser } from "../browser.mjs";
import { openInbox } from "../inbox.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const approvedAs = (selectedAction, more) => ({ approved: true, selectedAction, ...more });

async function review(world, offer) {
  const { page, result } = await openPlan(world, await openBrowser(world), {
    ...offer,
    requestId: "p",
  });
  await ready(page, "Reject");
  return { page, response: async () => (await result).response };
}

scenario("the model's recommendation is shown, and not preselected", async (world) => {
  const { page, response } = await review(world, {
    recommendedAction: "autopilot",
    actionNotes: { autopilot: "Allows all tools." },
  });
  const recommended = page.getByRole("radio", { name: /unattended.*recommended.*Allows all/i });
  assert.equal(await recommended.isChecked(), false);
  await buttonNamed(page, "Approve").click();
  assert.deepEqual(await response(), approvedAs("interactive"));
});

scenario("where every choice grants more, the person has to pick one", async (world) => {
  const { page, response } = await review(world, { actions: ["autopilot", "autopilot_fleet"] });
  assert.equal(await page.getByRole("radio", { checked: true }).count(), 0);
  await see(page, "first pick");
  await page.keyboard.type("A\n");
  await page.getByRole("radio", { name: "with subagents" }).check();
  await buttonNamed(page, "Approve: implement with subagents").click();
  assert.deepEqual(await response(), approvedAs("autopilot_fleet"));
});

scenario("exit only turns the toggles off, whatever they were", async (world) => {
  const { page, response } = await review(world, { canDefer: true });
  await page.getByRole("checkbox", { name: "Auto-approve edits" }).check();
  await page.getByRole("radio", { name: "don't implement yet" }).check();
  assert.equal(await page.getByRole("checkbox", { disabled: true }).count(), 2);
  await buttonNamed(page, "Approve: don't implement yet").click();
  assert.deepEqual(await response(), approvedAs("exit_only"));
});

scenario("what was picked by key is undone with the answer that it began", async (world) => {
  const { page, response } = await review(world, {});
  await ready(page, "Approve");
  await page.keyboard.type("a2e");
  assert.equal(await page.getByRole("radio", { name: /^implement unattended/i }).isChecked(), true);
  await page.keyboard.press("Escape");
  await page.keyboard.type("a3x");
  await page.keyboard.press("Escape");
  await page.keyboard.type("a\n");
  assert.deepEqual(await response(), approvedAs("interactive"));
});

scenario("the same keys give the same answer as in the terminal inbox", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const [page, inbox] = [await openTab(), await openInbox(world)];
  const cases = [
    [{ recommendedAction: "autopilot" }, "a", approvedAs("interactive")],
    [{}, "a2e", approvedAs("autopilot", { autoApproveEdits: true })],
    [{}, "ae0", approvedAs("exit_only")],
    [{ canDefer: true }, "a0ed1", approvedAs("interactive", { deferImplementation: true })],
    [{ canDefer: true }, "ad3", approvedAs("autopilot_fleet", { deferImplementation: false })],
    [{ canDefer: true }, "a0", approvedAs("exit_only")],
    [{}, "r", { approved: false }],
  ];
  for (const [index, [offer, keys, expected]] of cases.entries()) {
    const inTerminal = await ui.request({ ...offer, planContent: `# Case ${index}` });
    await inbox.see(`Case ${index}`);
    await inbox.step(["Enter"], "a approve");
    await inbox.answer(keys[0], [...keys.slice(1)]);

    const onPage = await ui.request({ ...offer, planContent: `# Twin ${index}` });
    await page.keyboard.press("i");
    await page.getByRole("link", { name: `Twin ${index}` }).click();
    await ready(page, "Approve");
    await ready(page, "Reject");
    await page.keyboard.type(`${keys}\n`);
    const results = [await inTerminal.result, await onPage.result];
    assert.deepEqual(
      results.map(({ response }) => response),
      [expected, expected],
      keys,
    );
    await see(page, "This plan has ended");
    await inbox.see("Nothing is waiting");
  }
});
