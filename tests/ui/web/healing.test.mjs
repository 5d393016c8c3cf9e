// A short failure heals, and a lasting one is named.
import assert from "node:assert/strict";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, openPlan, see, useBrowser } from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const PLAN = { requestId: "p", planContent: "# Add a cache" };

/** The stream stays up meanwhile, so no event tells the page to try again. */
const failOnce = (page, name) =>
  page.route(`**/api/${name}`, (route) => route.fulfill({ status: 503, body: "too slow" }), {
    times: 1,
  });

scenario(
  "a list, a search and an item that fail to load once come by themselves",
  async (world) => {
    const { page } = await openPlan(world, await openBrowser(world), PLAN);
    for (const [address, name] of [
      ["#/history", "items"],
      ["#/?q=cache", "matches"],
      ["#/plan/p", "open"],
    ]) {
      await failOnce(page, name);
      await page.evaluate((address) => (location.hash = address), address);
      await see(page, "too slow");
      await page.getByText("too slow").waitFor({ state: "detached" });
      await see(page, "Add a cache");
    }
  },
);

scenario(
  "the buttons work again after an answer and the check on it both failed",
  async (world) => {
    const { page, result } = await openPlan(world, await openBrowser(world), PLAN);
    await buttonNamed(page, "Approve").hover();
    await page.getByLabel("don't implement yet").check();
    for (const name of ["answer", "item"]) await failOnce(page, name);
    await page.locator("button.good").click();
    await see(page, "Your answer did not arrive");
    await page.locator("button.good").click();
    assert.equal((await result).response.selectedAction, "exit_only");
  },
);

scenario("an item that is damaged is not called deleted", async (world) => {
  const { page, ui } = await openPlan(world, await openBrowser(world), PLAN);
  await world.output([
    "sqlite3",
    "-cmd",
    ".timeout 5000",
    `${world.stateDir}/planlatch.db`,
    "UPDATE item_texts SET content = 'other'",
  ]);
  await ui.call("item.cancel", { requestId: "p" });
  await see(page, '"p" was damaged in the store');
  await page.reload();
  await see(page, '"p" was damaged in the store');
});
