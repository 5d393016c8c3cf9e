// Drafts that the daemon has not acknowledged, kept in the browser in case their tab closes first.
import { call, isGone } from "./api.js";

/** @import { Id } from "./api.js" */
/** @import { DraftValue } from "./types.js" */

const PREFIX = "draft ";
const ownPrefix = `${PREFIX}${crypto.randomUUID()} `;

/** @param {Id} id */
const keyOf = ({ requestId, digest }) => `${ownPrefix}${digest} ${requestId}`;

/** Gives whether it was kept. @param {Id} id @param {number} baseVersion @param {DraftValue} draft */
export function keepBackup(id, baseVersion, draft) {
  try {
    localStorage.setItem(keyOf(id), JSON.stringify({ ...id, baseVersion, draft }));
    return true;
  } catch {
    return false; // storage is full or forbidden
  }
}

/** @param {Id} id */
export function dropBackup(id) {
  try {
    localStorage.removeItem(keyOf(id));
  } catch {
    // Storage is forbidden, so nothing was kept.
  }
}

/** Saves what other tabs left. What cannot be saved yet stays for the next time. */
export async function saveLeftovers() {
  try {
    for (const [key, params] of Object.entries(localStorage)) {
      if (!key.startsWith(PREFIX) || key.startsWith(ownPrefix)) continue;
      const isDone = await call("draft.save", JSON.parse(params)).then(() => true, isGone);
      if (isDone && localStorage.getItem(key) === params) localStorage.removeItem(key);
    }
  } catch {
    // As above.
  }
}
