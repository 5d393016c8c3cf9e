// How long a fleet's client stays with a server or a link that has stalled.
import { Member } from "../fleet/fleet.mjs";
import { STALLS, attemptsOf } from "../fleet/stalls.mjs";
import { until } from "../support/until.mjs";
import { World } from "../support/world.mjs";

const [ATTEMPT_TARGET_S, EXIT_TARGET_S] = [10, 2];

async function secondsFromStall(reach, wait) {
  const world = new World();
  try {
    const box = await Member.join(world);
    await reach(world, box);
    const stalledAt = performance.now();
    await wait(box);
    return (performance.now() - stalledAt) / 1000;
  } finally {
    await world.close();
  }
}

console.log("## stalls\nseconds from a stall to a new attempt, and from SIGTERM to the exit");
for (const [step, { reach }] of Object.entries(STALLS)) {
  const attempt = await secondsFromStall(reach, (box) => until(() => attemptsOf(box) > 1));
  const exit = await secondsFromStall(reach, (box) => box.stop("share"));
  const figures = [attempt, exit].map((seconds) => seconds.toFixed(2).padStart(7)).join("");
  const verdict = attempt <= ATTEMPT_TARGET_S && exit <= EXIT_TARGET_S ? "met" : "MISSED";
  console.log(
    `  ${step.padEnd(46)}${figures}   (at most ${ATTEMPT_TARGET_S} and ${EXIT_TARGET_S}: ${verdict})`,
  );
}
console.log(`(took ${process.uptime().toFixed(0)} s)\n`);
