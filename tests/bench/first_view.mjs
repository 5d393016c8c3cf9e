// How long a paired phone takes to show the plan that a push links to, cold, on a slow link.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { prose } from "../support/history.mjs";
import { until } from "../support/until.mjs";
import { World } from "../support/world.mjs";
import { launchChromium } from "../ui/browser.mjs";
import { PHONE, PUBLIC, pairedPhone, serveToDevices } from "../ui/phone.mjs";
import { secondRevision } from "../ui/sample_plans.mjs";

const [BYTES_PER_MS, ROUND_TRIP_MS, RUNS] = [200, 150, 9];
const [MOST_MS, MOST_KIB] = [1500, 150];

/** One direction of the link, which every connection shares. */
class Lane {
  bytes = 0;
  #freeAt = 0;

  carry(from, to, notBefore) {
    let queue = Promise.resolve();
    const inOrder = (at, act) => {
      queue = queue
        .then(() => new Promise((go) => setTimeout(go, at - performance.now())))
        .then(act);
    };
    from.on("error", () => {}).setNoDelay();
    from.on("data", (piece) => {
      this.#freeAt = Math.max(this.#freeAt, performance.now()) + piece.length / BYTES_PER_MS;
      this.bytes += piece.length;
      inOrder(Math.max(this.#freeAt, notBefore) + ROUND_TRIP_MS / 2, () => to.write(piece));
    });
    from.on("close", () => inOrder(0, () => to.destroy()));
  }
}

const [up, down] = [new Lane(), new Lane()];
const link = createServer((phone) => {
  const proxy = connect(new URL(PUBLIC).port, "127.0.0.1");
  up.carry(phone, proxy, performance.now() + ROUND_TRIP_MS); // TCP's own handshake
  down.carry(proxy, phone, 0);
}).listen(0, "127.0.0.1");
await once(link, "listening");

/** In a new profile, so no connection or file is at hand. It notes when the selector was first drawn. */
async function timeTo(browser, cookies, address, selector) {
  const context = await browser.newContext({ ...PHONE, ignoreHTTPSErrors: true });
  await context.addCookies(cookies);
  await context.addInitScript(`(function look() {
    if (document.querySelector("${selector}")) window.drawnAt = performance.now();
    else requestAnimationFrame(look);
  })()`);
  const [page, before] = [await context.newPage(), down.bytes];
  await page.goto(PUBLIC + address);
  // Looking sooner would take CPU from the page.
  await page.waitForTimeout(3000);
  const ms = await until(() => page.evaluate("window.drawnAt"));
  await context.close();
  return { ms, kib: (down.bytes - before) / 1024 };
}

const median = (runs, name) => runs.map((run) => run[name]).sort((a, b) => a - b)[RUNS >> 1];
const verdict = (amount, most) => `  (at most ${most}: ${amount <= most ? "met" : "MISSED"})`;
const report = (name, amount, rest) =>
  console.log(`${name.padEnd(52)} ${amount.toFixed(0).padStart(13)} ${rest}`);

const world = new World();
const browser = await launchChromium(
  // Asked to overlook a certificate in any other way, Chromium shakes hands twice.
  "--ignore-certificate-errors",
  `--host-resolver-rules=MAP * 127.0.0.1:${link.address().port}`,
);
try {
  await world.startDaemon();
  await serveToDevices(world);
  const phone = await pairedPhone(world, browser);
  const cookies = await phone.context().cookies();
  await phone.close();
  const planContent = `${secondRevision.planContent}\n${prose(1, 7000)}`;
  await (await world.ui()).request({ requestId: "p", planContent });
  const [icons, plans] = [[], []];
  while (plans.length < RUNS) {
    icons.push(await timeTo(browser, cookies, "/icon.svg", "svg"));
    plans.push(await timeTo(browser, cookies, "/#/plan/p", ".rendered li"));
  }
  const [ms, kib] = [median(plans, "ms"), median(plans, "kib")];
  report("one tiny file, cold", median(icons, "ms"), "ms");
  report(
    "first view of a plan, cold",
    ms,
    `ms  ${(ms / median(icons, "ms")).toFixed(2)}x${verdict(ms, MOST_MS)}`,
  );
  report("sent in all, with the syntax colours", kib, `KiB${verdict(kib, MOST_KIB)}`);
} finally {
  await world.close();
  await browser.close();
  link.close();
}
