// No slip of the hand approves a plan, and no text of an agent's acts.
import assert from "node:assert/strict";
import { scenario } from "../support/world.mjs";
import { buttonNamed, ready, see, showTab, useBrowser } from "./browser.mjs";

const openBrowser = useBrowser();
const planNamed = (name, more) => ({ requestId: name, planContent: `# Plan ${name}`, ...more });

async function twoPlans(world) {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  for (const name of ["one", "two"]) await ui.request(planNamed(name, { sessionId: name }));
  const page = await openTab();
  await page.getByRole("link", { name: "Plan one" }).click();
  await ready(page, "Approve");
  // Answering on the page afterwards shows that no earlier answer was on its way.
  const rejectOnPage = async (requestId) => {
    await buttonNamed(page, "Reject").click();
    const { response } = await ui.recordWhen(requestId, (plan) => plan.response);
    assert.deepEqual(response, { approved: false });
  };
  return { ui, page, rejectOnPage };
}

scenario("a double click answers one plan, and its second click none", async (world) => {
  const { ui, page, rejectOnPage } = await twoPlans(world);
  await buttonNamed(page, "Approve").dblclick();
  await buttonNamed(page, "Next item").click();
  assert.equal((await ui.get("one")).response.approved, true);
  await buttonNamed(page, "Approve").hover();
  await ready(page, "Approve");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await rejectOnPage("two");
});

scenario("a plan that has only just appeared takes no answer", async (world) => {
  const { page, rejectOnPage } = await twoPlans(world);
  await page.locator("main").evaluate((main) => {
    const window = main.ownerDocument.defaultView;
    return new Promise((resolve) => {
      new window.MutationObserver((_, observer) => {
        const approve = main.querySelector("button.good");
        if (!approve) return;
        approve.click();
        resolve(observer.disconnect());
      }).observe(main, { childList: true });
      window.location.hash = "#/plan/two";
    });
  });
  await rejectOnPage("two");
});

scenario("on a phone, a second tap on the way to the form does not approve", async (world) => {
  const { page, rejectOnPage } = await twoPlans(world);
  await page.setViewportSize({ width: 390, height: 600 });
  await page.locator("main").evaluate((main) => {
    for (const button of main.querySelectorAll(".jump-bar button, button.good")) button.click();
  });
  await rejectOnPage("one");
});

scenario("a held key answers one plan", async (world) => {
  const { page, rejectOnPage } = await twoPlans(world);
  await page.keyboard.press("A");
  await page.keyboard.down("Enter");
  await see(page, "It was approved");
  await buttonNamed(page, "Next item").click();
  await ready(page, "Approve");
  await buttonNamed(page, "Approve").focus();
  for (let repeats = 0; repeats < 5; repeats++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await rejectOnPage("two");
});

scenario("prose typed outside a field does not approve", async (world) => {
  const { page, rejectOnPage } = await twoPlans(world);
  await page.keyboard.type("A bug\nAlso a bug\nbad data\n");
  await rejectOnPage("one");
});

scenario("a newer revision never takes the place of the one on the screen", async (world) => {
  const { ui, page, rejectOnPage } = await twoPlans(world);
  await buttonNamed(page, "Approve").hover();
  await page.mouse.down();
  await ui.request(planNamed("newer", { sessionId: "one" }));
  await see(page, "It was superseded");
  await page.mouse.up();
  await page.keyboard.type("A\n");
  assert.equal(await page.getByRole("article").innerText(), "Plan one");
  await buttonNamed(page, "Open revision 2").click();
  await rejectOnPage("newer");
});

scenario("rows of the inbox stay put under the pointer", async (world) => {
  const { ui, page } = await twoPlans(world);
  await page.keyboard.press("i");
  const second = page.getByRole("link", { name: "Plan two" });
  await second.hover();
  const place = await second.boundingBox();
  await ui.request(planNamed("newer", { sessionId: "one" }));
  await see(page, "Plan newer");
  assert.deepEqual(await second.boundingBox(), place);
  await page.mouse.move(0, 0);
  await page.getByText("Plan one").waitFor({ state: "detached" });
});

scenario("hostile text stays text, wherever it is shown", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const nasty = "<img src=x onerror=alert(1)>\x1b[2J\u202E";
  const shown = "<img src=x onerror=alert(1)>␛[2J<U+202E>";
  const planContent = [
    `text ${nasty}`,
    "<script>alert(2)</script>",
    "<!-- hidden order -->",
    "[click](javascript:alert(3))",
    "![pixel](http://images.invalid/pixel.png)",
    "[unused]: http://links.invalid/secret",
  ].join("\n\n");
  const origin = { agent: nasty, host: nasty, cwd: `/${nasty}`, sessionId: `${nasty}/..%` };
  const request = {
    ...origin,
    summary: `${nasty}\nsecond line`,
    model: nasty,
    actionNotes: { interactive: nasty },
  };
  await ui.request({ ...request, requestId: "<b>/?#%", planContent: "old" });
  await ui.respond(
    "<b>/?#%",
    { approved: false, feedback: nasty },
    { comments: [{ startLine: 1, endLine: 1, text: nasty }] },
  );
  await ui.request({ ...request, planContent });
  await ui.call("prompt.report", {
    ...origin,
    outcome: { kind: "blocked_by_hook", prompt_kept: false, reason: nasty },
  });

  const page = await openTab();
  const dialogs = [];
  page.on("dialog", (dialog) => dialogs.push(dialog.message()));
  async function check(...expected) {
    for (const text of [shown, ...expected]) await see(page, text);
    const text = await page.locator("main").innerText();
    for (const raw of ["\x1b", "\u202E"]) assert.ok(!(text + (await page.title())).includes(raw));
    assert.equal(await page.locator("main :is(img, script, b, a:not([href^='#/']))").count(), 0);
  }
  await check();
  await page.locator(".row").click();
  for (const tab of ["Plan", "Source", "Changes"]) {
    await showTab(page, tab);
    await check(
      "second line",
      "<script>alert(2)</script>",
      "<!-- hidden order -->",
      "javascript:alert(3)",
      "http://images.invalid/pixel.png",
      "http://links.invalid/secret",
    );
  }
  await page.keyboard.press("p");
  await check("A hook blocked the prompt.");
  await page.keyboard.press("h");
  await page.getByRole("link", { name: "rejected" }).click();
  await check("It was rejected");
  assert.deepEqual(dialogs, []);
});

scenario("deep nesting does not push text out of sight", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await ui.request({ requestId: "p", planContent: `${"- > ".repeat(25)}buried` });
  const page = await openTab("#/plan/p");
  const text = await page.getByRole("article").getByText("buried").boundingBox();
  const plan = await page.getByRole("article").boundingBox();
  assert.ok(text.x + text.width < plan.x + plan.width);
});
