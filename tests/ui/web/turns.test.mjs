// Turns on the page: reading one, replying, and what comes after.
import assert from "node:assert/strict";
import { permission } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  draftBecomes,
  hold,
  replyField,
  see,
  useBrowser,
} from "../browser.mjs";
import { openStream } from "../http.mjs";
import { PlayedSession } from "../played_session.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const MIB = 1 << 20;
const titlesAre = (page, titles) =>
  becomes(() => page.locator(".row-title").allTextContents(), titles);
const opens = (page, name) => page.getByRole("heading", { name }).first().waitFor();
const replyIs = (page, text) => becomes(() => replyField(page).inputValue(), text);

/** Opens a session's first turn from the inbox. */
async function openTurn(world, { message = "Shall I push?", ask, more, options } = {}) {
  const [session, browser] = [new PlayedSession(world), await openBrowser(world, options)];
  const turn = await session.end(message, ask, more);
  const page = await browser.openTab();
  await page.locator("a.row").click();
  await buttonNamed(page, "Dismiss").waitFor();
  return { ...browser, session, turn, page, ui: session.peer };
}

scenario("the inbox has what blocks, then failures, then finished turns", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await new PlayedSession(world, "a").end("Done first.");
  const page = await openTab();
  await titlesAre(page, ["Done first."]);
  assert.equal(await page.title(), "planlatch · 1 finished");
  assert.equal(await page.getByText("Nothing is waiting").count(), 0);
  await new PlayedSession(world, "b").fail("Told already", { quiet: true });
  await see(page, "1 failed, 1 finished");
  assert.equal(await page.title(), "planlatch · 1 finished");
  await new PlayedSession(world, "c").fail("429 rate limit");
  await ui.request({ planContent: "# A plan" });
  await titlesAre(page, ["A plan", "Told already", "429 rate limit", "Done first."]);
  assert.equal(await page.title(), "(2) planlatch · 1 finished");
  await page.getByRole("link", { name: "Inbox 3 1 done" }).waitFor();

  await page.getByRole("searchbox").fill("rate");
  await titlesAre(page, ["429 rate limit"]);
  await page.getByRole("link", { name: "Sessions" }).click();
  await see(page, "3 sessions");
  await page.getByRole("link", { name: "History" }).click();
  await titlesAre(page, ["A plan", "429 rate limit", "Told already", "Done first."]);
  const { sessions } = await ui.call("session.list");
  assert.equal(sessions.filter(({ unseen, turnRequestId }) => unseen && turnRequestId).length, 3);
});

scenario("a message of 1 MiB is whole on its page, and in no event", async (world) => {
  const message = `# Start\n\n<img src=x> \u202e\n\n${`${"word ".repeat(200)}\n\n`.repeat(1040)}Push?`;
  const { page, web } = await openTurn(world, { message });
  assert.equal(await page.locator(".rendered .passage").count(), 1043);
  await see(page, "<img src=x> <U+202E>");
  await page.locator(".jump-bar button").click();
  const stream = await openStream(web);
  await becomes(() => stream.text.endsWith("\n\n"), true);
  assert.ok(stream.destroy().text.length < 5000);
});

scenario(
  "a failure shows its error, its prompt, and its limit in the viewer's zone",
  async (world) => {
    const { page } = await openTurn(world, {
      ask: { outcome: "failed", error: "429\n<b>quota</b>", retryAt: "2099-01-01T20:30:00.000Z" },
      more: { prompt: "Mend the build", notice: "sleep 40 still runs." },
      options: { timezoneId: "Asia/Tokyo", locale: "en-GB" },
    });
    for (const text of ["<b>quota</b>", "Mend the build", "Shall I push?"]) await see(page, text);
    assert.match(
      await page.locator(".notice").innerText(),
      /^The limit lifts at 2 Jan 2099, 0?5:30\.\nsleep 40 still runs\.$/,
    );
  },
);

scenario(
  "a reply goes as typed, the session is followed and stopped, and its next turn comes",
  async (world) => {
    const { page, session, turn, ui } = await openTurn(world);
    assert.equal(await buttonNamed(page, "Reply").isDisabled(), true);
    const text = "  Yes,\n\tplease 設 \n";
    await replyField(page).fill(text);
    await buttonNamed(page, "Reply").click();
    await see(page, "The agent has not confirmed it");
    assert.equal(await session.takeReply(turn), text);
    for (const shown of ["has reached the agent", "Bash: make test"]) await see(page, shown);
    await ui.ask(permission({ ...session.origin, requestId: "p" }));
    assert.equal(await page.locator(".session-panel a").getAttribute("href"), "#/item/p");
    await ui.call("item.cancel", { requestId: "p" });
    await buttonNamed(page, "Stop").click();
    assert.equal((await session.requests("session.stopRequested"))[0].turnId, "under-way-1");

    const next = await session.end("Half done.", { outcome: "stopped" });
    await opens(page, "Half done.");
    await replyIs(page, "");
    await replyField(page).fill("Go on");
    await buttonNamed(page, "Reply").click({ trial: true });
    await replyField(page).press("Control+Enter");
    assert.equal(await session.takeReply(next), "Go on");
    await session.end("All done.");
    await opens(page, "All done.");
    await page.goBack();
    await opens(page, "Inbox");
    await page.getByRole("link", { name: "History" }).click();
    await page.getByRole("link", { name: "Shall I push?" }).click();
    await see(page, "please 設");
    await buttonNamed(page, "Open the next turn").waitFor();
  },
);

