// A long history, made through the socket, and a look into the files that hold it.
import { readFileSync, readdirSync } from "node:fs";
import { seeded } from "./random.mjs";

/** About `bytes` of made-up words, a few thousand different ones. */
export function prose(seed, bytes) {
  let state = seeded(seed)(2 ** 31) + 1;
  const word = () => ((state = (state * 48271) % 2147483647) % 3001).toString(36);
  return Array.from({ length: bytes / 8 }, () => `${word()}word`).join(" ");
}

/** Stores `count` answered plans of 8 KiB, with the ids old-0, old-1 and so on. */
export async function addHistory(world, count) {
  const ui = world.connect();
  await ui.call("ui.register", { watch: false });
  const results = Array.from({ length: count }, (_, i) => {
    const requestId = `old-${i}`;
    const result = ui.call("plan.request", {
      requestId,
      planContent: `# Plan ${i}\n${prose(i, 8192)}`,
      agent: "a",
      host: `host-${i % 3}`,
      sessionId: `s${i % 7}`,
    });
    ui.respond(requestId, { approved: i % 2 === 0, feedback: `answer ${i}` });
    return result;
  });
  await Promise.all(results);
  ui.hangUp();
}

/** Whether any file in the state folder has the text. */
export function onDisk(world, text) {
  return readdirSync(world.stateDir).some((name) => {
    try {
      return readFileSync(`${world.stateDir}/${name}`).includes(text);
    } catch (error) {
      if (error.code === "ENOENT") return false; // a log that has just been folded in
      throw error;
    }
  });
}
