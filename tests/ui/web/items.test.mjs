// Questions, permission prompts, sessions and blocked prompts on the page.
import assert from "node:assert/strict";
import { permission, question } from "../../support/asks.mjs";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, feedbackField, ready, see, useBrowser } from "../browser.mjs";
import { post } from "../http.mjs";
import { PlayedSession } from "../played_session.mjs";

const openPage = useBrowser();
const stateOf = async (peer, requestId) => (await peer.call("item.get", { requestId })).state;

async function openOn(world, params, address = "") {
  const agent = world.connect();
  const { result } = await agent.ask(params);
  const { web, openTab } = await openPage(world);
  return { agent, result, web, page: await openTab(address) };
}

scenario("a permission prompt and a question are answered by key from the list", async (world) => {
  const { agent, page, result } = await openOn(world, permission());
  await page.locator("a.row").focus();
  await page.keyboard.press("a");
  await until(() => page.locator("button.good:focus[aria-disabled=false]").count());
  await page.keyboard.press("Enter");
  assert.deepEqual((await result).answer, { allowed: true });

  const asked = await agent.ask(question());
  await page.keyboard.press("i");
  await page.getByRole("link", { name: "Which backend" }).press("Enter");
  await ready(page, "Decline");
  await page.keyboard.type("2a\n");
  assert.deepEqual((await asked.result).answer, { answers: [{ selected: ["In-process"] }] });
});

scenario("a long command is shown as text, and its keys wait for its end", async (world) => {
  const detail = `<img src=x onerror=alert(1)> \u202e\n${"true\n".repeat(200)}rm -rf /srv/*/cache/*`;
  const { agent, page, result } = await openOn(
    world,
    permission({ requestId: "p" }, { detail }),
    "#/item/p",
  );
  await until(() => page.locator("button.good[aria-disabled=false]").count());
  assert.match(
    await page.locator(".detail").innerText(),
    /^<img src=x .*<U\+202E>.*\/srv\/\*\/cache\/\*$/s,
  );
  for (const key of ["a", "Enter"]) await page.keyboard.press(key);
  await see(page, "Read to the end");
  assert.equal(await stateOf(agent, "p"), "pending");
  await buttonNamed(page, "Allow once").scrollIntoViewIfNeeded();
  for (const key of ["a", "2", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual((await result).answer, { allowed: true, optionId: "always" });
});

scenario(
  "an item that ends elsewhere keeps what was typed, and its id's next use is safe",
  async (world) => {
    const { agent, page, web } = await openOn(world, permission({ requestId: "p" }), "#/item/p");
    const { digest } = await agent.call("item.get", { requestId: "p" });
    await feedbackField(page).fill("Use the Makefile");
    await agent.call("item.cancel", { requestId: "p", answeredElsewhere: { allowed: true } });
    await see(page, "in the agent's own dialog");
    await see(page, "Your draft was not sent");
    assert.equal(await feedbackField(page).inputValue(), "Use the Makefile");
    await agent.call("history.delete", { requestId: "p" });
    await agent.ask(permission({ requestId: "p" }, { detail: "rm -rf /" }));
    await see(page, "no longer has this permission prompt");
    for (const [named, status] of [
      [{ digest }, 409],
      [{}, 400],
    ]) {
      const body = JSON.stringify({
        requestId: "p",
        ...named,
        picks: { accepts: true },
      });
      assert.equal(await post(web, "answer", body), status);
    }
    assert.equal(await stateOf(agent, "p"), "pending");
  },
);

scenario("a blocked prompt is copied and jumped to, and a finished turn is seen", async (world) => {
  const agent = world.connect();
  const tmux = await Terminal.open(world, ["cat"]);
  const tmuxPane = (await tmux.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "cat")).trim();
  const from = { agent: "a", sessionId: "s", terminal: { tmuxSocket: tmux.socket, tmuxPane } };
  const prompt = "Fix it\n\twith care\n";
  await agent.call("prompt.report", {
    ...from,
    prompt,
    hook: "guard.sh",
    outcome: { prompt_kept: false },
  });
  await agent.call("session.report", { ...from, state: "idle", message: "All done" });
  const { context, openTab } = await openPage(world);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const page = await openTab();
  await see(page, "1 done");
  await page.keyboard.press("w");
  await see(page, "All done");
  assert.equal(await page.locator(".row .badge").textContent(), "finished");
  await buttonNamed(page, "Mark as seen").click();
  await page.getByText("1 done").waitFor({ state: "hidden" });
  await page.mouse.move(0, 0);
  await agent.ask(question({ ...from, requestId: "mine", subagentId: "helper" }));
  await agent.ask(permission({ ...from, sessionId: "another" }));
  const own = page.locator(".session", { hasText: "Which backend" }).getByRole("link");
  assert.match(await own.getAttribute("href"), /mine/);

  await page.keyboard.press("p");
  await see(page, "guard.sh");
  await page.keyboard.press("y");
  await see(page, "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), prompt);
  await page.keyboard.press("t");
  await see(page, "Shown in tmux");
  assert.equal((await tmux.tmux("display", "-p", "#{pane_id}")).trim(), tmuxPane);
});

scenario("a wait in a terminal opens on its words, and leads to its pane", async (world) => {
  const tmux = await Terminal.open(world, ["cat"]);
  const tmuxPane = (await tmux.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "cat")).trim();
  const session = new PlayedSession(world, "s", {
    terminal: { tmuxSocket: tmux.socket, tmuxPane },
  });
  await session.report("waiting", { message: "Usage limit reached\nKeep trying, or stop?" });
  const page = await (await openPage(world)).openTab();
  await page.getByRole("link", { name: "in its terminal" }).click();
  await see(page.locator(".session-panel"), "Keep trying, or stop?");
  await page.keyboard.press("t");
  await see(page, "Shown in tmux");
  assert.equal((await tmux.tmux("display", "-p", "#{pane_id}")).trim(), tmuxPane);
  await session.fail("Out of quota");
  await page.getByRole("heading", { name: "Out of quota" }).waitFor();
});

scenario("a plan whose agent shows no dialog says so, and is handed back", async (world) => {
  const notice = "No <b>dialog</b> is up.";
  const params = { requestId: "p", notice, canHandBack: true, canAutoApproveEdits: false };
  const { result } = await world.connect().request(params);
  const page = await (await openPage(world)).openTab("#/plan/p");
  await see(page, notice);
  assert.equal(await page.getByLabel("Auto-approve edits").count(), 0);
  await buttonNamed(page, "Hand it back").click();
  assert.equal((await result).state, "cancelled");
  await see(page, "This plan has ended");
});
