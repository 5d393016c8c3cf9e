// The page on a paired phone: one thumb, 390 px, and a network that comes and goes.
import assert from "node:assert/strict";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, driveLongTimers, feedbackField, see, useChromium } from "../browser.mjs";
import {
  PUBLIC,
  assertFitsAThumb,
  newPhone,
  pairedPhone,
  pairingLink,
  serveToDevices,
  startCaddy,
  viaProxy,
} from "../phone.mjs";
import { PlayedSession } from "../played_session.mjs";
import { promptReports } from "../sample_plans.mjs";

const browser = useChromium();
const PROSE = "This cell explains the step in a whole sentence, as the cells of real plans do.";
const PLAN = {
  requestId: "p",
  agent: "claude-code",
  cwd: `/src/${"a-very-long-project-name-".repeat(4)}`,
  planContent: `# Plan\n\n- one\n- two\n- three\n\n| step | owner | due | why |\n|-|-|-|-|\n${`| migrate | platform | Tuesday | ${PROSE} |\n`.repeat(40)}`,
};

async function onPhone(world) {
  const served = await serveToDevices(world);
  return { ...served, ui: await world.ui(), page: await pairedPhone(world, await browser()) };
}

scenario("a plan is read, commented on by range and by table row, and answered", async (world) => {
  const { ui, page } = await onPhone(world);
  const { result } = await ui.request(PLAN);
  const agent = await page.getByText("claude-code").boundingBox();
  assert.ok(agent.x + agent.width <= 390 && agent.width > 50, "the project pushed the agent out");
  await assertFitsAThumb(page);
  await page.locator("a.row").tap();
  for (const word of ["one", "three"]) await page.getByText(word, { exact: true }).tap();
  await buttonNamed(page, "Comment on lines 3–5").tap();
  await page.keyboard.type("all of these");
  await assertFitsAThumb(page);
  await buttonNamed(page, "Done").tap();

  const cell = page.getByText(PROSE).nth(2);
  assert.ok((await cell.boundingBox()).width > 200, "the prose column is squeezed");
  await cell.tap();
  await buttonNamed(page, "Comment on line 11").tap();
  const [row, field] = [
    await cell.boundingBox(),
    await page.getByLabel("Comment on line 11").boundingBox(),
  ];
  assert.ok(field.y > row.y && field.y < row.y + 250, "the comment is far from its row");
  await page.keyboard.type("not this row");
  await buttonNamed(page, "Answer").tap();
  await buttonNamed(page, "Request changes").tap();
  assert.match((await result).response.feedback, /lines 3.5.*all of these.*line 11.*not this row/s);
  await see(page, "planlatch-web on phone");
});

scenario("a question and a permission prompt are answered, and each list fits", async (world) => {
  const { ui, page } = await onPhone(world);
  const asked = await ui.ask(question());
  const permitted = await ui.ask(
    permission({}, { detail: `make ${"deploy-everything ".repeat(30)}` }),
  );
  await ui.call("prompt.report", {
    agent: "a",
    sessionId: "s",
    prompt: "x".repeat(300),
    outcome: { prompt_kept: false },
  });
  await ui.call("session.report", { agent: "a", sessionId: "s", cwd: PLAN.cwd, state: "working" });
  await page.getByRole("link", { name: "Which backend" }).tap();
  await page.getByText("In-process").tap();
  await assertFitsAThumb(page);
  await page.locator("button.good").tap();
  assert.deepEqual((await asked.result).answer, { answers: [{ selected: ["In-process"] }] });
  await buttonNamed(page, "Next item").tap();
  await feedbackField(page).fill("Not on a Friday");
  await assertFitsAThumb(page);
  await buttonNamed(page, "Deny with feedback").tap();
  assert.deepEqual((await permitted.result).answer, {
    allowed: false,
    feedback: "Not on a Friday",
  });
  for (const name of ["History", "Blocked", "Sessions"]) {
    await page.getByRole("navigation").getByRole("link", { name }).tap();
    await page.getByRole("heading", { name }).waitFor();
    await assertFitsAThumb(page);
  }
});

scenario(
  "its used link leads to the inbox, and it can be added to the home screen",
  async (world) => {
    await serveToDevices(world);
    const [link, page] = [await pairingLink(world), await newPhone(world, await browser())];
    for (const tab of [page, await page.context().newPage()]) {
      await tab.goto(link);
      await tab.getByRole("heading", { name: "Inbox" }).waitFor();
    }
    const tools = await page.context().newCDPSession(page);
    const { errors, data } = await tools.send("Page.getAppManifest");
    assert.deepEqual(errors, []);
    const { display, start_url, icons } = JSON.parse(data);
    assert.deepEqual([display, new URL(start_url, PUBLIC).pathname], ["standalone", "/"]);
    // A launcher fetches them with no cookie.
    for (const { src } of icons)
      assert.equal((await viaProxy(world, new URL(src, PUBLIC).pathname)).statusCode, 200);
  },
);

