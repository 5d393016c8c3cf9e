// Changes that the daemon has not acknowledged, kept in the browser in case their tab closes first.
// A tab holds a lock for as long as it lives, so no other sends what it may still send itself.
import { isRefusal, saveDraft } from "../server/api.js";

/** @import { DraftChange } from "../server/api.js" */

const PREFIX = "changes ";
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

/** The daemon makes a change only once, so two tabs may both send it. @param {string} key */
async function sendBackup(key) {
  for (const change of JSON.parse(localStorage.getItem(key) ?? "[]"))
    await saveDraft(change).catch((error) => isRefusal(error) || Promise.reject(error));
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
