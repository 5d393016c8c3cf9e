import assert from "node:assert/strict";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { see, useBrowser } from "../ui/browser.mjs";
import { openInbox } from "../ui/inbox.mjs";
import { startClaude } from "./claude/start.mjs";
import * as claude from "./claude/script.mjs";
import { startCopilot } from "./copilot/start.mjs";
import * as copilot from "./copilot/model.mjs";
import { logging } from "./waits.mjs";

const openPage = useBrowser();

/** By its prompt: how each starts, what it stops on, and its row in the inbox. */
const SESSIONS = {
  ASKS: [startClaude, [[claude.QUESTION]], "question"],
  RUNS: [startClaude, [[claude.bash(logging("no"))]], "permission"],
  PLANS: [startClaude, claude.planning("# A plan\n"), "plan"],
  ENDS: [startClaude, [], undefined],
  FORM: [startCopilot, [[copilot.QUESTION]], "question"],
  SHELL: [startCopilot, [[copilot.bash(logging("no"))]], "terminal"],
};

scenario(
  "six real sessions, and the inbox and the session view show exactly those",
  async (world) => {
    const stopped = async () =>
      (await world.json("sessions")).filter(({ state }) => state !== "working");
    for (const [index, [prompt, [start, messages]]] of Object.entries(SESSIONS).entries()) {
      await start(world, { mode: "default", flags: [], prompt, script: { [prompt]: messages } });
      await until(async () => (await stopped()).filter((session) => session.prompt).length > index);
    }
    const kinds = Object.values(SESSIONS).flatMap(([, , kind]) => kind ?? []);
    assert.deepEqual(
      Object.fromEntries(
        (await world.json("sessions")).map(({ prompt, state, items }) => [
          prompt,
          `${state} ${items}`,
        ]),
      ),
      {
        ASKS: "waiting 1",
        RUNS: "waiting 1",
        PLANS: "waiting 1",
        ENDS: "idle 0",
        FORM: "waiting 1",
        SHELL: "waiting 0",
      },
    );
    assert.equal(await world.output(["planlatch", "status", "--count"]), "5\n");

    const firstWords = (screen) =>
      screen.match(/^ \w+(?= +([\da-f]{8} +)?project )/gm).map((word) => word.trim());
    const states = ["waiting", "waiting", "waiting", "waiting", "waiting", "finished"];
    const inbox = await openInbox(world, { rows: 30 });
    assert.deepEqual(firstWords(await inbox.see("(5 waiting, 1 finished)")), [
      ...kinds,
      "finished",
    ]);
    assert.deepEqual(firstWords(await inbox.step(["4"], "1 of 6")), states);

    const page = await (await openPage(world)).openTab();
    await see(page, "5 waiting, 1 finished");
    assert.deepEqual(await page.locator(".row .badge").allTextContents(), [
      ...kinds.slice(0, -1),
      "in its terminal",
      "turn",
      "finished",
    ]);
    await page.keyboard.press("w");
    await see(page, "6 sessions");
    assert.deepEqual(await page.locator(".row .badge[class*=tone-]").allTextContents(), states);
  },
);
