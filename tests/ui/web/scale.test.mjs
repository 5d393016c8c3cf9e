// The page with very many plans, and very long ones.
import assert from "node:assert/strict";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, commentOnLines, see, useBrowser } from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const steps = (count) =>
  Array.from({ length: count }, (_, at) => `- step **${at + 1}**\n`).join("");

scenario("1,000 pending plans", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const page = await openTab();
  await see(page, "Nothing is waiting");
  const results = Array.from({ length: 1000 }, (_, at) =>
    ui.call("plan.request", { requestId: `p${at}`, planContent: `# Task ${at}` }),
  );
  await see(page, "1,000 items");
  assert.equal(await page.title(), "(1000) planlatch");
  const titles = await page.locator(".row-title").allTextContents();
  assert.deepEqual(
    titles,
    results.map((_, at) => `Task ${at}`),
  );
  await page.getByRole("searchbox").fill("task 987");
  await page.getByRole("link", { name: "Task 987" }).click();
  await buttonNamed(page, "Approve").click();
  assert.equal((await results[987]).response.approved, true);

  await page.keyboard.press("h");
  await page.getByText("Show older items").click();
  await until(async () => (await page.locator(".row").count()) === 200);
});

scenario("a plan of 5,000 lines", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const planContent = steps(5000);
  await ui.request({ sessionId: "s", planContent: planContent.replace("**4000**", "old") });
  const { result } = await ui.request({ requestId: "p", sessionId: "s", planContent });
  const page = await openTab("#/plan/p");
  await commentOnLines(page, 4999, 5000, "the end");
  assert.equal(await page.locator(".rendered li").count(), 5000);
  await page.locator(".tabs").getByText("Changes").click();
  assert.deepEqual(await page.locator("del, ins").allTextContents(), [
    "- step old",
    "- step **4000**",
  ]);
  await buttonNamed(page, "Request changes").click();
  assert.match((await result).response.feedback, /^On lines 4999-5000 .*the end$/s);
});

scenario("a plan too long to render is shown as source, a stretch at a time", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await ui.request({ requestId: "p", planContent: `${"x\n".repeat(20_000)}last` });
  const page = await openTab("#/plan/p");
  for (const label of ["Show 10,001 more lines", "Show 1 more line"]) {
    await page.locator(".fold", { hasText: label }).click();
  }
  assert.equal(await page.locator(".line").last().textContent(), "last");
  assert.match(await page.locator(".strip").innerText(), /shown as source/);
});
