// What a person types in the page is not changed or lost.
import assert from "node:assert/strict";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  draftBecomes,
  feedbackField,
  openPlan,
  ready,
  see,
  showTab,
  useBrowser,
} from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const editField = (page) => page.getByLabel("Plan text");
const ownAnswer = (page) => page.getByLabel("Your own answer");

const review = async (world) =>
  openPlan(world, await openBrowser(world), {
    requestId: "p",
    planContent: "# Old\n",
    canEdit: true,
  });

async function openQuestion(world) {
  const ui = await world.ui();
  const { result } = await ui.ask(question({ requestId: "q" }, { freeText: true }));
  return { ui, result, page: await (await openBrowser(world)).openTab("#/item/q") };
}

async function keepsUnsent(page, words) {
  await see(page, "Your draft was not sent");
  await ownAnswer(page).waitFor();
  assert.equal(await ownAnswer(page).inputValue(), words);
}

scenario("what is typed and picked in a question outlasts a reload", async (world) => {
  const ui = await world.ui();
  const [part] = question({}, { freeText: true }).ask.questions;
  const ask = { questions: [part, { ...part, text: "And the queue?" }] };
  const { result } = await ui.ask({ requestId: "q", kind: "question", ask });
  const page = await (await openBrowser(world)).openTab("#/item/q");
  await page.getByLabel("Redis").first().check();
  await ownAnswer(page).last().fill("Use files");
  await draftBecomes(ui, { choice: "0.0", texts: { 1: "Use files" } }, "q");
  await page.reload();
  await buttonNamed(page, "Answer").click();
  assert.deepEqual((await result).answer.answers, [{ selected: ["Redis"] }, { text: "Use files" }]);
  await draftBecomes(ui, {}, "q");
});

scenario(
  "a permission prompt's feedback outlasts a reload, and its wider grant does not",
  async (world) => {
    const ui = await world.ui();
    const { result } = await ui.ask(permission({ requestId: "p" }));
    const page = await (await openBrowser(world)).openTab("#/item/p");
    await page.getByLabel("Allow Bash").check();
    await feedbackField(page).fill("Not today");
    await page.reload();
    await ready(page, "Allow once");
    await buttonNamed(page, "Deny with feedback").click();
    assert.deepEqual((await result).answer, { allowed: false, feedback: "Not today" });
  },
);

scenario("an emptied edit stays empty", async (world) => {
  const { page, ui, result } = await review(world);
  await showTab(page, "Edit");
  await editField(page).fill("");
  await draftBecomes(ui, { editedPlan: "" });
  await page.reload();
  await see(page, "The edited plan is empty");
  await editField(page).pressSequentially("# New");
  await buttonNamed(page, "Approve edited plan").click();
  assert.equal((await result).editedPlan, "# New");
});

scenario(
  "the caret keeps its word when another window changes the text around it",
  async (world) => {
    const { page, ui } = await review(world);
    for (const [mine, caret, theirs, wanted] of [
      ["one\nmy wd\nend", 8, "first of all\nmy wd\nend", "first of all\nmy word\nend"],
      ["a long start\nmy wd\nend", 17, "x\nmy wd\nthe end", "x\nmy word\nthe end"],
      ["f", 1, "from them\n\nf", "from them\n\nfor"],
    ]) {
      await feedbackField(page).fill(mine);
      await feedbackField(page).evaluate((field, at) => field.setSelectionRange(at, at), caret);
      await draftBecomes(ui, { feedback: mine });
      const { version: baseVersion } = await ui.call("draft.get", { requestId: "p" });
      await ui.call("draft.save", { requestId: "p", baseVersion, draft: { feedback: theirs } });
      await becomes(() => feedbackField(page).inputValue(), theirs);
      await page.keyboard.type("or");
      assert.equal(await feedbackField(page).inputValue(), wanted);
    }
  },
);

