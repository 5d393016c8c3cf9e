// What one tab keeps through a reload.

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value ?? null));
  } catch {
    // Storage is full or forbidden, so it is forgotten.
  }
}

/** Gives what `remember` was given, if anything. @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
