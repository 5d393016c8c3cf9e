// Makes docs/images/web.png, plan.png and phone.png from the built program. Given a folder, it also puts every view there.
//   tests/support/offline node tests/ui/screenshot_web.mjs [FOLDER]
import { join } from "node:path";
import { World, root } from "../support/world.mjs";
import {
  buttonNamed,
  commentOnLines,
  feedbackField,
  launchChromium,
  ready,
  replyField,
  see,
  selectWords,
  settled,
  showTab,
} from "./browser.mjs";
import { PHONE, PUBLIC, newPhone, pairingLink, serveToDevices } from "./phone.mjs";
import {
  firstReview,
  firstRevision,
  otherPlans,
  promptReports,
  secondRevision,
} from "./sample_plans.mjs";
import { addSampleWork } from "./sample_work.mjs";
import { lineWith } from "./page_work.mjs";
import { addSampleTurns, addSampleWaits } from "./sample_waits.mjs";

const DESKTOP = { width: 1280, height: 860 };
const [folder] = process.argv.slice(2);

async function capture(page, name) {
  if (!folder) return;
  const save = (variant) => page.screenshot({ path: join(folder, `${name}-${variant}.png`) });
  for (const [size, viewport] of Object.entries({ phone: PHONE.viewport, desk: DESKTOP })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await save(`${size}-${colorScheme}`);
    }
  }
}

async function tourByTouch(world, browser) {
  const page = await newPhone(world, browser);
  await page.goto(PUBLIC);
  await see(page, "not paired");
  await capture(page, "unpaired");
  await page.setViewportSize(PHONE.viewport);
  await page.goto(await pairingLink(world));
  await page.getByRole("link", { name: "Expired coupons" }).tap();
  await replyField(page).fill("Yes, and tell the customer why.");
  await see(page, "Draft saved");
  await settled(page);
  await page.screenshot({ path: join(root, "docs/images/phone.png") });
  await page.close();
}

async function tourOfTurns(page, shot, { session, turn }) {
  const open = async (name) => {
    await page.getByRole("link", { name: "Inbox" }).first().click();
    await page.getByRole("link", { name }).first().click();
  };
  await open("429");
  await shot("failed", "The limit lifts");
  await open("Expired coupons");
  await ready(page, "Reply");
  await capture(page, "turn");
  await buttonNamed(page, "Reply").click();
  await session.takeReply(turn);
  await shot("replied", "make test");
  await page.keyboard.press("i");
  await buttonNamed(page, "Select").click();
  await page.getByRole("checkbox", { name: "429" }).first().click();
  await buttonNamed(page, "All like it").click();
  await shot("selecting", "2 selected");
  await buttonNamed(page, "Answer…").click();
  await replyField(page).fill("continue");
  await shot("several", "Reply to 2");
  await page.keyboard.press("Escape");
  await page.keyboard.press("N");
  await shot("start", "for a new worktree");
}

async function tourOfWork(world, page) {
  const { requestId } = await addSampleWork(world);
  await page.evaluate(`location.hash = "#/turn/${requestId}"`);
  await showTab(page, "Approved plan");
  await lineWith(page, "Math.min").locator(".gutter").click();
  await page.keyboard.type("The plan says with jitter.");
  await buttonNamed(page, "Done").click();
  await see(page, "Draft saved");
  await page.evaluate("scrollTo(0, 0)");
  await page.waitForFunction("CSS.highlights.get('comment')?.size");
  await settled(page);
  await page.screenshot({ path: join(root, "docs/images/web.png") });
  await capture(page, "work");
}

async function tour(world, browser) {
  const page = await browser.newPage({ viewport: DESKTOP });
  const shot = async (name, text) => {
    await see(page, text);
    await capture(page, name);
  };
  const ui = await world.ui();
  await page.goto((await serveToDevices(world)).web.url);
  await shot("empty", "Nothing is waiting");
  await ui.request(firstRevision);
  await ui.respond(firstRevision.requestId, firstReview.response, {
    comments: firstReview.comments,
  });
  for (const plan of [secondRevision, ...otherPlans]) await ui.request(plan);
  for (const report of promptReports) await ui.call("prompt.report", report);
  await addSampleWaits(ui);
  const finished = await addSampleTurns(world);
  // So that there is an agent to start, and a project on this machine.
  world.write("home/.claude/settings.json", {});
  await ui.call("session.report", {
    agent: "codex",
    sessionId: "new",
    cwd: "/home/dev/blog",
    state: "idle",
  });
  await shot("inbox", "asks you to sign in");
  for (const [name, link, text] of [
    ["command", "kubectl", "Allow once"],
    ["diff", "total.ts", "Math.round"],
    ["question", "synonyms be kept", "no deploy"],
  ]) {
    await page.getByRole("link", { name: link }).click();
    await shot(name, text);
    await page.keyboard.press("i");
  }
  await page.keyboard.press("w");
  await shot("sessions", "flaky-tests");
  await tourByTouch(world, browser);
  await tourOfTurns(page, shot, finished);
  await page.keyboard.press("p");
  await shot("prompts", "API key");
  await page.keyboard.press("h");
  await page.getByRole("searchbox").fill("webhook");
  await page.getByText("Cache product").waitFor({ state: "detached" });
  await shot("history", "rejected");

  await page.getByRole("link", { name: "revision 2" }).click();
  await showTab(page, "Plan");
  await ready(page, "Approve");
  await selectWords(page, "give up after 3 days");
  await capture(page, "rendered");
  await buttonNamed(page, "Comment").click();
  await page.keyboard.type("make this a setting, and keep 3 days as the default.");
  await shot("commenting", "Draft saved");
  await buttonNamed(page, "Done").click();
  await feedbackField(page).fill("Much better. Put the worker behind a flag for the first week.");
  await feedbackField(page).blur();
  await see(page, "Draft saved");
  await settled(page);
  await page.screenshot({ path: join(root, "docs/images/plan.png") });

  await showTab(page, "Source");
  await commentOnLines(page, 17, 19, "Add the worker to the deploy manifest too.");
  await shot("source", "Draft saved");
  await showTab(page, "Changes");
  await shot("changes", "Changes since revision 1");
  await showTab(page, "Edit");
  await page.getByLabel("Plan text").fill(secondRevision.planContent.replace("100", "25"));
  await ready(page, "Approve edited plan");
  await capture(page, "edit");
  await showTab(page, "Plan");
  await page.keyboard.press("?");
  await shot("help", "Keyboard shortcuts");
  await page.keyboard.press("Escape");

  await ui.request({ ...secondRevision, requestId: "b7d4410e" });
  await shot("ended", "Carry to revision 3");
  await buttonNamed(page, "Open revision 3").click();
  await see(page, "never sent");
  await tourOfWork(world, page);
  await page.goBack();
  await see(page, "never sent");
  await world.stopDaemon();
  await feedbackField(page).fill("Still here.");
  await shot("offline", "Draft kept in this browser");
}

const world = new World();
const browser = await launchChromium();
try {
  await world.startDaemon();
  await tour(world, browser);
} finally {
  await world.close();
  await browser.close();
}
