// Whole reviews on the page.
import assert from "node:assert/strict";
import { PLAN, startClaude } from "../../agents/claude/start.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import {
  buttonNamed,
  commentOnLines,
  draftBecomes,
  feedbackField,
  lineNumber,
  ready,
  see,
  selectWords,
  showTab,
  useBrowser,
} from "../browser.mjs";
import { firstRevision, otherPlans, promptReports, secondRevision } from "../sample_plans.mjs";

const openBrowser = useBrowser({ skipsGuard: true });

scenario("plan, comments, rejection, revision, diff, approval", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const page = await openTab();
  await see(page, "planlatch doctor");
  const first = await ui.request(firstRevision);
  await page.getByRole("link", { name: /Retry failed.*payments.*claude-code.*laptop/ }).click();
  await page.getByRole("heading", { name: "Steps", level: 2 }).waitFor();
  assert.match(await page.title(), /^\(1\) Retry failed/);
  const plan = page.getByRole("article");
  const count = (selector) => plan.locator(selector).count();
  assert.deepEqual(
    await Promise.all(["ol > li", "tbody tr", "pre code", "li input", "li :checked"].map(count)),
    [4, 3, 2, 3, 1],
  );
  const address = page.url();

  await selectWords(page, "every 30 seconds");
  await buttonNamed(page, "Comment").click();
  await page.keyboard.type("back off");
  await buttonNamed(page, "Done").click();
  await showTab(page, "Source");
  await commentOnLines(page, 17, 19, "too many files");
  await feedbackField(page).fill("Nearly.");
  await buttonNamed(page, "Request changes").click();
  const { response } = await first.result;
  assert.equal(response.approved, false);
  assert.match(
    response.feedback,
    /^Nearly\.\n\nOn line 9 .*“every 30 seconds”: back off.*lines 17-19/s,
  );
  await see(page, "It was rejected, from planlatch-web.");
  await draftBecomes(ui, {}, "3fa85f64");

  const second = await ui.request({ ...secondRevision, summary: "Retry with backoff" });
  await buttonNamed(page, "Open revision 2").click();
  await showTab(page, "Changes");
  assert.equal(page.url(), address);
  assert.match(
    await page.locator(".since").innerText(),
    /since revision 1.*Retry failed.*Nearly\./s,
  );
  const removed = page.locator(".line.del", { hasText: "Retry every 30 seconds" });
  assert.match(await removed.locator("+ .card").innerText(), /back off/);
  assert.match(await page.locator("ins").first().innerText(), /Back off from 30 seconds/);
  await page
    .getByRole("button", { name: /unchanged lines/ })
    .first()
    .click();
  await see(page, "A delivery that gets a 5xx");
  await page.getByRole("radio", { name: /^implement unattended/ }).check();
  await page.getByRole("checkbox", { name: "Auto-approve edits" }).check();
  await buttonNamed(page, "Approve: implement unattended").click();
  assert.deepEqual((await second.result).response, {
    approved: true,
    selectedAction: "autopilot",
    autoApproveEdits: true,
  });
});

scenario(
  "the real Claude Code revises its plan, and implements it once approved",
  async (world) => {
    const page = await (await openBrowser(world)).openTab();
    const plans = [PLAN, PLAN.replace("ORIGINAL", "REVISED")];
    const { model, editAsks } = await startClaude(world, { plans });
    await page.getByRole("link", { name: "Add a cache" }).click();
    await commentOnLines(page, 3, 3, "Say how it EXPIRES");
    await buttonNamed(page, "Request changes").click();
    await buttonNamed(page, "Open revision 2").click();
    assert.ok(
      model.calls.some(({ told }) => /> 1\. ORIGINAL step\n\nSay how it EXPIRES/.test(told)),
    );
    await showTab(page, "Changes");
    assert.deepEqual(await page.locator("del, .card-text, ins").allInnerTexts(), [
      "1. ORIGINAL step",
      "Say how it EXPIRES",
      "1. REVISED step",
    ]);
    await page.getByRole("radio", { name: /^implement unattended/ }).check();
    await buttonNamed(page, "Approve: implement unattended").click();
    assert.equal(await editAsks(), false);
    assert.ok(model.calls.some(({ told }) => /approved your plan.*REVISED step/s.test(told)));
  },
);