scenario("an input method's unfinished word outlasts another window's change", async (world) => {
  const { page, ui, context } = await review(world);
  const browser = await context.newCDPSession(page);
  await feedbackField(page).focus();
  await browser.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await draftBecomes(ui, { feedback: "に" });
  const told = page.waitForResponse("**/api/draft.get");
  await ui.call("draft.save", {
    requestId: "p",
    baseVersion: 1,
    draft: { feedback: "theirs\nに" },
  });
  await (await told).finished();
  await see(page, "Draft saved");
  await browser.send("Input.insertText", { text: "日" });
  await draftBecomes(ui, { feedback: "theirs\n日" });
});

scenario("a large edit is saved each time, and one too large is refused aloud", async (world) => {
  const { page, ui } = await review(world);
  await showTab(page, "Edit");
  const write = (letter, length) =>
    editField(page).evaluate(
      (field, [letter, length]) => {
        field.hidden = true; // laying it out takes long
        field.value = letter.repeat(length);
        field.dispatchEvent(new Event("input"));
      },
      [letter, length],
    );
  await page.route("**/api/compare", (route) => route.abort());
  const saved = async () => {
    const { draft, displacedEdits } = await ui.call("draft.get", { requestId: "p" });
    return [draft.editedPlan?.[0], displacedEdits?.length];
  };
  for (const letter of "ab") {
    await write(letter, 4_600_000);
    await becomes(saved, [letter, undefined]);
  }
  await write("c", 9_000_000);
  await see(page, "Your draft cannot be saved: it is larger than 8 MiB");
  await write("d", 1);
  await becomes(saved, ["d", undefined]);
  await see(page, "Draft saved");
});

scenario("an answer that was lost on its way does not pass for another's", async (world) => {
  const { page, ui } = await openQuestion(world);
  await ownAnswer(page).fill("Use files");
  await page.route("**/api/answer", async (route) => {
    await ui.call("item.answer", { requestId: "q", answer: { answers: [{ text: "Theirs" }] } });
    await route.abort();
  });
  await buttonNamed(page, "Answer").click();
  await see(page, "Your answer was not taken");
  await keepsUnsent(page, "Use files");
  await page.keyboard.press("h");
  await page.getByRole("link", { name: "Which backend" }).click();
  await keepsUnsent(page, "Use files");
});

scenario("an answer whose reply was lost counts as sent, also on the way back", async (world) => {
  const { page } = await openQuestion(world);
  await ownAnswer(page).fill("Use files ");
  await page.route("**/api/answer", async (route) => {
    await route.fetch();
    await route.abort();
  });
  const checked = page.waitForResponse(
    (reply) =>
      reply.url().endsWith("/api/item") && reply.request().postDataJSON().picks !== undefined,
  );
  await buttonNamed(page, "Answer").click();
  await checked;
  await page.getByText("not confirmed").waitFor({ state: "hidden" });
  await page.locator(".ending").waitFor();
  assert.doesNotMatch(await page.locator("main").innerText(), /not sent|not confirmed/);
  await page.keyboard.press("h");
  await page.getByRole("link", { name: "Which backend" }).click();
  assert.doesNotMatch(await page.locator(".ending").innerText(), /not sent/);
});

scenario("picking an option keeps the words that it replaces", async (world) => {
  const { page, result } = await openQuestion(world);
  await ownAnswer(page).waitFor();
  await page.keyboard.type("oA long thought");
  await page.getByLabel("Redis").check();
  assert.equal(await ownAnswer(page).inputValue(), "A long thought");
  await buttonNamed(page, "Answer").click();
  assert.deepEqual((await result).answer, { answers: [{ selected: ["Redis"] }] });
});

scenario("words typed offline are kept when the question is answered elsewhere", async (world) => {
  const { page, ui } = await openQuestion(world);
  await ready(page, "Decline");
  await page.context().setOffline(true);
  await ownAnswer(page).fill("Use files");
  await buttonNamed(page, "Answer").click();
  await see(page, "Your answer was not confirmed");
  await ui.call("item.answer", { requestId: "q", answer: { answers: [{ selected: ["Redis"] }] } });
  await page.context().setOffline(false);
  await keepsUnsent(page, "Use files");
});
