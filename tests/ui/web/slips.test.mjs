// No slip of the hand answers an item, and no text of an agent's acts.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import {
  buttonNamed,
  feedbackField,
  ready,
  see,
  settled,
  showTab,
  useBrowser,
} from "../browser.mjs";
import { PHONE } from "../phone.mjs";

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
  await pressAllOnArrival(page, "#/plan/two");
  await rejectOnPage("two");
});

/** Two quick taps on one spot. They are dated apart, so the browser does not count them as one gesture. */
async function doubleTap(page, target) {
  await target.tap({ trial: true });
  const { x, y, width, height } = await target.boundingBox();
  const browser = await page.context().newCDPSession(page);
  for (const timestamp of [Date.now() / 1000, Date.now() / 1000 + 0.5]) {
    const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
    await browser.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await browser.send("Input.dispatchTouchEvent", {
      type: "touchEnd",
      touchPoints: [],
      timestamp,
    });
    await sleep(50);
  }
}

scenario("on a phone, a second tap on what a button hid does not answer", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world, PHONE)];
  const { result } = await ui.request(planNamed("p", { planContent: "- step\n".repeat(6) }));
  const page = await openTab("#/plan/p");
  await page.locator("li").last().tap();
  await settled(page);
  const [popup, reject] = [page.locator(".popup"), buttonNamed(page, "Reject")];
  const [over, under] = [await popup.boundingBox(), await reject.boundingBox()];
  assert.ok(over.y + over.height / 2 > under.y, "the popup no longer hides the button");
  await doubleTap(page, popup);
  await doubleTap(page, buttonNamed(page, "Answer"));
  await feedbackField(page).fill("last");
  await buttonNamed(page, "Request changes").tap({ position: { x: 8, y: 8 } });
  assert.equal((await result).response.feedback, "last");
});

/** Presses each control that can answer, as soon as the item is on the page. */
const pressAllOnArrival = (page, address) =>
  page.locator("main").evaluate(
    (main, address) =>
      new Promise((resolve) => {
        new MutationObserver((_, observer) => {
          const controls = main.querySelectorAll("label, .notice button, button.good");
          for (const control of controls) control.click();
          if (controls.length) resolve(observer.disconnect());
        }).observe(main, { childList: true });
        location.hash = address;
      }),
    address,
  );

scenario("a second tap into an item picks no grant, and hands nothing back", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const { result } = await ui.ask(permission({ requestId: "p", canHandBack: true }));
  const page = await openTab();
  await see(page, "1 item");
  await pressAllOnArrival(page, "#/item/p");
  await page.locator("button.good").click();
  assert.deepEqual((await result).answer, { allowed: true });
});

scenario("a button that news has moved takes no press", async (world) => {
  const { page, rejectOnPage } = await twoPlans(world);
  await page.locator("button.good").evaluate((approve) => {
    approve.closest(".side").style.paddingTop = "30px";
    approve.click();
  });
  await rejectOnPage("one");
});

scenario("digits and words typed at a question send nothing", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  const options = ["7", "14", "28"].map((label) => ({ label }));
  const { result } = await ui.ask(question({ requestId: "q" }, { options, freeText: true }));
  const page = await openTab("#/item/q");
  await settled(page);
  await page.keyboard.type("30 days or a\n");
  await see(page, "No field has the focus");
  await buttonNamed(page, "Decline").click();
  assert.deepEqual((await result).answer, { declined: true });
});

scenario("a pick outlasts its agent's lost connection", async (world) => {
  const [ui, { openTab }, agent] = [await world.ui(), await openBrowser(world), world.connect()];
  (await agent.request(planNamed("p"))).result.catch(() => {});
  const page = await openTab("#/plan/p");
  await page.getByLabel("don't implement yet").check();
  agent.hangUp();
  await see(page, "has ended");
  const { result } = await ui.request(planNamed("p"));
  await page.locator("button.good").click();
  assert.equal((await result).response.selectedAction, "exit_only");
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
  for (const prose of ["A bug\nAlso a bug\nbad data\n", "sad\n", "a a\n", "sea\n"]) {
    await page.keyboard.type(prose);
    await page.keyboard.press("Escape");
    await settled(page);
  }
  await buttonNamed(page, "Approve").focus();
  await page.keyboard.type("so be it\n");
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
