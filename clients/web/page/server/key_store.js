// This browser's key, of clients/web/access/browser_key.h. Scripts can sign with it, but none can read it.
const [DATABASE, STORE, NAME] = ["planlatch", "keys", "browser"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {IDBTransactionMode} mode */
async function openStore(mode) {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  return (await resultOf(opening)).transaction(STORE, mode).objectStore(STORE);
}

/** @param {string} hex */
export async function keepKey(hex) {
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes, algorithm, false, ["sign"]);
  await resultOf((await openStore("readwrite")).put(key, NAME));
}

/** The signature in hex. It rejects if there is no key. @param {string} challenge */
export async function sign(challenge) {
  const key = await resultOf((await openStore("readonly")).get(NAME));
  return hexOf(await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(challenge)));
}

/** @param {ArrayBuffer} bytes */
export const hexOf = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