scenario("a review by keyboard alone, whose comments go as notes", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await ui.request(otherPlans[0]);
  const { result } = await ui.request(otherPlans[1]);
  const page = await openTab();
  await see(page, "2 items");
  await press("j", "j", "Enter");
  await ready(page, "Approve");
  await press("j", "j", "J", "c");
  await page.keyboard.type("twice");
  await press("Control+Enter", "A", "Enter");
  const { response } = await result;
  assert.equal(response.approved, true);
  assert.match(response.feedback, /^On lines 3-4 .*twice$/s);
  await see(page, "It was approved");
  await press("n");
  await page.getByRole("heading", { name: "Cache product lookups 5d20a1c0" }).waitFor();
});

scenario("a shift-click extends a comment to a range", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await ui.request(firstRevision);
  const page = await openTab("#/plan/3fa85f64");
  await lineNumber(page, 8).click();
  await lineNumber(page, 10).click({ modifiers: ["Shift"] });
  assert.deepEqual(await page.locator(".card strong").allInnerTexts(), ["On lines 8–10"]);
});

scenario(
  "an edit starts from the raw text, and is approved only while it is shown",
  async (world) => {
    const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
    const { result } = await ui.request({
      requestId: "p",
      planContent: "# Plan\n\na\u200Bb\n",
      canEdit: true,
    });
    const page = await openTab("#/plan/p");
    await showTab(page, "Edit");
    const field = page.getByLabel("Plan text");
    const edited = `${await field.inputValue()}mine\u202E\n`;
    await field.fill("");
    await see(page, "cannot be approved");
    await field.fill(edited);
    await showTab(page, "Plan");
    await buttonNamed(page, "See edit to approve").click();
    assert.equal(await page.locator("ins").innerText(), "mine<U+202E>");
    assert.equal((await ui.get("p")).state, "pending");
    await buttonNamed(page, "Approve edited plan").click();
    assert.equal((await result).editedPlan, "# Plan\n\na\u200Bb\nmine\u202E\n");
    await see(page, "approved with this edit");
  },
);

scenario("history is searched, and new prompt outcomes are marked once", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  for (const plan of [firstRevision, ...otherPlans]) await ui.request(plan);
  await ui.respond("3fa85f64", { approved: false, feedback: "Not this quarter." });
  const page = await openTab("#/history");
  await see(page, "Cache product lookups");
  await page.keyboard.press("/");
  await page.keyboard.type("idempot");
  await until(async () => (await page.locator(".row").count()) === 1);
  await page.getByRole("link", { name: /Retry failed.*rejected/ }).click();
  await see(page, "Not this quarter.");

  await ui.call("prompt.report", promptReports[0]);
  await page.getByRole("link", { name: "Blocked 1 new" }).click();
  await see(page, "API key");
  const blocked = page.getByRole("article").filter({ hasText: "A hook blocked" });
  await blocked.getByText("new", { exact: true }).waitFor();
  await page.reload();
  await see(page, "API key");
  assert.equal(await page.getByText(/new$/).count(), 0);
});

scenario("which prompt outcomes are new is the daemon's to say", async (world) => {
  const ui = await world.ui();
  const reports = [];
  for (const report of [0, 1, 0]) {
    reports.push(await ui.call("prompt.report", { outcome: promptReports[report].outcome }));
  }
  const page = await (await openBrowser(world)).openTab();
  await page.getByRole("link", { name: "Blocked 3 new" }).waitFor();
  await ui.call("prompt.markSeen", { through: reports[1].id });
  await page.getByRole("link", { name: "Blocked 1 new" }).click();
  await page.getByRole("link", { name: "Blocked", exact: true }).waitFor();
  await until(async () => (await page.getByRole("article").count()) === 3);
  assert.equal(await page.getByRole("article").getByText("new", { exact: true }).count(), 1);
  assert.equal((await ui.call("prompt.list")).seenThrough, reports[2].id);
});

scenario("what is deleted leaves the lists, and its open page says so", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await ui.request(firstRevision);
  await ui.respond("3fa85f64", { approved: false });
  await ui.call("prompt.report", promptReports[0]);
  const [plan, prompts] = [await openTab("#/plan/3fa85f64"), await openTab("#/prompts")];
  const history = await openTab("#/history");
  await see(plan, "It was rejected");
  await see(prompts, "API key");
  await history.locator(".row").hover();

  await ui.call("history.delete", { before: "2999-01-01T00:00:00.000Z" });
  await see(plan, "no longer has this plan");
  await see(prompts, "No prompt has ended early");
  await history.locator(".row.ended").waitFor();
  await history.mouse.move(0, 0);
  await history.locator(".row").waitFor({ state: "detached" });
});
