// What a person types and picks is what the agent gets, about the words that they meant.
import assert from "node:assert/strict";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  commentOnLines,
  draftBecomes,
  feedbackField,
  onLine,
  openPlan,
  see,
  selectWords,
  showTab,
  startWeb,
  useBrowser,
} from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const PLAN = {
  requestId: "p",
  agent: "a",
  sessionId: "s",
  planContent: "# Plan\n\n- one\n- two\n",
  canEdit: true,
};
const editField = (page) => page.getByLabel("Plan text");

const review = async (world, more) =>
  openPlan(world, await openBrowser(world), { ...PLAN, ...more });

async function typeIntoComment(page, text) {
  await page.keyboard.press("c");
  await page.keyboard.type(text);
}

scenario(
  "what is typed in an outage is saved as it stands, with another tab open",
  async (world) => {
    const { ui, page, openTab } = await review(world);
    await feedbackField(page).fill("old feedback");
    for (const [line, text] of [
      [3, "changed"],
      [4, "deleted"],
    ]) {
      await commentOnLines(page, line, line, text);
      await page.keyboard.press("Escape");
    }
    await draftBecomes(ui, {
      feedback: "old feedback",
      comments: [onLine(3, "changed"), onLine(4, "deleted")],
    });
    await openTab();
    await page.bringToFront();
    await world.stopDaemon();
    await feedbackField(page).fill("new");
    await see(page, "Draft kept in this browser");
    await buttonNamed(page, "Delete").last().click();
    await buttonNamed(page, "Edit").click();
    await page.keyboard.type(" since");
    await showTab(page, "Edit");
    await editField(page).fill("# My");
    await world.startDaemon();
    await page.keyboard.type(" whole edit", { delay: 100 });
    const again = await world.ui();
    await draftBecomes(again, {
      feedback: "new",
      comments: [onLine(3, "changed since")],
      editedPlan: "# My whole edit",
    });
  },
);

scenario("a tab that typed while the server was away never undoes newer work", async (world) => {
  const { ui, page, web, openTab } = await review(world);
  await web.stop();
  await commentOnLines(page, 3, 3, "to delete");
  await showTab(page, "Edit");
  await editField(page).fill("# Mine");
  await see(page, "Draft kept in this browser");
  await startWeb(world);
  const newer = await openTab("#/plan/p");
  await draftBecomes(ui, { comments: [onLine(3, "to delete")], editedPlan: "# Mine" });
  await showTab(newer, "Edit");
  await editField(newer).fill("# Mine, extended");
  await showTab(newer, "Plan");
  await buttonNamed(newer, "Delete").click();
  for (const tab of [newer, page]) {
    await tab.getByRole("link", { name: "Inbox" }).click();
    await tab.locator("a.row").click();
    await becomes(() => editField(tab).inputValue(), "# Mine, extended");
  }
  await draftBecomes(ui, { editedPlan: "# Mine, extended" });
});

scenario("the choice outlasts a reload, and the button names it", async (world) => {
  const { page, result } = await review(world, {
    actions: ["interactive", "exit_only"],
    recommendedAction: "interactive",
  });
  await page.getByRole("radio", { name: "don't implement yet" }).check();
  await feedbackField(page).fill("later");
  await page.reload();
  await buttonNamed(page, "Approve with notes: don't implement yet").click();
  assert.equal((await result).response.selectedAction, "exit_only");
});

scenario(
  "a double click deletes one comment, Undo brings it back, and Tab leads to Done",
  async (world) => {
    const { ui, page } = await review(world);
    for (const line of [3, 4]) {
      await commentOnLines(page, line, line, `on ${line}`);
      for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    }
    await draftBecomes(ui, { comments: [onLine(3, "on 3"), onLine(4, "on 4")] });
    await buttonNamed(page, "Delete").first().dblclick();
    await draftBecomes(ui, { comments: [onLine(4, "on 4")] });
    await buttonNamed(page, "Undo").click();
    await draftBecomes(ui, { comments: [onLine(3, "on 3"), onLine(4, "on 4")] });
  },
);

scenario("an edit keeps line ends, and comments are numbered by the edited text", async (world) => {
  const { page, result } = await review(world, { planContent: "# Plan\r\n\r\n- one\n- two\r\n" });
  await commentOnLines(page, 4, 4, "careful");
  await page.keyboard.press("Escape");
  await page.keyboard.press("E");
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("hi\n");
  await buttonNamed(page, "Approve edited plan").click();
  const { editedPlan, response } = await result;
  assert.equal(editedPlan, "hi\r\n# Plan\r\n\r\n- one\n- two\r\n");
  assert.match(response.feedback, /line 5 of the edited plan:\n> - two/);
});

scenario("a selection names its own line and words, however long", async (world) => {
  const phrase =
    "a phrase that goes on for well over eighty characters, so that no short quote would hold it";
  const { ui, page } = await review(world, {
    planContent: `Run \`make\nall\` first,\nthen deploy.\n\nSee ${phrase} here.\n`,
  });
  for (const words of ["deploy", phrase]) {
    await selectWords(page, words);
    await typeIntoComment(page, "why?");
    await page.keyboard.press("Escape");
  }
  await draftBecomes(ui, {
    comments: [onLine(3, "“deploy”: why?"), onLine(5, `“${phrase}”: why?`)],
  });
});

scenario("keys select a phrase, and move between the tabs", async (world) => {
  const { ui, page } = await review(world, { planContent: "Drop the old tables now" });
  for (const key of ["]", "]", "]", "}"]) await page.keyboard.press(key);
  await typeIntoComment(page, "which?");
  await draftBecomes(ui, { comments: [onLine(1, "“old tables”: which?")] });
  await page.getByRole("tab", { name: "Plan" }).press("ArrowRight");
  assert.equal(await page.locator("[role=tab][aria-selected=true]:focus").innerText(), "Source");
});

scenario("a remark on removed text quotes it, and is put on no line", async (world) => {
  const { ui, openTab } = await review(world);
  await ui.respond("p", { approved: false });
  await ui.request({ ...PLAN, requestId: "q", planContent: "# Plan\n\n- one\n" });
  const page = await openTab("#/plan/q");
  await selectWords(page, "two");
  await typeIntoComment(page, "keep it");
  await draftBecomes(ui, { feedback: "On the removed “two”: keep it" }, "q");
});
