// Random taps, double taps, keys and sentences, while items come and go. SEED picks another run.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, replyField, see, useBrowser } from "../browser.mjs";
import { PHONE } from "../phone.mjs";
import { PlayedSession } from "../played_session.mjs";

const openBrowser = useBrowser();
const SEED = Number(process.env.SEED ?? 1);
const STEPS = 90;
// The page's own wait, less a frame or two.
const READ_MS = 500;
const SENTENCES = ["30 days\n", "a bad idea\n", "or a rare area\n", "2 are a lot\n", "sad\n"];

/** Notes each answer and each wider grant, with how long each item had then been on the page. */
function watchPage() {
  const log = (window.log = []);
  let since = new Map();
  const note = (id, more) =>
    log.push({ id, shownFor: performance.now() - (since.get(id) ?? Infinity), ...more });
  new MutationObserver(() => {
    const titles = document.querySelectorAll(".review h1, .member header a");
    const ids = [...titles].map(({ firstChild }) => firstChild.data);
    since = new Map(ids.map((id) => [id, since.get(id) ?? performance.now()]));
  }).observe(document, { childList: true, subtree: true });
  addEventListener("change", ({ target }) => {
    if (/Allow Bash/.test(target.closest("label")?.textContent))
      note([...since.keys()][0], { picksGrant: true });
  });
  const send = window.fetch;
  window.fetch = (path, options) => {
    const typed = document.querySelector(".answer-form textarea[aria-label=Reply]")?.value;
    if (/api\/(answer|handBack)$/.test(path))
      note(JSON.parse(options.body).requestId, { sends: true, typed });
    return send(path, options);
  };
}

scenario(`nothing unseen is answered, with seed ${SEED}`, async (world) => {
  let state = SEED;
  const below = (count) => (state = (state * 48271) % 2147483647) % count;
  const oneOf = (all) => all[below(all.length)];
  const [ui, { context, openTab }] = [await world.ui(), await openBrowser(world, PHONE)];
  await context.addInitScript(watchPage);
  const [ids, turns] = [[], []];
  const sessions = ["a", "b", "c"].map((name) => new PlayedSession(world, name));
  async function addTurn(session = oneOf(sessions)) {
    const turn = await session.end(
      "Done.",
      { outcome: oneOf(["finished", "failed"]) },
      { summary: session.nextTurnId },
    );
    ids.push(turn.requestId);
    turns.push(turn);
  }
  function addItem() {
    const requestId = `item-${ids.length}`;
    const common = { requestId, summary: requestId, canHandBack: below(2) === 0 };
    ids.push(requestId);
    const ask = oneOf([undefined, question, permission, permission]);
    return ask ? ui.ask(ask(common)) : ui.request({ ...common, planContent: "- one\n- two\n" });
  }
  while (ids.length < 6) await addItem();
  for (const session of sessions) await addTurn(session);
  const page = await openTab();
  await see(page, "6 waiting");
  const logged = () => page.evaluate("log");

  async function tap(gaps) {
    const spots = await page.locator("a.row, main button, main label").evaluateAll((all) =>
      all
        .map((one) => one.getBoundingClientRect())
        .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])
        .filter(([, y]) => y > 0 && y < innerHeight),
    );
    const index = below(1000);
    for (const gap of gaps) {
      await sleep(gap);
      await page.touchscreen.tap(...(spots[index % spots.length] ?? [40, 25]));
    }
  }
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  async function sentence() {
    await keys("Escape");
    const before = (await logged()).filter(({ sends }) => sends);
    await page.keyboard.type(oneOf(SENTENCES), { delay: 15 });
    assert.deepEqual(
      (await logged()).filter(({ sends }) => sends),
      before,
    );
  }
  /** These two get as far as the buttons, which chance alone seldom would. */
  async function openTurn() {
    await page.evaluate(`location.hash = "#/turn/${oneOf(turns.slice(-3)).requestId}"`);
    await sleep(oneOf([100, 400]));
    await keys("Escape", "f");
    await page.keyboard.type("go on");
    await keys("Control+Enter");
  }
  async function selectRows() {
    await page.evaluate("location.hash = '#/'");
    const kind = oneOf(["turn", "permission"]);
    await page.getByRole("heading", { name: "Inbox" }).waitFor();
    await keys("Escape");
    for (const key of await page
      .locator("a.row", { hasText: kind })
      .evaluateAll((all) => all.map((row) => row.dataset.key))) {
      await page.evaluate((key) => document.querySelector(`[data-key="${key}"]`)?.focus(), key);
      await keys("x");
    }
    await keys("Tab", "a");
    await sleep(oneOf([100, 900]));
    await keys(oneOf(["a", "r"]), "Enter");
  }
  const actions = [
    openTurn,
    selectRows,
    () => addTurn(),
    () => tap([0]),
    () => tap([0, 60 + below(250)]),
    () => tap([0, 60 + below(250)]),
    () => keys("Escape", "n"),
    () => keys("Escape", ...oneOf([["a"], ["a", "2"], ["r"], ["2", "a"]]), "Enter"),
    () => keys("Escape", "n", "a", "2", "Enter"),
    () => keys(oneOf(["Enter", "Tab", "j", "2", "i", " "])),
    sentence,
    () => sleep(700),
    addItem,
    () => ui.call("item.cancel", { requestId: oneOf(ids) }),
  ];
  for (let step = 0; step < STEPS; step++) {
    await oneOf(actions)();
    await sleep(oneOf([0, 30, 120]));
  }

  // So that the run cannot pass on a page that takes no input at all.
  await ui.ask(permission({ requestId: "last", summary: "last" }));
  await page.evaluate("location.hash = '#/item/last'");
  await page.getByRole("heading", { name: "last" }).waitFor();
  await page.getByLabel("Allow Bash").check();
  await page.locator("button.good").click();
  await see(page, "It was allowed");

  for (const session of sessions) await addTurn(session);
  await page.evaluate("location.hash = '#/'");
  await buttonNamed(page, "Select").click();
  for (const { requestId } of turns.slice(-3))
    await page.getByText(requestId, { exact: true }).click();
  await buttonNamed(page, "Answer…").click();
  await replyField(page).fill("continue");
  await buttonNamed(page, "Reply to 3").click();
  await buttonNamed(page, "Back to the inbox").waitFor();

  const log = await logged();
  assert.deepEqual(
    log.filter(({ shownFor }) => !(shownFor >= READ_MS)),
    [],
  );
  const wasLogged = (requestId, test) => log.some((entry) => entry.id === requestId && test(entry));
  // History has no turn that was dismissed.
  const ended = await Promise.all(turns.map(({ result }) => result));
  const { items } = await ui.call("item.list", { state: "all" });
  for (const { requestId, state, answer, handedBack } of [...items, ...ended]) {
    if (state === "answered" || handedBack)
      assert.ok(
        wasLogged(requestId, ({ sends }) => sends),
        requestId,
      );
    if (answer?.optionId)
      assert.ok(
        wasLogged(requestId, ({ picksGrant }) => picksGrant),
        requestId,
      );
    if (answer?.reply)
      assert.ok(
        wasLogged(requestId, ({ typed }) => typed === answer.reply),
        requestId,
      );
  }
});
