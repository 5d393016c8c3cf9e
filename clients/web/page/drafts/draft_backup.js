// Changes that the daemon has not acknowledged, kept in the browser in case their tab closes first.
// A tab holds a lock for as long as it lives, so no other sends what it may still send itself.
// Words for a turn that has been deleted wait here for its session's next turn.
import { idOf, isGone, isRefusal, saveDraft } from "../server/api.js";
import { nextTurnOf } from "../server/live.js";

/** @import { DraftChange } from "../server/api.js" */

const PREFIX = "changes ";
const NEXT_TURN_WAIT_MS = 30 * 86_400_000;
const tab = crypto.randomUUID();
navigator.locks.request(tab, () => new Promise(() => {}));

/** Gives whether they were kept. @param {string} writer @param {DraftChange[]} changes none to forget it */
export function keepBackup(writer, changes) {
  const key = `${PREFIX}${tab} ${writer}`;
  try {
    if (changes.length) localStorage.setItem(key, JSON.stringify(changes));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false; // storage is full or forbidden
  }
}

/** It rejects if the change is to be tried again. @param {DraftChange} change */
async function sendChange(change) {
  try {
    await saveDraft(change);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (!change.turn || !isGone(error)) return;
    const next = nextTurnOf(change.turn);
    if (next) await saveDraft({ ...change, ...idOf(next) });
    else if (Date.now() - change.turn.createdAt < NEXT_TURN_WAIT_MS) throw error;
  }
}

/** The daemon makes a change only once, so two tabs may both send it. @param {string} key */
async function sendBackup(key) {
  for (const change of JSON.parse(localStorage.getItem(key) ?? "[]")) await sendChange(change);
  localStorage.removeItem(key);
}

/** Saves what closed tabs left, and what open ones leave later. What fails stays for the next time. */
export async function saveLeftovers() {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
      const owner = key.split(" ")[1];
      const { held } = await navigator.locks.query();
      // A tab that has just been closed may hold its lock for a while yet.
      const sent = navigator.locks.request(owner, () => sendBackup(key).catch(() => {}));
      if (!held?.some(({ name }) => name === owner)) await sent;
    }
  } catch {
    // Storage is forbidden.
  }
}
