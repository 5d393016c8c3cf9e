import { setTimeout as delay } from "node:timers/promises";

/** Waits for a condition and gives its value. `describe` says, on failure, what was there instead. */
export async function until(condition, describe = () => "", seconds = 30) {
  for (const deadline = Date.now() + seconds * 1000; ; await delay(15)) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`never true: ${condition}\n${await describe()}`);
  }
}