scenario("after sleep, and on another network, the page is true again", async (world) => {
  const { ui, page, caddy } = await onPhone(world);
  const passSilence = await driveLongTimers(page);
  await ui.request({ requestId: "old", planContent: "# Before sleep" });
  await see(page, "Before sleep");
  const tools = await page.context().newCDPSession(page);
  await tools.send("Page.setWebLifecycleState", { state: "frozen" });
  await caddy.stop();
  await ui.respond("old", { approved: false });
  await ui.request({ planContent: "# During sleep" });
  const next = await startCaddy(world);
  await tools.send("Page.setWebLifecycleState", { state: "active" });
  await see(page, "During sleep");
  await page.getByText("Before sleep").waitFor({ state: "detached" });

  // A network that has gone gives no error, only silence.
  next.kill("SIGSTOP");
  await ui.request({ planContent: "# During the silence" });
  await passSilence();
  await see(page, "planlatch web cannot be reached");
  next.kill("SIGCONT");
  await see(page, "During the silence");
  await page.locator("#outage").waitFor({ state: "hidden" });
});

const KINDS = {
  plan: {
    send: (ui) => ui.request({ requestId: "p" }),
    button: "Approve",
    ending: "It was approved",
  },
  "permission prompt": {
    send: (ui) => ui.ask(permission()),
    button: "Allow once",
    ending: "It was allowed",
  },
};

for (const [kind, { send, button, ending }] of Object.entries(KINDS)) {
  scenario(
    `the answer to a ${kind} is lost, and then its reply: neither is in doubt`,
    async (world) => {
      const { ui, page } = await onPhone(world);
      const { result } = await send(ui);
      await page.locator("a.row").tap();
      let [sent, isDown] = [0, false];
      await page.route("**/api/*", async (route) => {
        const request = route.request();
        if (request.url().endsWith("/answer")) {
          const [{ name, value }] = await page.context().cookies();
          const passed = { body: request.postDataJSON(), headers: { Cookie: `${name}=${value}` } };
          if (++sent > 1) await viaProxy(world, new URL(request.url()).pathname, passed);
          isDown = true;
        }
        await (isDown ? route.abort() : route.continue());
      });
      const comeBack = () => (
        (isDown = false),
        page.evaluate("dispatchEvent(new Event('online'))")
      );

      await buttonNamed(page, button).tap();
      await see(page, "Your answer was not confirmed");
      assert.equal(await buttonNamed(page, button).isDisabled(), true);
      await comeBack();
      await see(page, "Your answer did not arrive");
      // At another spot, or it would be a double tap.
      await buttonNamed(page, button).tap({ position: { x: 8, y: 8 } });
      await result;
      await see(page, "Your answer was not confirmed");
      await comeBack();
      await see(page, ending);
      assert.equal(await page.locator(".problem:visible").count(), 0);
      assert.equal(sent, 2);
    },
  );
}

scenario("two worktrees of one project can be told apart", async (world) => {
  const { ui, page } = await onPhone(world);
  const branches = ["one", "two"].map(
    (end) => `feature/a-long-ticket-name-for-the-checkout-${end}`,
  );
  for (const branch of branches) {
    const origin = {
      agent: "claude-code",
      host: "laptop",
      repo: "shop",
      branch,
      sessionId: branch,
    };
    await ui.call("session.report", {
      ...origin,
      state: "working",
      canStop: true,
      activity: PROSE,
    });
  }
  await page.getByRole("navigation").getByRole("link", { name: "Sessions" }).tap();
  for (const branch of branches) {
    const isWhole = (one) =>
      one.scrollWidth <= one.clientWidth && one.getBoundingClientRect().right <= 390;
    assert.ok(await page.getByText(branch).evaluate(isWhole));
  }
  await assertFitsAThumb(page);
});

scenario("every count fits at once, in the top bar and above the inbox", async (world) => {
  const { ui, page } = await onPhone(world);
  for (let count = 0; count < 10; count++) {
    await new PlayedSession(world, `failed-${count}`).fail("429");
    await new PlayedSession(world, `finished-${count}`).end("Done.");
    await ui.call("session.report", {
      agent: "a",
      sessionId: `${count}`,
      state: "idle",
      message: "Hi",
    });
  }
  await ui.call("prompt.report", promptReports[0]);
  await ui.request(PLAN);
  for (const name of ["Inbox 11 10 done", "Blocked 1 new", "Sessions 10 done"])
    await page.getByRole("link", { name }).waitFor();
  assert.ok(await page.locator("nav").evaluate((nav) => nav.scrollWidth <= nav.clientWidth));
  const counts = page.getByText("1 waiting, 10 failed, 10 finished");
  assert.ok((await counts.boundingBox()).height < 30);
  await assertFitsAThumb(page);
});