scenario("a reply that is refused says why, and keeps its text", async (world) => {
  const { page, turn } = await openTurn(world);
  for (const [text, why] of [
    ["/clear", 'cannot start with "/"'],
    ["word ".repeat(MIB / 5 + 1), "larger than 1 MiB"],
  ]) {
    await replyField(page).fill(text);
    await buttonNamed(page, "Reply").click();
    await see(page, why);
    assert.ok((await replyField(page).inputValue()) === text);
  }
  await replyField(page).fill("Now /clear");
  await buttonNamed(page, "Reply").click();
  assert.deepEqual((await turn.result).answer, { reply: "Now /clear" });
});

scenario(
  "of two tabs one replies, and the other's press does not reach the next turn",
  async (world) => {
    const { page, openTab, session, turn, ui } = await openTurn(world);
    await replyField(page).fill("Yes");
    const other = await openTab(new URL(page.url()).hash);
    await replyIs(other, "Yes");
    const late = await hold(other, "answer");
    await buttonNamed(other, "Reply").click();
    await late.params;
    await buttonNamed(page, "Reply").click();
    await session.takeReply(turn);
    const { requestId } = await session.end("Pushed.");
    late.release();
    await see(other, "Your answer was not taken");
    await opens(page, "Pushed.");
    await replyIs(page, "");
    assert.equal((await ui.call("item.get", { requestId })).state, "pending");
  },
);

scenario("a reply that did not arrive says so, and is the next turn's draft", async (world) => {
  const { page, session, turn, ui } = await openTurn(world);
  await replyField(page).fill("Yes");
  await buttonNamed(page, "Reply").click();
  await turn.result;
  await ui.call("item.confirm", { requestId: turn.requestId, applied: false, reason: "a hook" });
  await see(page, "did not arrive: a hook");
  await session.fail("The reply was blocked");
  await opens(page, "The reply was blocked");
  await replyIs(page, "Yes");
});

for (const saved of ["", "Also "]) {
  scenario(
    `words go on to the turn that supersedes theirs, with "${saved}" saved`,
    async (world) => {
      const { page, session, turn, ui } = await openTurn(world);
      await replyField(page).fill(saved);
      await draftBecomes(ui, saved ? { feedback: saved } : {}, turn.requestId);
      const saving = await hold(page, "draft.save");
      await page.keyboard.type("mend ");
      await saving.params;
      const { requestId } = await session.end("More news.");
      saving.release();
      await see(page, "It is now the next turn's draft");
      await page.keyboard.type("the docs");
      await draftBecomes(ui, { feedback: `${saved}mend the docs` }, requestId);
      await buttonNamed(page, "Open the next turn").click();
      await opens(page, "More news.");
      await replyIs(page, `${saved}mend the docs`);
    },
  );
}

scenario("words for a turn that was overtaken outlast their tab", async (world) => {
  const { page, openTab, session, turn } = await openTurn(world);
  await replyField(page).focus();
  await session.overtake(turn);
  await see(page, "Its agent has gone on");
  await page.keyboard.type("Also the docs");
  await see(page, "Draft kept in this browser");
  await page.close();
  const other = await openTab();
  await see(other, "Nothing is waiting");
  await session.end("Done there.");
  await other.locator("a.row").click();
  await replyIs(other, "Also the docs");
});

scenario("a dismissal sends no words, and a link to the turn leads to the next", async (world) => {
  const { page, openTab, session, turn } = await openTurn(world);
  await buttonNamed(page, "Dismiss").click();
  assert.deepEqual((await turn.result).answer, { dismissed: true });
  await see(page, "It was dismissed.");
  assert.equal(await page.locator(".problem:visible").count(), 0);
  await session.work("Read: a.c");
  const { hash } = new URL(page.url());
  const waiting = await openTab(hash);
  await see(waiting, "Read: a.c");
  await session.end("Later.");
  for (const tab of [page, waiting, await openTab(hash)]) await opens(tab, "Later.");
  await see(await openTab("#/turn/gone/control/codex/other"), "This turn no longer waits");
});

scenario("a turn that takes no reply says why, and offers none", async (world) => {
  const { page } = await openTurn(world, {
    ask: { canReply: false, whyNoReply: "Use --replies." },
  });
  await see(page, "Use --replies.");
  assert.deepEqual(
    [await replyField(page).count(), await buttonNamed(page, "Reply").count()],
    [0, 0],
  );
});

scenario("sessions say what they do, and are searched, stopped and opened", async (world) => {
  const { openTab } = await openBrowser(world);
  const page = await openTab("#/sessions");
  await see(page, "planlatch doctor");
  assert.doesNotMatch(await page.locator("main").innerText(), /setup/);
  const [busy, idle] = ["busy", "idle"].map((name) => new PlayedSession(world, name));
  const { id } = await busy.work("Bash: make", "first");
  await see(page.locator(".session", { hasText: id }), "Bash: make");
  const stopping = await hold(page, "session.stop");
  await buttonNamed(page, "Stop").click();
  await stopping.params;
  await busy.work("Bash: deploy", "second");
  stopping.release();
  await buttonNamed(page, "Stop").click();
  assert.deepEqual(
    (await busy.requests("session.stopRequested")).map(({ turnId }) => turnId),
    ["second"],
  );

  const { requestId } = await idle.end("All mended.");
  await (await world.ui()).call("item.answer", { requestId, answer: { dismissed: true } });
  await see(page, "codex: All mended.");
  await page.getByRole("searchbox").fill("mended");
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  await idle.requests("session.reopenRequested");
  await idle.end("All mended.", { quiet: true });
  await opens(page, "All mended.");
  await replyField(page).waitFor();
});
