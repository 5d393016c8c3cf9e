// The page approves only the text that the person saw, whatever happens behind it.
import assert from "node:assert/strict";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import {
  buttonNamed,
  feedbackField,
  hold,
  holdDraftRead,
  openPlan,
  ready,
  see,
  showTab,
  useBrowser,
} from "../browser.mjs";

const openBrowser = useBrowser();
const FIRST = { requestId: "p", planContent: "# First\n", canEdit: true };
const SECOND = { ...FIRST, planContent: "# Second\n" };

async function review(world) {
  const opened = await openPlan(world, await openBrowser(world), FIRST);
  await ready(opened.page, "Approve");
  return opened;
}

async function reuseId(ui) {
  await ui.call("plan.cancel", { requestId: "p" });
  await ui.call("history.delete", { requestId: "p" });
  return ui.request(SECOND);
}

const savedDraft = (ui) => ui.call("draft.get", { requestId: "p" });

async function saveElsewhere(ui, draft) {
  const { version } = await savedDraft(ui);
  return ui.call("draft.save", { requestId: "p", baseVersion: version, draft });
}

async function edit(page, text) {
  await showTab(page, "Edit");
  await page.getByLabel("Plan text").fill(text);
}

scenario("an answer on its way when the id is reused approves nothing", async (world) => {
  const { ui, page } = await review(world);
  const { digest } = await ui.get("p");
  await feedbackField(page).fill("my notes");
  const answer = await hold(page, "answer");
  await buttonNamed(page, "Approve with notes").click();
  assert.equal((await answer.params).digest, digest);
  await reuseId(ui);
  answer.release();
  await see(page, "nothing was approved");
  await buttonNamed(page, "Copy").waitFor();
  assert.equal(await feedbackField(page).inputValue(), "my notes");
  assert.equal((await ui.get("p")).state, "pending");
});

scenario("a tab's edit never joins the plan that takes its id", async (world) => {
  const { ui, page } = await review(world);
  const save = await hold(page, "draft.save");
  await edit(page, "# First, edited\n");
  await save.params;
  const { result } = await reuseId(ui);
  save.release();
  await see(page, "no longer has this plan");
  await see(page, "Copy it before you leave");
  assert.equal(await page.getByLabel("Plan text").inputValue(), "# First, edited\n");

  await buttonNamed(page, "Next item").click();
  await buttonNamed(page, "Approve").click();
  assert.equal((await result).editedPlan, undefined);
});

scenario(
  "the draft of the plan that takes an id does not replace what was typed",
  async (world) => {
    const { ui, page } = await review(world);
    await feedbackField(page).fill("on the first");
    await see(page, "Draft saved");
    await reuseId(ui);
    for (const feedback of ["on the", "on the second"]) await saveElsewhere(ui, { feedback });
    await world.stopDaemon();
    await see(page, "The daemon is away");
    await world.startDaemon();
    await page.getByRole("alert").waitFor({ state: "hidden" });
    await see(page, "Copy it before you leave");
    assert.equal(await feedbackField(page).inputValue(), "on the first");
  },
);

scenario("an edit kept in the browser never joins the plan that takes its id", async (world) => {
  const { page, openTab } = await review(world);
  await world.stopDaemon();
  await edit(page, "# First, edited\n");
  await see(page, "Draft kept in this browser");
  await page.close();
  await world.startDaemon();
  const ui = await world.ui();
  await reuseId(ui);
  const again = await openTab("#/plan/p");
  await ready(again, "Reject");
  assert.deepEqual((await savedDraft(ui)).draft, {});
  assert.equal(await again.evaluate("localStorage.length"), 0);
});

/** Presses the approve button once it takes presses again, and sees that nothing was approved. */
async function pressInVain(ui, page, label) {
  await page.locator("button.good").click({ trial: true });
  await see(page, "Another window has");
  await page.keyboard.press("Enter");
  await ready(page, label);
  assert.equal((await ui.get("p")).state, "pending");
}

scenario(
  "another window's edit, between the look and the press, is not approved",
  async (world) => {
    const { ui, page, result } = await review(world);
    await edit(page, "# Mine\n");
    await ready(page, "Approve edited plan");
    await see(page, "Draft saved");
    await page.getByLabel("Plan text").blur();
    await page.keyboard.press("A");
    await saveElsewhere(ui, { editedPlan: "# Theirs\n" });
    await page.locator("ins", { hasText: "Theirs" }).waitFor();
    await pressInVain(ui, page, "Approve edited plan");
    await page.keyboard.press("Enter");
    assert.equal((await result).editedPlan, "# Theirs\n");
  },
);

