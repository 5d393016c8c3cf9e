// Changes that the daemon has not acknowledged, kept in the browser in case their tab closes first.
// A tab holds a lock for as long as it lives, so no other sends what it may still send itself.
import { isRefusal, saveDraft } from "../server/api.js";

/** @import { DraftChange } from "../server/api.js" */

const PREFIX = "changes ";
const tab = crypto.randomUUID();
const holdsLock = new Promise((resolve) =>
  navigator.locks.request(tab, () => (resolve(true), new Promise(() => {}))),
);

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

/** Saves what closed tabs left. What cannot be saved yet stays for the next time. */
export async function saveLeftovers() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    if (!keys.length) return;
    await holdsLock;
    const living = new Set((await navigator.locks.query()).held?.map(({ name }) => name));
    for (const key of keys) if (!living.has(key.split(" ")[1])) await sendBackup(key);
  } catch {
    // As above, or the daemon is away.
  }
}
