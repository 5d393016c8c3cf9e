// Nothing typed on the page is lost.
import assert from "node:assert/strict";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import {
  buttonNamed,
  commentOnLines,
  draftBecomes,
  feedbackField,
  hold,
  holdDraftRead,
  onLine,
  openPlan,
  ready,
  see,
  showTab,
  useBrowser,
} from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const PLAN = {
  requestId: "p",
  sessionId: "s",
  planContent: "# Plan\n\n- one\n- two\n",
  canEdit: true,
};

const review = async (world) => openPlan(world, await openBrowser(world), PLAN);

scenario("a tab that is closed in the middle of a comment", async (world) => {
  const { ui, page, openTab } = await review(world);
  await feedbackField(page).fill("general");
  await see(page, "Draft saved");
  await commentOnLines(page, 3, 3, "");
  await page.keyboard.insertText("half a thou");
  await page.close({ runBeforeUnload: true });
  await draftBecomes(ui, { feedback: "general", comments: [onLine(3, "half a thou")] });
  const again = await openTab("#/plan/p");
  await see(again, "half a thou");
  assert.equal(await feedbackField(again).inputValue(), "general");
});

scenario("a tab that is closed while an earlier save is on its way", async (world) => {
  const { ui, page, openTab } = await review(world);
  const save = await hold(page, "draft.save");
  await feedbackField(page).fill("general");
  await save.params;
  await commentOnLines(page, 3, 3, "typed later");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  await see(await openTab("#/plan/p"), "typed later");
  await draftBecomes(ui, { feedback: "general", comments: [onLine(3, "typed later")] });
});

scenario("a daemon that is killed and comes back", async (world) => {
  const { page } = await review(world);
  await feedbackField(page).fill("before");
  await see(page, "Draft saved");
  await world.stopDaemon("SIGKILL");
  await see(page, "The daemon is away");
  await commentOnLines(page, 4, 4, "meanwhile");
  await see(page, "Draft kept in this browser");
  assert.equal(await buttonNamed(page, "Request changes").isDisabled(), true);

  await world.startDaemon();
  const ui = await world.ui();
  const { result } = await ui.request(PLAN);
  await draftBecomes(ui, { feedback: "before", comments: [onLine(4, "meanwhile")] });
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await buttonNamed(page, "Request changes").click();
  assert.match((await result).response.feedback, /^before.*meanwhile$/s);
});

scenario("a tab that is closed while the daemon is away", async (world) => {
  const { page, openTab } = await review(world);
  await feedbackField(page).waitFor();
  await world.stopDaemon();
  await feedbackField(page).fill("offline");
  await see(page, "Draft kept in this browser");
  await page.close();
  await world.startDaemon();
  await openTab();
  await draftBecomes(await world.ui(), { feedback: "offline" });
});

scenario("a tab that stays open saves what another leaves when it closes", async (world) => {
  const { ui, page, openTab } = await review(world);
  // A route would let the closing tab's last request through.
  await page.evaluate("void (fetch = () => Promise.reject(new Error()))");
  await feedbackField(page).fill("never arrived");
  await see(page, "Draft kept in this browser");
  const other = await openTab("#/plan/p");
  await ready(other, "Reject");
  await page.close();
  await draftBecomes(ui, { feedback: "never arrived" });
});

scenario("another UI's draft is merged with what is being typed", async (world) => {
  const { ui, page } = await review(world);
  await commentOnLines(page, 3, 3, "mine");
  await draftBecomes(ui, { comments: [onLine(3, "mine")] });
  const draft = { feedback: "theirs", comments: [onLine(4, "from the terminal")] };
  await Promise.all([
    page.keyboard.type(", and"),
    ui.call("draft.save", { requestId: "p", baseVersion: 0, draft }),
  ]);
  await see(page, "from the terminal");
  await page.keyboard.type(" more");
  await draftBecomes(ui, { ...draft, comments: [onLine(3, "mine, and more"), ...draft.comments] });
  assert.equal(await feedbackField(page).inputValue(), "theirs");
});

scenario("a plan that is answered elsewhere keeps its draft to copy", async (world) => {
  const { ui, page, context } = await review(world);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await commentOnLines(page, 3, 4, "both");
  await feedbackField(page).fill("I was");
  await ui.call("plan.cancel", { requestId: "p", answeredElsewhere: { approved: true } });
  await see(page, "It was approved, in the agent's own dialog.");
  await page.keyboard.type(" typing");
  await buttonNamed(page, "Copy").click();
  await see(page, "Copied");
  assert.equal(
    await page.evaluate("navigator.clipboard.readText()"),
    "I was typing\n\nOn lines 3–4: both",
  );
  await draftBecomes(ui, {
    feedback: "I was typing",
    comments: [{ startLine: 3, endLine: 4, text: "both" }],
  });
});

for (const steps of [["Carry to revision 2"], ["Open revision 2", "Carry it here"]]) {
  scenario(`a draft follows its plan: ${steps.join(", ")}`, async (world) => {
    const { ui, page } = await review(world);
    await commentOnLines(page, 4, 4, "moves");
    await commentOnLines(page, 3, 3, "orphan");
    await see(page, "Draft saved");
    await ui.request({ ...PLAN, requestId: "q", planContent: "# Plan\n\n- new\n- newer\n- two\n" });
    for (const step of steps) await buttonNamed(page, step).click();
    await see(page, "On line 5");
    assert.match(await feedbackField(page).inputValue(), /> - one\n\norphan/);
    const { draft } = await ui.call("draft.get", { requestId: "q" });
    assert.deepEqual(draft.comments, [onLine(5, "moves")]);
    await draftBecomes(ui, {});
  });
}

