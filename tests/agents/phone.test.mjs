// All the way: Claude Code, a push from ntfy, and a phone that was paired through Caddy.
import assert from "node:assert/strict";
import { TOPIC, startNtfy } from "../support/ntfy.mjs";
import { scenario } from "../support/world.mjs";
import { buttonNamed, see, useChromium } from "../ui/browser.mjs";
import { pairedPhone, serveToDevices } from "../ui/phone.mjs";
import { startClaude } from "./claude/start.mjs";

const browser = useChromium();
const planWith = (step) => `# Add a cache\n\n1. Measure first\n2. ${step}\n`;

scenario("a plan is rejected and then approved from a phone", async (world) => {
  const [ui, { pushes }] = [await world.ui(), await startNtfy(world)];
  await serveToDevices(world);
  const paired = await pairedPhone(world, await browser(), "pixel");
  await paired.close();
  world.start(["planlatch", "watch", "--quiet", "--ntfy", TOPIC]);
  const plans = [planWith("Keep entries for a week"), planWith("Keep entries for an hour")];
  const { model, editAsks } = await startClaude(world, { plans });
  const openPush = async (number) => {
    const { message, click } = (await pushes(number))[number - 1];
    assert.equal(message, "Plan to review in project, from claude-code");
    const page = await paired.context().newPage();
    await page.goto(click);
    return page;
  };

  const first = await openPush(1);
  await first.getByText("Keep entries for a week").tap();
  await buttonNamed(first, "Comment on line 4").tap();
  await first.keyboard.type("Prices change hourly");
  await buttonNamed(first, "Answer").tap();
  await buttonNamed(first, "Request changes").tap();
  await see(first, "It was rejected");

  const second = await openPush(2);
  assert.match(
    model.calls.map(({ told }) => told).join(),
    /Keep entries for a week.*Prices change hourly/s,
  );
  await see(second, "Changes since revision 1");
  assert.deepEqual(await second.locator(".line.ins mark").allTextContents(), ["an", "hour"]);
  const { requestId } = await ui.onePending();
  await buttonNamed(second, "Answer").tap();
  await buttonNamed(second, "Approve").tap();
  assert.equal(await editAsks(), true);
  const record = await ui.recordWhen(requestId, ({ applied }) => applied);
  assert.deepEqual(
    [record.planContent, record.answeredBy.name],
    [plans[1], "planlatch-web on pixel"],
  );
});
