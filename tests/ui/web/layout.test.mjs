// What matters is on the screen, and keys do what the page says.
import assert from "node:assert/strict";
import { permission } from "../../support/asks.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  feedbackField,
  openPlan,
  see,
  settled,
  showTab,
  useBrowser,
} from "../browser.mjs";
import { PHONE } from "../phone.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const steps = (count) =>
  Array.from({ length: count }, (_, at) => `Step ${at}. ${"word ".repeat(60)}`).join("\n\n");
const LONG = { requestId: "p", planContent: steps(30), canEdit: true };

/** All of it is in the window, with nothing over it. */
const isInSight = (locator) =>
  until(() =>
    locator.evaluate((element) => {
      const { top, bottom, x, width } = element.getBoundingClientRect();
      const isOnTop = (y) => element.contains(document.elementFromPoint(x + width / 2, y));
      return (
        top >= 0 &&
        bottom <= innerHeight &&
        (element.id === "hint" || [top + 2, bottom - 2].every(isOnTop))
      );
    }),
  );

scenario(
  "at 390 px, the fate of an answer is in sight, and no banner hides a button",
  async (world) => {
    const { page } = await openPlan(world, await openBrowser(world, PHONE), LONG);
    await page.route("**/api/answer", (route) => route.abort(), { times: 1 });
    await buttonNamed(page, "Answer").tap();
    await buttonNamed(page, "Approve").tap();
    await isInSight(page.getByText("Your answer did not arrive"));
    await world.stopDaemon();
    await see(page, "The daemon is away");
    await isInSight(buttonNamed(page, "Approve"));
    await world.startDaemon();
    await (await world.ui()).request(LONG);
    await buttonNamed(page, "Approve").click();
    await isInSight(page.getByText("It was approved"));
  },
);

scenario("at 390 px, a long prompt's hint is in sight, and a long grant fits", async (world) => {
  const options = [{ id: "all", label: `Allow Bash(${"make-everything".repeat(12)})` }];
  await (
    await world.ui()
  ).ask(permission({ requestId: "p" }, { detail: "true\n".repeat(99), options }));
  const page = await (await openBrowser(world, PHONE)).openTab("#/item/p");
  await settled(page);
  await page.keyboard.press("a");
  await isInSight(page.getByText("Read to the end"));
  await page.getByLabel("Allow Bash").check();
  const overflows = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length;
  assert.equal(await page.locator("html, label, button.good").evaluateAll(overflows), 0);
});

scenario("End goes to the end, and the Edit box is large and keeps its place", async (world) => {
  const { page } = await openPlan(world, await openBrowser(world), {
    ...LONG,
    planContent: steps(900),
  });
  await page.keyboard.press("End");
  await isInSight(page.locator(".passage", { hasText: "Step 899." }));
  await showTab(page, "Edit");
  const field = page.getByLabel("Plan text");
  assert.ok((await field.boundingBox()).height > page.viewportSize().height / 2);
  await field.evaluate((field) => (field.setSelectionRange(5000, 5004), (field.scrollTop = 900)));
  for (const tab of ["Plan", "Edit"]) await showTab(page, tab);
  await becomes(
    () => field.evaluate((field) => [field.selectionStart, field.scrollTop]),
    [5000, 900],
  );
});

scenario("a choice's key shows only while it works, and f keeps the pick", async (world) => {
  const { page, result } = await openPlan(world, await openBrowser(world), LONG);
  const hints = () => page.locator(".choice kbd:visible").allTextContents();
  await settled(page);
  assert.deepEqual(await hints(), []);
  // Its one meaning is the choice that shows it.
  for (const key of ["e", "Escape"]) await page.keyboard.press(key);
  assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "Plan");
  await page.keyboard.press("a");
  assert.ok((await hints()).includes("e"));
  await page.keyboard.type("2fGo on");
  await buttonNamed(page, "Approve with notes: implement unattended").click();
  assert.equal((await result).response.feedback, "Go on");
});

scenario("feedback of only spaces is not sent", async (world) => {
  const { page, result } = await openPlan(world, await openBrowser(world), LONG);
  await feedbackField(page).fill(" \n ");
  await buttonNamed(page, "Reject").click();
  assert.deepEqual((await result).response, { approved: false });
});
