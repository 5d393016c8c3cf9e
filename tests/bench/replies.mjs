// How much later a reply from the inbox reaches the model than the same text typed in the agent.
import { setTimeout as delay } from "node:timers/promises";
import { Claude } from "../conformance/drivers/claude.mjs";
import { Codex } from "../conformance/drivers/codex.mjs";
import { Copilot } from "../conformance/drivers/copilot.mjs";
import { OpenCode } from "../conformance/drivers/opencode.mjs";
import { Trial } from "../conformance/trial.mjs";

const ROUNDS = 9;
const SETTLE_MS = 600;
const TARGET_MS = 100;

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** From the moment that `send` is called, until the model's server has the text. */
async function timeToModel(trial, text, send) {
  trial.prompt = text;
  await delay(SETTLE_MS);
  let heardAt;
  trial.model.on({ test: (told) => told.includes(text) && (heardAt = performance.now()) }, []);
  const sentAt = performance.now();
  await send();
  await trial.turn("finished");
  return heardAt - sentAt;
}

console.log("## replies\nmedian ms until the model has a text: typed, replied, and the difference");
for (const Driver of [Claude, Codex, Copilot, OpenCode]) {
  const trial = new Trial();
  const [typed, replied] = [[], []];
  try {
    await trial.start(Driver);
    const { terminal } = trial.agent;
    for (let round = 0; round < ROUNDS; round++) {
      await terminal.type(`Typed ${round}.`);
      await terminal.see(`Typed ${round}.`);
      typed.push(await timeToModel(trial, `Typed ${round}.`, () => terminal.press("Enter")));
      const [turn] = await trial.turns();
      const reply = `Reply ${round}.`;
      replied.push(await timeToModel(trial, reply, () => trial.answer(turn, { reply })));
    }
    const later = median(replied) - median(typed);
    const figures = [median(typed), median(replied), later].map((ms) => ms.toFixed(0).padStart(6));
    const verdict = `(at most ${TARGET_MS}: ${later <= TARGET_MS ? "met" : "MISSED"})`;
    console.log(`  ${Driver.title.padEnd(46)}${figures.join("")}   ${verdict}`);
  } finally {
    await trial.world.close();
  }
}
console.log(`(took ${process.uptime().toFixed(0)} s)\n`);
