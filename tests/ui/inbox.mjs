import { setTimeout as delay } from "node:timers/promises";
import { Terminal } from "../support/terminal.mjs";

/** A little more than the pause that the guard against slips asks for. */
export const pause = () => delay(600);

/** The terminal inbox at 80x24, with helpers for the steps of a review. */
export async function openInbox(world, { argv = ["planlatch"], ...options } = {}) {
  const inbox = await Terminal.open(world, argv, { columns: 80, rows: 24, ...options });
  await inbox.see(/1 of \d|Nothing is waiting/);
  const step = async (keys, shown) => {
    for (const key of keys) await inbox.press(key);
    return inbox.see(shown);
  };
  /** Returns once every key so far has been handled, and a person would have had a look. */
  const settle = async () => {
    await step(["?"], "The keys here");
    await step(["?"], /^(?![^]*The keys here)/);
    await pause();
  };
  /** For a key that answers or leaves, once the screen shows what it is meant for. */
  const act = async (key, shown) => {
    await pause();
    return step([key], shown);
  };
  const write = async (key, text) => {
    await step([key], "Ctrl-J new line");
    await inbox.enter(text);
    await inbox.see(/a approve|Esc cancel/);
  };
  const answer = async (key, keys = []) => {
    await step([key], /Enter (approve|reject)/);
    if (keys.length) await inbox.press(...keys).then(settle);
    await act("Enter", /was (approved|rejected)/);
  };
  return Object.assign(inbox, { step, settle, act, write, answer });
}
