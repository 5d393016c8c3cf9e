// The page's lists stay true, and keep a person's place.
import assert from "node:assert/strict";
import { addHistory } from "../../support/history.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  driveLongTimers,
  ready,
  see,
  showTab,
  startWeb,
  useBrowser,
} from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const titled = (title, more) => ({ requestId: title, planContent: `# ${title}`, ...more });
const titlesAre = (page, titles) =>
  becomes(() => page.locator(".row-title").allTextContents(), titles);
const rowsAre = (page, count) => becomes(() => page.locator(".row").count(), count);
const rowNamed = (page, title) =>
  page.locator(".row", { has: page.getByText(title, { exact: true }) });
const search = (page, words) => page.getByRole("searchbox").fill(words);
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
const staysAt = (locator, top) =>
  until(
    async () => Math.abs((await topOf(locator)) - top) < 30,
    () => topOf(locator),
  );
const heldSign = (page) =>
  page.locator(".rows").evaluate((rows) => getComputedStyle(rows, "::after").content);
const opens = (page, title) => page.getByRole("heading", { name: title }).first().waitFor();

async function listOf(world, plans, address) {
  const [ui, browser] = [await world.ui(), await openBrowser(world)];
  for (const plan of plans) await ui.request(plan);
  return { ...browser, ui, page: await browser.openTab(address) };
}

scenario(
  "History puts off what would move a row under the pointer, and no longer",
  async (world) => {
    const { ui, page } = await listOf(
      world,
      ["a", "b", "c"].map((title) => titled(title)),
      "#/history",
    );
    await ui.respond("b", { approved: false });
    await rowNamed(page, "a").hover();
    const top = await topOf(rowNamed(page, "a"));
    await ui.request(titled("d"));
    await ui.call("history.delete", { requestId: "b" });
    await ui.respond("c", { approved: true });
    await see(rowNamed(page, "c"), "approved");
    assert.equal(await topOf(rowNamed(page, "a")), top);
    assert.match(await heldSign(page), /1 new row/);
    await page.mouse.move(0, 0);
    await titlesAre(page, ["d", "c", "a"]);
    assert.equal(await heldSign(page), "none");

    await rowNamed(page, "a").focus();
    await ui.respond("a", { approved: true });
    await ui.request(titled("e"));
    await titlesAre(page, ["e", "d", "c", "a"]);
    assert.match(await page.locator(".row:focus").innerText(), /^a\n.*approved/s);
  },
);

scenario("History keeps its place: through news, Back and a reload", async (world) => {
  await addHistory(world, 300);
  const { ui, page } = await listOf(world, [], "#/history");
  for (const count of [200, 300]) {
    await buttonNamed(page, "Show older items").click();
    await rowsAre(page, count);
  }
  const row = rowNamed(page, "Plan 69");
  await page.mouse.move(0, 0);
  await row.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const top = await topOf(row);
  await ui.request(titled("news"));
  await rowsAre(page, 301);
  await staysAt(row, top);
  await row.click();
  await opens(page, "Plan 69");
  await page.goBack();
  await staysAt(row, top);
  await page.reload();
  await staysAt(row, top);
});

scenario(
  "a search, and older rows, that were asked for in an outage come after it",
  async (world) => {
    await addHistory(world, 120);
    const { page } = await listOf(world, [], "#/history");
    await rowsAre(page, 100);
    await world.stopDaemon();
    await buttonNamed(page, "Show older items").click();
    await see(page, "Not loaded");
    await world.startDaemon();
    await rowsAre(page, 120);
    await world.stopDaemon();
    await search(page, "old-119");
    await rowsAre(page, 0);
    await world.startDaemon();
    await titlesAre(page, ["Plan 119"]);
    assert.equal(await page.locator(".problem").count(), 0);
  },
);

