// Drafts that the daemon has not acknowledged, kept in the browser in case their tab closes first.
import { call, isNotFound } from "./api.js";

/** @import { DraftValue } from "./types.js" */

const PREFIX = "draft ";
const ownPrefix = `${PREFIX}${crypto.randomUUID()} `;

/** Gives whether it was kept. @param {string} requestId @param {number} baseVersion @param {DraftValue} draft */
export function shelve(requestId, baseVersion, draft) {
  try {
    localStorage.setItem(ownPrefix + requestId, JSON.stringify({ requestId, baseVersion, draft }));
    return true;
  } catch {
    return false; // storage is full or forbidden
  }
}

/** @param {string} requestId */
export function unshelve(requestId) {
  try {
    localStorage.removeItem(ownPrefix + requestId);
  } catch {
    // Storage is forbidden, so nothing was kept.
  }
}

/** Saves what other tabs left. What cannot be saved yet stays for the next time. */
export async function saveLeftovers() {
  try {
    for (const [key, params] of Object.entries(localStorage)) {
      if (!key.startsWith(PREFIX) || key.startsWith(ownPrefix)) continue;
      const isDone = await call("draft.save", JSON.parse(params)).then(() => true, isNotFound);
      if (isDone && localStorage.getItem(key) === params) localStorage.removeItem(key);
    }
  } catch {
    // As above.
  }
}
