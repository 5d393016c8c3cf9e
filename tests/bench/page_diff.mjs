// How long the page takes from a press on a turn's row to the first screen of its diff.
import { World } from "../support/world.mjs";
import { launchChromium, startWeb } from "../ui/browser.mjs";
import { endWithWork, manyLines, workWith } from "../ui/page_work.mjs";
import { PlayedSession } from "../ui/played_session.mjs";

const [RUNS, MOST_TIMES] = [7, 3];
const DIFFS = [
  { name: "100 lines", files: 1, lines: 100 },
  { name: "10,000 lines in one file", files: 1, lines: 10_000, most: MOST_TIMES },
  { name: "10,000 lines in 500 files", files: 500, lines: 10_000, most: MOST_TIMES },
  { name: "50,000 lines in 5,000 files", files: 5000, lines: 50_000 },
];

/** Runs in the page. It ends once no part in the window is still to be drawn, and that is painted. */
async function timeToFirstScreen(row) {
  const { document, innerHeight, requestAnimationFrame } = globalThis;
  const began = performance.now();
  const isWhole = () =>
    document.querySelector(".file .passage") &&
    !(
      document.querySelector(".file .undrawn, .files > .undrawn")?.getBoundingClientRect().top <
      innerHeight
    );
  row.click();
  while (!isWhole()) await new Promise(requestAnimationFrame);
  await new Promise((done) => setTimeout(done));
  return performance.now() - began;
}

const world = new World();
const browser = await launchChromium();
try {
  await world.startDaemon();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto((await startWeb(world)).url);
  for (const [at, { name, files, lines }] of DIFFS.entries())
    await endWithWork(new PlayedSession(world, `s${at}`), workWith(manyLines(files, lines)), name);
  const times = DIFFS.map(() => []);
  for (let run = 0; run < RUNS; run++)
    for (const [at, { name }] of DIFFS.entries()) {
      await page.getByRole("link", { name: "Inbox" }).first().click();
      times[at].push(await page.locator("a.row", { hasText: name }).evaluate(timeToFirstScreen));
    }
  const medians = times.map((all) => all.sort((a, b) => a - b)[RUNS >> 1]);
  for (const [at, { name, most }] of DIFFS.entries()) {
    const ratio = medians[at] / medians[0];
    const verdict = most ? `  (at most ${most}x: ${ratio <= most ? "met" : "MISSED"})` : "";
    const label = `the page's first screen of ${name}`.padEnd(56);
    console.log(
      `${label} ${medians[at].toFixed(0).padStart(9)} ms  ${ratio.toFixed(2)}x${verdict}`,
    );
  }
} finally {
  await world.close();
  await browser.close();
}