scenario(
  "both lists find by word, project and accent, and keep the search in the address",
  async (world) => {
    const { ui, page } = await listOf(world, [
      titled("Café menu", { cwd: "/acme/web", requestId: "menu" }),
      titled("Go faster", { cwd: "/src/rapid" }),
      titled("Version it", { cwd: "/src/api", requestId: "7f3e9a10-1111" }),
      titled("New logo", { cwd: "/globex/web" }),
    ]);
    for (const key of ["i", "h"]) {
      await page.getByRole("searchbox").blur();
      await page.keyboard.press(key);
      await opens(page, key === "i" ? "Inbox" : "History");
      await rowsAre(page, 4);
      assert.deepEqual((await page.locator(".project").allTextContents()).sort(), [
        "acme/web",
        "api",
        "globex/web",
        "rapid",
      ]);
      for (const [words, title] of [
        ["cafe", "Café menu"],
        ["project:api", "Version it"],
        ["project:globex/web", "New logo"],
        ["api", "Version it"],
      ]) {
        await search(page, words);
        await titlesAre(page, [title]);
      }
      await page.reload();
      await titlesAre(page, ["Version it"]);
      assert.match(page.url(), /\?q=api$/);
    }
    await ui.respond("Go faster", { approved: false, feedback: "too risky" });
    for (const [words, title] of [
      ["risky", "Go faster"],
      ["7f3e9a10", "Version it"],
    ]) {
      await search(page, words);
      await titlesAre(page, [title]);
    }
    await search(page, "logo");
    await page.keyboard.press("Enter");
    await page.keyboard.press("Enter");
    await opens(page, "New logo");
  },
);

scenario("Esc keeps a search, and without it rows return in their order", async (world) => {
  const all = ["one", "two", "three"];
  const { page } = await listOf(
    world,
    all.map((title) => titled(title)),
  );
  await rowNamed(page, "one").hover();
  await search(page, "three");
  await titlesAre(page, ["three"]);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("input:not(:focus)").inputValue(), "three");
  await search(page, "");
  await titlesAre(page, all);
  await see(page, "3 items, longest wait first");
});

scenario("the filter outlasts an answer, and a skipped plan comes last", async (world) => {
  const plans = ["shop 1", "blog 1", "shop 2", "blog 2", "shop 3"].map((title) =>
    titled(title, { cwd: `/${title.slice(0, 4)}` }),
  );
  const { page } = await listOf(world, plans, "#/?q=project:shop");
  await rowNamed(page, "shop 2").click();
  await buttonNamed(page, "Approve").click();
  await see(page, "It was approved");
  for (const title of ["shop 3", "shop 1"]) {
    await page.keyboard.press("n");
    await opens(page, title);
  }
  await page.keyboard.press("i");
  await titlesAre(page, ["shop 1", "shop 3"]);
});

scenario(
  "a frozen server or daemon brings a banner, and an answer is never left in doubt",
  async (world) => {
    const { ui, page, web } = await listOf(world, [titled("p")], "#/plan/p");
    const passSilence = await driveLongTimers(page);
    await ready(page, "Approve");
    web.kill("SIGSTOP");
    await passSilence();
    await see(page, "planlatch web cannot be reached").finally(() => web.kill("SIGCONT"));
    await buttonNamed(page, "Approve").click({ trial: true });
    world.daemon.kill("SIGSTOP");
    await buttonNamed(page, "Approve").click();
    await see(page, "Sending…");
    await see(page, "The daemon is away");
    await see(page, "Your answer was not confirmed");
    assert.doesNotMatch(await page.locator("main").innerText(), /item\.get|draft is saved/);
    assert.doesNotMatch(await page.locator("#outage").innerText(), /draft/);
    world.daemon.kill("SIGCONT");
    await see(page, /It was approved|Your answer did not arrive/);
    assert.equal(
      await page.getByText("It was approved").count(),
      +((await ui.get("p")).state === "answered"),
    );
  },
);

scenario(
  "a long plan keeps its place through a reload and another tab, and j starts there",
  async (world) => {
    const planContent = Array.from({ length: 400 }, (_, i) => `Step number ${i}.`).join("\n\n");
    const { page } = await listOf(world, [{ requestId: "p", planContent }], "#/plan/p");
    await see(page, "Step number 1.");
    await page.keyboard.press("j");
    const step = page.getByText("Step number 300.");
    // What is out of sight has only a guessed height, so the first scroll falls short.
    await step.evaluate(async (element) => {
      for (let frame = 0; frame < 5; frame++) {
        element.scrollIntoView({ block: "center" });
        await new Promise(requestAnimationFrame);
      }
    });
    const top = await topOf(step);
    await page.reload();
    await staysAt(step, top);
    await showTab(page, "Source");
    await showTab(page, "Plan");
    await staysAt(step, top);
    await page.keyboard.press("j");
    assert.match(await page.locator(".picked").innerText(), /Step number 29\d/);
  },
);

