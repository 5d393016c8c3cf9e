// Answering several items at once.
import assert from "node:assert/strict";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  feedbackField,
  hold,
  replyField,
  see,
  useBrowser,
} from "../browser.mjs";
import { PHONE } from "../phone.mjs";
import { PlayedSession } from "../played_session.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const member = (page, text) => page.locator(".member", { hasText: text });
const pendingIds = async (ui) =>
  (await ui.call("item.list", { turns: true })).items.map(({ requestId }) => requestId).sort();

async function select(page, ...names) {
  await buttonNamed(page, "Select").tap();
  for (const name of names) await page.getByRole("checkbox", { name }).tap();
}

scenario("failed turns get one reply, and a later one does not", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world, PHONE)];
  const failed = (name, ask) =>
    new PlayedSession(world, name, { host: `${name}-host` }).fail(`429 in ${name}`, ask);
  const turns = [await failed("a"), await failed("b")];
  await failed("mute", { canReply: false, whyNoReply: "No mod." });
  await new PlayedSession(world, "done").end("Finished.");
  const page = await openTab();
  await select(page, "429 in a");
  await buttonNamed(page, "All like it").tap();
  await see(page, "3 selected");
  await buttonNamed(page, "Answer…").tap();
  await replyField(page).fill("continue");
  await failed("late");
  await page.reload();
  for (const text of ["/src/b", "b-host"]) await see(member(page, "429 in b"), text);
  await see(member(page, "in mute"), "No mod.");
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
  await buttonNamed(page, "Reply to 2").tap();
  for (const { result } of turns) assert.deepEqual((await result).answer, { reply: "continue" });
  await see(member(page, "429 in a"), "The reply was sent");
  await buttonNamed(page, "Dismiss 1").tap();
  await see(member(page, "in mute"), "It was dismissed");
  assert.deepEqual(await pendingIds(ui), ["done-1", "late-1"]);
});

scenario("each failure is told, and the words stay for those that still wait", async (world) => {
  const { openTab } = await openBrowser(world, PHONE);
  const [strict, lax, gone] = ["strict", "lax", "gone"].map(
    (name) => new PlayedSession(world, name),
  );
  const turns = [
    await strict.end("First"),
    await lax.end("Second", { commandMarks: "" }),
    await gone.end("Third"),
  ];
  const page = await openTab();
  await select(page, "First", "Second", "Third");
  await buttonNamed(page, "Answer…").tap();
  await replyField(page).fill("/tmp is full");
  const sending = await hold(page, "answer");
  await buttonNamed(page, "Reply to 3").tap();
  await sending.params;
  const { requestId } = await gone.end("Newer");
  sending.release();
  await see(page, "2 of 3 did not go through");
  await see(member(page, "First"), 'cannot start with "/"');
  await see(member(page, "Third"), "had already ended");
  assert.deepEqual((await turns[1].result).answer, { reply: "/tmp is full" });
  assert.equal(await replyField(page).inputValue(), "/tmp is full");
  await replyField(page).fill("The /tmp is full");
  await buttonNamed(page, "Reply to 1").tap();
  assert.deepEqual((await turns[0].result).answer, { reply: "The /tmp is full" });
  assert.deepEqual(await pendingIds(gone.peer), [requestId]);
});

scenario(
  "only prompts that ask the very same are allowed together, and only once",
  async (world) => {
    const [ui, { openTab }] = [await world.ui(), await openBrowser(world, PHONE)];
    const ask = (name, detail = "make deploy") =>
      ui.ask(
        permission({ requestId: name, summary: `Run ${name}`, cwd: `/src/${name}` }, { detail }),
      );
    const same = [await ask("one"), await ask("two")];
    await ask("other", "make  deploy");
    await ask("reused");
    await ui.ask(question({ requestId: "q" }));
    const page = await openTab();
    await select(page, "Run one", "Which backend", "Run two", "Run other", "Run reused");
    await see(page, "4 selected");
    await buttonNamed(page, "Answer…").tap();
    await see(member(page, "Run other"), "does not ask the very same thing");
    const sending = await hold(page, "answer");
    await buttonNamed(page, "Allow 3 once").tap();
    await sending.params;
    await ui.call("item.cancel", { requestId: "reused" });
    await ui.call("history.delete", { requestId: "reused" });
    await ask("reused", "rm -rf build");
    sending.release();
    for (const { result } of same) assert.deepEqual((await result).answer, { allowed: true });
    await see(member(page, "Run reused"), "another item has taken this item's id");
    assert.deepEqual(await pendingIds(ui), ["other", "q", "reused"]);
  },
);

scenario("prompts are selected and denied by key, with feedback", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const asked = [await ui.ask(permission()), await ui.ask(permission())];
  const page = await openTab();
  await see(page, "2 items");
  await page.keyboard.type("jxjx");
  await see(page, "2 selected");
  await buttonNamed(page, "Answer…").press("Enter");
  await feedbackField(page).fill("Not today");
  await buttonNamed(page, "Deny 2 with feedback").click();
  for (const { result } of asked)
    assert.deepEqual((await result).answer, { allowed: false, feedback: "Not today" });
  await becomes(() => page.locator(".member .badge").allTextContents(), ["denied", "denied"]);
});
