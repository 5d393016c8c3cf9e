// `planlatch web`, and Chromium showing its page.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";
import { until } from "../support/until.mjs";

// Playwright turns these off too, but Chromium reads only the last such list.
const UNSTEADY_FEATURES =
  "AvoidUnnecessaryBeforeUnloadCheckSync,HttpsUpgrades,PaintHolding,RenderDocument,Translate";
// The address bar's popups and the spare renderer cost more than the page, in each new window.
const COSTLY_FEATURES =
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess";

const FLAGS = [
  `--disable-features=${UNSTEADY_FEATURES},${COSTLY_FEATURES}`,
  "--renderer-process-limit=1",
  "--disable-site-isolation-trials",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export async function startWeb(world, ...args) {
  const web = world.start(["planlatch", "web", ...args]);
  await until(
    () => web.out.endsWith("\n"),
    () => web.err,
  );
  web.url = web.out.trim();
  web.origin = new URL(web.url).origin;
  web.stop = async (signal = "SIGTERM") => {
    web.kill(signal);
    const { status, err } = await web.done;
    assert.equal(status, 0, err);
  };
  world.defer(() => web.stop());
  return web;
}

export function launchChromium(...flags) {
  const executablePath = process.env.PATH.split(":")
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
  assert.ok(executablePath, "chromium is not on PATH");
  return chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}

/** Gives a function that gives one browser, shared by a file's tests. */
export function useChromium() {
  let launched;
  after(async () => (await launched)?.close());
  return () => (launched ??= launchChromium());
}

/** Runs in the page. Whenever the guard holds a control and no call is under way, its moment passes. */
function passGuardedMoments() {
  const [now, send] = [performance.now.bind(performance), globalThis.fetch];
  let [passed, calls] = [0, 0];
  performance.now = () => now() + passed;
  globalThis.fetch = (...args) => {
    calls++;
    return send(...args).then(
      (reply) => (reply.clone().blob().then(end, end), reply),
      (error) => (end(), Promise.reject(error)),
    );
  };
  let wasQuiet = false;
  const end = () => (calls--, (wasQuiet = false));
  setInterval(() => {
    const isHeld = globalThis.document.querySelector("[aria-disabled=true]:not([data-off])");
    if (isHeld && wasQuiet && !calls) {
      passed += 600;
      globalThis.dispatchEvent(new Event("scroll"));
    }
    wasQuiet = isHeld && !calls;
  }, 25);
}

/** A blank tab keeps a profile's window and renderer, which are slow to start, between tests. */
async function newProfile(browser, options, skipsGuard) {
  const context = await browser.newContext(options);
  const blank = await context.newPage();
  if (skipsGuard) await context.addInitScript(passGuardedMoments);
  const tools = await context.newCDPSession(blank);
  return {
    context,
    forget: (origin) => tools.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" }),
    async reset() {
      for (const page of context.pages()) if (page !== blank) await page.close();
      await Promise.all([context.setOffline(false), context.clearPermissions()]);
    },
  };
}

/**
 * Gives a function that starts `planlatch web`, and gives a profile that knows nothing of it.
 * Tests that are not about slips use `skipsGuard`, which drives the guard's clock.
 */
export function useBrowser({ skipsGuard = false } = {}) {
  const browser = useChromium();
  const idleProfiles = {};
  return async (world, options = {}) => {
    const idle = (idleProfiles[JSON.stringify(options)] ??= []);
    const [profile, web] = await Promise.all([
      idle.pop() ?? newProfile(await browser(), options, skipsGuard),
      startWeb(world),
    ]);
    const { context } = profile;
    await profile.forget(web.origin);
    const problems = [];
    const onRequest = (request) =>
      request.url().startsWith(`${web.origin}/`) || problems.push(request.url());
    const onError = (error) => problems.push(error.error().stack);
    context.on("request", onRequest).on("weberror", onError);
    world.defer(async () => {
      await profile.reset();
      context.off("request", onRequest).off("weberror", onError);
      idle.push(profile);
      assert.deepEqual(problems, []);
    });
    const openTab = async (address = "") => {
      const page = await context.newPage();
      await page.goto(web.url + address);
      return page;
    };
    return { web, context, openTab };
  };
}

/** Sends a plan, and opens it in a tab. `browser` is what `useBrowser`'s function gave. */
export async function openPlan(world, browser, plan) {
  const ui = await world.ui();
  const { result } = await ui.request(plan);
  const page = await browser.openTab(`#/plan/${plan.requestId}`);
  await feedbackField(page).waitFor();
  return { ...browser, ui, result, page };
}

export const buttonNamed = (page, name) => page.getByRole("button", { name, exact: true });
export const showTab = (page, name) => page.getByRole("tab", { name }).click();
export const see = (page, text) => page.getByText(text).first().waitFor();
export const feedbackField = (page) => page.getByRole("textbox", { name: "Feedback" });
export const replyField = (page) => page.getByRole("textbox", { name: "Reply" });
export const lineNumber = (page, number) => page.locator(`.gutter[data-number="${number}"]`);

/** Waits until what `read` gives is as expected. */
export const becomes = (read, expected) =>
  until(
    async () => isDeepStrictEqual(await read(), expected),
    async () => `wanted ${JSON.stringify(expected)}\ngot ${JSON.stringify(await read())}`,
  );

export const draftBecomes = (ui, expected, requestId = "p") =>
  becomes(async () => (await ui.call("draft.get", { requestId })).draft, expected);

export const onLine = (line, text) => ({ startLine: line, endLine: line, text });

/** Waits until the button would take a press. */
export const ready = (page, name) => buttonNamed(page, name).click({ trial: true });

/** Waits until the answer panel would take a key. */
export async function settled(page) {
  await page.locator(".answer-form").waitFor();
  await until(
    async () => !(await page.locator(".side [aria-disabled=true]:not([data-off])").count()),
  );
}

/** Gives a function that runs the page's pending timers of ten seconds or more. It reloads the page. */
export async function driveLongTimers(page) {
  await page.addInitScript(() => {
    const [set, clear, long] = [setTimeout, clearTimeout, (globalThis.longTimers = new Map())];
    globalThis.clearTimeout = (id) => (long.delete(id), clear(id));
    globalThis.setTimeout = (run, delay) => {
      const id = set(run, delay);
      if (delay >= 10_000) long.set(id, run);
      return id;
    };
  });
  await page.reload();
  return () => page.evaluate("[...longTimers].forEach(([id, run]) => (clearTimeout(id), run()))");
}

/** Holds the page's calls of one name until `release`. `params` gives those of the first. */
export async function hold(page, name) {
  const held = {};
  const released = new Promise((resolve) => (held.release = resolve));
  let arrived;
  held.params = new Promise((resolve) => (arrived = resolve));
  await page.route(`**/api/${name}`, async (route) => {
    arrived(route.request().postDataJSON());
    await released;
    await route.continue();
  });
  return held;
}

/** The same for draft.get, once the one that follows an item's opening can bring no news. */
export async function holdDraftRead(page) {
  await until(() =>
    page.evaluate("performance.getEntries().some(({ name }) => name.endsWith('/draft.get'))"),
  );
  return hold(page, "draft.get");
}

/** Drags over the line numbers, and types into the comment that opens. */
export async function commentOnLines(page, first, last, text) {
  await lineNumber(page, first).hover();
  await page.mouse.down();
  await lineNumber(page, last).hover();
  await page.mouse.up();
  await page.keyboard.type(text);
}

/** Drags the pointer over words of the plan. */
export async function selectWords(page, words) {
  const holder = page.getByRole("tabpanel").getByText(words);
  await holder.scrollIntoViewIfNeeded();
  const { left, right, top, bottom } = await holder.evaluate((element, words) => {
    const range = element.ownerDocument.createRange();
    const start = element.textContent.indexOf(words);
    range.setStart(element.lastChild, start);
    range.setEnd(element.lastChild, start + words.length);
    return range.getBoundingClientRect().toJSON();
  }, words);
  await page.mouse.move(left + 1, (top + bottom) / 2);
  await page.mouse.down();
  await page.mouse.move(right - 1, (top + bottom) / 2);
  await page.mouse.up();
}