scenario("a rejection keeps the edit that it did not send", async (world) => {
  const { ui, page, result } = await review(world);
  await showTab(page, "Edit");
  await page.getByLabel("Plan text").fill("# Mine\n");
  await feedbackField(page).fill("no");
  await buttonNamed(page, "Request changes").click();
  assert.deepEqual((await result).response, { approved: false, feedback: "no" });
  await see(page, "This edit was not sent.");
  await see(page, "Your edit was not sent.");
  await draftBecomes(ui, { editedPlan: "# Mine\n" });
});

scenario("an edit that another one replaced can be brought back, or dropped", async (world) => {
  const { ui, page } = await review(world);
  const save = await hold(page, "draft.save");
  await showTab(page, "Edit");
  await page.getByLabel("Plan text").fill("# Mine\n");
  await save.params;
  const theirs = { editedPlan: "# Theirs\u202E\n" };
  await ui.call("draft.save", { requestId: "p", baseVersion: 0, draft: theirs });
  save.release();
  await showTab(page, "Plan");
  await buttonNamed(page, "Show the replaced edit").click();
  const replaced = page.getByRole("region", { name: "Replaced edits" });
  await see(replaced, "# Theirs<U+202E>");

  await buttonNamed(page, "Use this edit").click();
  await draftBecomes(ui, theirs);
  await see(replaced, "# Mine");
  page.on("dialog", (dialog) => dialog.accept());
  await buttonNamed(page, "Drop them").click();
  await replaced.waitFor({ state: "hidden" });
  const { draft, displacedEdits } = await ui.call("draft.get", { requestId: "p" });
  assert.deepEqual([draft, displacedEdits], [theirs, undefined]);
});

scenario("dropping spares an edit that was replaced since the person looked", async (world) => {
  const { ui, page } = await review(world);
  const saveStale = (editedPlan) =>
    ui.call("draft.save", { requestId: "p", baseVersion: 0, draft: { editedPlan } });
  for (const text of ["# One\n", "# Two\n"]) await saveStale(text);
  await buttonNamed(page, "Show the replaced edit").click();
  const asked = page.waitForEvent("dialog");
  const clicked = buttonNamed(page, "Drop them").click();
  const dialog = await asked;
  for (const text of ["# Three\n", "# Four\n"]) await saveStale(text);
  await dialog.accept();
  await clicked;
  await see(page, "Replaced edit 3");
  await feedbackField(page).fill("after the drop");
  await draftBecomes(ui, { feedback: "after the drop", editedPlan: "# Four\n" });
  const { displacedEdits } = await ui.call("draft.get", { requestId: "p" });
  assert.deepEqual(displacedEdits, ["# One\n", "# Two\n", "# Three\n"]);
});

scenario("feedback from elsewhere is kept, though it is part of a typed line", async (world) => {
  const { ui, page } = await review(world);
  await feedbackField(page).waitFor();
  const fetching = await holdDraftRead(page);
  const draft = { feedback: "delete the backups" };
  await ui.call("draft.save", { requestId: "p", baseVersion: 0, draft });
  await fetching.params;
  await feedbackField(page).fill("Do not delete the backups");
  fetching.release();
  await draftBecomes(ui, { feedback: "delete the backups\n\nDo not delete the backups" });
});

scenario("typing goes on in its own line, not in another's that holds its words", async (world) => {
  const { ui, page } = await review(world);
  const save = await hold(page, "draft.save");
  await feedbackField(page).fill("delete the backups");
  await save.params;
  const draft = { feedback: "Do not delete the backups" };
  await ui.call("draft.save", { requestId: "p", baseVersion: 0, draft });
  await feedbackField(page).fill("delete the backups of 2019");
  save.release();
  await draftBecomes(ui, { feedback: "Do not delete the backups\n\ndelete the backups of 2019" });
});

scenario("an edit that arrives while one is being typed is not lost", async (world) => {
  const { ui, page } = await review(world);
  await showTab(page, "Edit");
  const fetching = await holdDraftRead(page);
  await ui.call("draft.save", { requestId: "p", baseVersion: 0, draft: { editedPlan: "theirs" } });
  await fetching.params;
  await page.getByLabel("Plan text").fill("mine");
  fetching.release();
  await draftBecomes(ui, { editedPlan: "mine" });
  assert.deepEqual((await ui.call("draft.get", { requestId: "p" })).displacedEdits, ["theirs"]);
});

scenario("more tabs than a browser has connections all stay live", async (world) => {
  const { ui, page, openTab } = await review(world);
  const others = [];
  while (others.length < 7) others.push(await openTab("#/plan/p"));
  await feedbackField(others[0]).fill("shared");
  await until(async () => (await feedbackField(page).inputValue()) === "shared");
  await others.pop().close();
  await ui.respond("p", { approved: false });
  for (const tab of [page, ...others]) await see(tab, "It was rejected");
});
