// Random taps, double taps, keys and sentences, while items come and go. SEED picks another run.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import { see, useBrowser } from "../browser.mjs";
import { PHONE } from "../phone.mjs";

const openBrowser = useBrowser();
const SEED = Number(process.env.SEED ?? 1);
const STEPS = 70;
// The page's own wait, less a frame or two.
const READ_MS = 500;
const SENTENCES = ["30 days\n", "a bad idea\n", "or a rare area\n", "2 are a lot\n", "sad\n"];

/** Notes, for each answer and each wider grant, how long its item had been on the page. */
function watchPage() {
  const log = (window.log = []);
  let [title, since] = ["", 0];
  const note = (more) => log.push({ title, shownFor: performance.now() - since, ...more });
  new MutationObserver(() => {
    const now = document.querySelector(".review h1")?.firstChild.data ?? "";
    if (now !== title) [title, since] = [now, performance.now()];
  }).observe(document, { childList: true, subtree: true });
  addEventListener("change", ({ target }) => {
    if (/Allow Bash/.test(target.closest("label")?.textContent)) note({ picksGrant: true });
  });
  const send = window.fetch;
  window.fetch = (path, options) => {
    if (/api\/(answer|handBack)$/.test(path)) note({ sends: JSON.parse(options.body).requestId });
    return send(path, options);
  };
}

scenario(`nothing unseen is answered, with seed ${SEED}`, async (world) => {
  let state = SEED;
  const below = (count) => (state = (state * 48271) % 2147483647) % count;
  const oneOf = (all) => all[below(all.length)];
  const [ui, { context, openTab }] = [await world.ui(), await openBrowser(world, PHONE)];
  await context.addInitScript(watchPage);
  const ids = [];
  function addItem() {
    const requestId = `item-${ids.length}`;
    const common = { requestId, summary: requestId, canHandBack: below(2) === 0 };
    ids.push(requestId);
    const ask = oneOf([undefined, question, permission, permission]);
    return ask ? ui.ask(ask(common)) : ui.request({ ...common, planContent: "- one\n- two\n" });
  }
  while (ids.length < 6) await addItem();
  const page = await openTab();
  await see(page, "6 items");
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
  const actions = [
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

  const log = await logged();
  assert.deepEqual(
    log.filter(({ shownFor }) => shownFor < READ_MS),
    [],
  );
  for (const { requestId, state, answer, handedBack } of (
    await ui.call("item.list", { state: "all" })
  ).items) {
    const onPage = log.filter(({ title }) => title === requestId);
    if (state === "answered" || handedBack)
      assert.ok(
        onPage.some(({ sends }) => sends === requestId),
        requestId,
      );
    if (answer?.optionId)
      assert.ok(
        onPage.some(({ picksGrant }) => picksGrant),
        requestId,
      );
  }
});
