// What the page shows and quotes is the text that it says it is.
import assert from "node:assert/strict";
import { permission } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  commentOnLines,
  draftBecomes,
  onLine,
  openPlan,
  see,
  showTab,
  useBrowser,
} from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const FROM = { agent: "a", sessionId: "s", canEdit: true };
const PLAN = "# Plan\n\n- one\n- two\n- three\n";

const review = async (world, planContent = PLAN) =>
  openPlan(world, await openBrowser(world), { ...FROM, requestId: "p", planContent });

/** Opens revision "p", after the answer to revision "old". */
async function revise(world, before, after, answer = {}, draft = undefined) {
  const ui = await world.ui();
  await ui.request({ ...FROM, requestId: "old", planContent: before });
  if (draft) await ui.call("draft.save", { requestId: "old", baseVersion: 0, draft });
  await ui.respond("old", { approved: Boolean(answer.editedPlan) }, answer);
  return review(world, after);
}

/** From the start of one element to the end of another. */
async function selectAcross(page, first, last) {
  const find = (text) => page.getByRole("tabpanel").getByText(text).first().elementHandle();
  await page.evaluate(
    ([first, last]) =>
      globalThis.getSelection().setBaseAndExtent(first, 0, last, last.childNodes.length),
    [await find(first), await find(last)],
  );
}

const textAbove = (page, comment) =>
  page.locator(".card", { hasText: comment }).evaluate((card) => card.previousSibling.textContent);

scenario("moving to another line leaves the selection behind", async (world) => {
  const { page, ui } = await review(world);
  for (const key of "jj]jc") await page.keyboard.press(key);
  await page.keyboard.type("here");
  await draftBecomes(ui, { comments: [onLine(4, "here")] });
});

scenario("a quote across a comment has only the plan's words", async (world) => {
  const { page, ui } = await review(world);
  await commentOnLines(page, 3, 3, "first");
  await page.keyboard.press("Escape");
  await selectAcross(page, "one", "two");
  await page.keyboard.type("cboth");
  const comments = [onLine(3, "first"), { startLine: 3, endLine: 4, text: "“one two”: both" }];
  await draftBecomes(ui, { comments });
});

scenario("a quote across a change has one version, and marks what is folded", async (world) => {
  const same = Array.from({ length: 12 }, (_, at) => `s${at}\n`).join("");
  const { page, ui } = await revise(world, `gone\n${same}was\n`, `added\n${same}final\n`);
  await selectAcross(page, "gone", "final");
  await page.keyboard.type("cx");
  const text = "“added s0 s1 s2 … s9 s10 s11 final”: x";
  await draftBecomes(ui, { comments: [{ startLine: 1, endLine: 14, text }] });
});

scenario("an approved edit is the text of every tab, with its comments", async (world) => {
  const { page } = await review(world);
  for (const [line, text] of [
    [3, "on one"],
    [5, "on three"],
  ]) {
    await commentOnLines(page, line, line, text);
    await page.keyboard.press("Escape");
  }
  await showTab(page, "Edit");
  await page.getByLabel("Plan text").fill("# Plan\n\n- mine\n- also mine\n- two\n- three\n");
  await buttonNamed(page, "Approve edited plan").click();
  await see(page, "approved with this edit");
  for (const isReloaded of [false, true]) {
    if (isReloaded) await page.reload();
    for (const tab of ["Plan", "Source"]) {
      await showTab(page, tab);
      assert.match(await page.getByRole("tabpanel").innerText(), /also mine/);
      assert.match(await textAbove(page, "on three"), /three/);
    }
    await see(page, /before the edit:\s+> - one\s+on one/);
  }
});

for (const isSent of [false, true])
  scenario(
    `comments stay at their lines after an edit ${isSent ? "" : "not "}sent`,
    async (world) => {
      const edit = { editedPlan: `Mine\n${PLAN}` };
      const answer = { comments: [onLine(4, "about two")], ...(isSent && edit) };
      const { page } = await revise(world, PLAN, `${PLAN}- four\n`, answer, isSent ? {} : edit);
      await see(page, "about two");
      assert.deepEqual(await page.locator(".card .card-text").allTextContents(), ["about two"]);
      assert.equal(await textAbove(page, "about two"), "- two");
    },
  );

scenario("a comment that arrives on a folded line unfolds it", async (world) => {
  const lines = Array.from({ length: 30 }, (_, at) => `line ${at + 1}\n`).join("");
  const { page, ui } = await revise(world, lines, lines.replace("line 1\n", "changed\n"));
  const draft = { comments: [onLine(20, "from elsewhere")] };
  await ui.call("draft.save", { requestId: "p", baseVersion: 0, draft });
  assert.equal(await textAbove(page, "from elsewhere"), "line 20");
});

scenario("an alert's box holds all of its text, and no more", async (world) => {
  const { page } = await review(world, "> [!WARNING]\n> Drops it.\n>\n> - for good\n\n> A quote\n");
  const box = page.getByRole("tabpanel").locator("blockquote").first();
  assert.match(await box.innerText(), /^warning\s+Drops it\.\s+-\s+for good$/i);
  const colourOf = (text) =>
    page
      .getByRole("tabpanel")
      .getByText(text)
      .evaluate((element) => globalThis.getComputedStyle(element).color);
  assert.notEqual(await colourOf("Drops it."), await colourOf("A quote"));
});

scenario(
  "a permission prompt shows each file's name, and a command's white space",
  async (world) => {
    const ui = await world.ui();
    const detail = ["a", "b"].map((name) => `--- ${name}\n+++ ${name}\n@@ -1 +1 @@\n-x\n+y\n`);
    await ui.ask(permission({ requestId: "diff" }, { format: "diff", detail: detail.join("") }));
    await ui.ask(permission({ requestId: "run" }, { detail: "a \\\r\nb \\ \nc\u00a0d" }));
    const { openTab } = await openBrowser(world);
    const page = await openTab("#/item/diff");
    await becomes(
      () => page.locator(".removed, .added").allTextContents(),
      ["-x", "+y", "-x", "+y"],
    );
    const run = await openTab("#/item/run");
    await becomes(
      () => run.locator(".detail > div").allTextContents(),
      ["a \\␍", "b \\␣", "c<U+00A0>d"],
    );
    await see(run, "Bash: a \\␍ …");
  },
);

scenario("a session's message is in no scroll box", async (world) => {
  const message = `${"line\n".repeat(40)}end …`;
  await world.connect().call("session.report", { ...FROM, state: "idle", message });
  const page = await (await openBrowser(world)).openTab("#/sessions");
  const hidden = (element) => element.scrollHeight - element.clientHeight;
  assert.equal(await page.locator(".last-message").evaluate(hidden), 0);
});