scenario("nor is one that comes after the key was pressed during an outage", async (world) => {
  const { page } = await review(world);
  await world.stopDaemon("SIGKILL");
  await see(page, "The daemon is away");
  await page.keyboard.press("A");
  await world.startDaemon();
  const ui = await world.ui();
  await ui.request(FIRST);
  await saveElsewhere(ui, { editedPlan: "# Theirs\n" });
  await ready(page, "See edit to approve");
  await page.keyboard.press("Enter");
  await page.locator("ins", { hasText: "Theirs" }).waitFor();
  await ready(page, "Approve edited plan");
  assert.equal((await ui.get("p")).state, "pending");
});

scenario("notes that another window has only just added are not sent unread", async (world) => {
  const { ui, page, result } = await review(world);
  await page.locator("button.good").evaluate((approve) => {
    new approve.ownerDocument.defaultView.MutationObserver((_, observer) => {
      observer.disconnect();
      approve.click();
    }).observe(approve, { childList: true });
  });
  await saveElsewhere(ui, { feedback: "Also drop the users table." });
  await Promise.race([result, buttonNamed(page, "Request changes").click()]);
  assert.equal((await result).response.approved, false);
});

scenario("nor is the agent's text, when the edit is discarded during an outage", async (world) => {
  const { page } = await review(world);
  await edit(page, "# Mine\n");
  await see(page, "Draft saved");
  await page.getByLabel("Plan text").blur();
  await page.keyboard.press("A");
  const fetching = await holdDraftRead(page);
  await world.stopDaemon();
  await see(page, "The daemon is away");
  await world.startDaemon();
  const ui = await world.ui();
  await ui.request(FIRST);
  await saveElsewhere(ui, {});
  fetching.release();
  await until(async () => (await page.getByLabel("Plan text").inputValue()) === "# First\n");
  await pressInVain(ui, page, "Approve");
});

scenario(
  "an answer follows the save before it, and sends the draft that was shown",
  async (world) => {
    const { ui, page, result } = await review(world);
    const save = await hold(page, "draft.save");
    const calls = [];
    page.on("request", (request) => calls.push(request.url().split("/").pop()));
    page.on("response", (response) => calls.push(`${response.url().split("/").pop()} done`));
    await feedbackField(page).fill("mine");
    await save.params;
    await buttonNamed(page, "Approve with notes").click();
    await saveElsewhere(ui, { editedPlan: "# Theirs\n" });
    save.release();
    const { response, editedPlan } = await result;
    assert.deepEqual([response.feedback, editedPlan], ["mine", undefined]);
    // The agent's result can get here before the browser's report of the call.
    await see(page, "Your edit was not sent");
    assert.deepEqual(calls.slice(0, 3), ["draft.save", "draft.save done", "answer"]);
    assert.deepEqual((await savedDraft(ui)).draft, { editedPlan: "# Theirs\n" });
  },
);

scenario(
  "a row opens its own plan, when two hosts or subagents share a session id",
  async (world) => {
    const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
    const origins = [{}, { host: "one" }, { host: "two" }, { host: "two", subagentId: "helper" }];
    for (const [index, origin] of origins.entries()) {
      await ui.request({ ...origin, sessionId: "deploy", planContent: `# Plan ${index}` });
    }
    const page = await openTab();
    for (const index of origins.keys()) {
      await page.getByRole("link", { name: `Plan ${index}` }).click();
      assert.equal(await page.getByRole("article").innerText(), `Plan ${index}`);
      assert.equal(await page.getByLabel("Revision").count(), 0);
      await page.keyboard.press("i");
    }
  },
);

scenario("Changes never compares with a plan that took the last revision's id", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await ui.request({ ...FIRST, sessionId: "s" });
  await ui.request({ ...SECOND, sessionId: "s", requestId: "q" });
  await reuseId(ui);
  const page = await openTab("#/plan/q");
  await ready(page, "Approve");
  assert.equal(await page.getByRole("tab", { name: "Changes" }).count(), 0);
});
