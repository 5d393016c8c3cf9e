// Away from the desk, in three browsers: a real push opens a failed turn through the proxy, a reply
// is sent, and the next turn arrives in the same place.
import assert from "node:assert/strict";
import { TOPIC, startNtfy } from "../../support/ntfy.mjs";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, ready, replyField, see, useChromium } from "../browser.mjs";
import { assertFitsAThumb, pairedPhone, pairingLink, serveToDevices } from "../phone.mjs";
import { PlayedSession } from "../played_session.mjs";
import { engineNames, startEngine } from "../webdriver.mjs";

const browser = useChromium();
const ERROR = "API Error: 429\nThis request would exceed your rate limit.";
const REPLY = "Try again, slowly";

/** Gives the push's link, and a function that plays the rest of the agent's part. */
async function pushFailure(world) {
  const { pushes } = await startNtfy(world);
  world.start(["planlatch", "watch", "--quiet", "--ntfy", TOPIC, "--delay", "0"]);
  const session = new PlayedSession(world, "shop");
  const turn = await session.fail(ERROR);
  const [{ message, click }] = await pushes(1);
  assert.match(message, /^Failed in shop/);
  async function goOn(waitFor) {
    assert.equal(await session.takeReply(turn), REPLY);
    for (const text of ["has reached the agent", "Bash: make test"]) await waitFor(text);
    await session.end("It works now. **Shall I push?**");
    await waitFor("It works now. Shall I push?");
  }
  return { click, goOn, session };
}

scenario("Chromium, by touch at 390 px", async (world) => {
  await serveToDevices(world);
  const page = await pairedPhone(world, await browser());
  const { click, goOn, session } = await pushFailure(world);
  await page.goto("about:blank");
  await page.goto(click);
  await see(page, "exceed your rate limit");
  await replyField(page).tap();
  await page.keyboard.type(REPLY);
  await assertFitsAThumb(page);
  await ready(page, "Reply");
  const { x, y, width, height } = await buttonNamed(page, "Reply").boundingBox();
  for (let taps = 0; taps < 2; taps++) await page.touchscreen.tap(x + width / 2, y + height / 2);
  await goOn(async (text) => (await see(page, text), assertFitsAThumb(page)));
  assert.equal(await replyField(page).inputValue(), "");
  assert.deepEqual(session.peer.notifications, []);

  await page.goto("about:blank");
  await page.goto(click);
  await see(page, "It works now. Shall I push?");
});

for (const name of engineNames) {
  scenario(`${name}, in its narrowest window`, async (world) => {
    await serveToDevices(world);
    const page = await startEngine(world, name, { width: 390 });
    await page.goTo(await pairingLink(world));
    await page.see("Nothing is waiting");
    const { click, goOn } = await pushFailure(world);
    await page.goTo("about:blank");
    await page.goTo(click);
    await page.see("exceed your rate limit");
    await page.type(".answer-form textarea", REPLY);
    await page.click("button.good");
    await goOn(page.see);
    assert.equal(await page.run("document.querySelector('.answer-form textarea').value"), "");
    assert.ok(await page.run("document.documentElement.scrollWidth <= innerWidth"));
  });
}
