import { Terminal } from "../support/terminal.mjs";

/** The terminal inbox at 80x24, with helpers for the steps of a review. */
export async function openInbox(world, { argv = ["planlatch"], ...options } = {}) {
  const inbox = await Terminal.open(world, argv, { columns: 80, rows: 24, ...options });
  await inbox.see(/1 of \d|Nothing is waiting/);
  const step = async (keys, shown) => {
    for (const key of keys) await inbox.press(key);
    return inbox.see(shown);
  };
  const write = async (key, text) => {
    await step([key], "Ctrl-J new line");
    await inbox.enter(text);
    await inbox.see(/a approve|Esc cancel/);
  };
  const answer = async (key, keys = []) => {
    await step([key], /Enter (approve|reject)/);
    await step([...keys, "Enter"], /was (approved|rejected)/);
  };
  return Object.assign(inbox, { step, write, answer });
}