scenario("prompts show all that is known, can be searched, and hold still", async (world) => {
  const [ui, { web, openTab }] = [await world.ui(), await openBrowser(world)];
  const report = (reason, more) =>
    ui.call("prompt.report", {
      sessionId: "sess-42",
      outcome: { kind: "blocked_by_hook", prompt_kept: false, reason },
      ...more,
    });
  for (let count = 0; count < 105; count++) await report(`reason ${count}`);
  await report("long\n".repeat(399).concat("long"), { detail: "exit status 2" });
  const page = await openTab();
  await see(page, "106 new");
  await web.stop();
  await see(page, "planlatch web cannot be reached");
  await startWeb(world);
  await page.reload();
  await see(page, "106 new");
  await page.keyboard.press("p");
  await see(page, "394 more lines");
  await page.keyboard.press("j");
  assert.match(await page.locator(".row:focus").innerText(), /session sess-42.*exit status 2/s);
  await buttonNamed(page, "Show older prompts").click();
  const oldest = page.getByText("reason 0");
  await oldest.selectText();
  await page.mouse.move(0, 0);
  const top = await topOf(oldest);
  const reloaded = page.waitForResponse((reply) =>
    reply.request().postData()?.includes('"cursor"'),
  );
  await report("newcomer");
  await reloaded;
  await until(async () => /1 new row/.test(await heldSign(page)));
  const { outcomes, seenThrough } = await ui.call("prompt.list");
  assert.equal(seenThrough, outcomes[1].id);
  assert.deepEqual(
    [await page.evaluate("getSelection().toString().trim()"), await topOf(oldest)],
    ["reason 0", top],
  );
  await page.evaluate("getSelection().removeAllRanges()");
  await rowsAre(page, 107);
  await becomes(async () => (await ui.call("prompt.list")).seenThrough, outcomes[0].id);
  await staysAt(oldest, top);
  await search(page, "newcomer");
  await rowsAre(page, 1);
});

scenario("every list takes the daemon's words and filters", async (world) => {
  const from = (cwd, sessionId) => ({ cwd, sessionId, agent: "a" });
  const [mine, other] = [from("/work/My Café/api", "1"), from("/src/blog", "2")];
  const { ui, page } = await listOf(world, [
    titled("mine", { ...mine, planContent: "# mine\n\n基本設計を evict" }),
    titled("other", other),
  ]);
  for (const [origin, text] of [
    [mine, "基本設計を evict"],
    [other, "nothing"],
  ]) {
    await ui.call("session.report", { ...origin, state: "idle", message: text });
    await ui.call("prompt.report", { ...origin, prompt: text, outcome: { prompt_kept: false } });
  }
  for (const name of ["Inbox", "History", "Blocked", "Sessions"]) {
    await page.getByRole("navigation").getByRole("link", { name }).click();
    await opens(page, name);
    const kind = { Blocked: [], Sessions: ["kind:Terminal api"] }[name] ?? ["kind:Plan api"];
    for (const words of ['project:"MY CAFÉ/api"', "設計\u3000evi", ...kind]) {
      await search(page, "absent");
      await see(page, "Nothing matches");
      await search(page, words);
      await becomes(() => page.locator(".row .project").allTextContents(), ["api"]);
    }
  }
});

scenario("a searched inbox follows what comes, and a project's link finds it", async (world) => {
  const { ui, page } = await listOf(world, [titled("old")], "#/?q=evict");
  await see(page, "Nothing matches");
  await ui.request(titled("new", { planContent: "# new\n\nEvict", cwd: "/my shop" }));
  await titlesAre(page, ["new"]);
  await rowNamed(page, "new").click();
  await page.getByRole("link", { name: "my shop" }).click();
  await opens(page, "History");
  await titlesAre(page, ["new"]);
});

scenario("a session's address with no host opens its plan", async (world) => {
  const plan = titled("From the laptop", { sessionId: "s", agent: "a", host: "laptop" });
  await opens((await listOf(world, [plan], "#/session/control/a/s")).page, "From the laptop");
});
