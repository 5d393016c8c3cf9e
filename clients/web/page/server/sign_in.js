// How the page gets in: by this run's token on this machine, and by its cookie on a paired device.
import { keepKey, sign } from "./key_store.js";

const PATIENCE_MS = 15_000;
const CHARACTERS_PER_MS = 20; // on a slow link

export const isDevice = location.protocol === "https:";
let base = isDevice ? "/paired/" : location.pathname.match(/^\/[0-9a-f]{40}/)?.[0].concat("/");
/** @type {Promise<boolean> | undefined} */
let signingIn;

/** It rejects if no reply comes in time. @param {string} path @param {string} [body] */
export const send = (path, body, keepalive = false) =>
  fetch(path, {
    method: body ? "POST" : "GET",
    body,
    keepalive,
    signal: AbortSignal.timeout(PATIENCE_MS + Math.ceil((body?.length ?? 0) / CHARACTERS_PER_MS)),
  });

async function signInWithKey() {
  const { challenge } = await (await send("/hello")).json();
  const proof = await sign(challenge).catch(() => "");
  const reply = await send("/sign-in", JSON.stringify({ proof }));
  if (reply.ok) base = `/${(await reply.json()).token}/`;
  return reply.ok;
}

const signIn = () => (signingIn ??= signInWithKey().finally(() => (signingIn = undefined)));

/** @param {string} path */
export const pathInside = (path) => `${base}${path}`;

/**
 * Signs in if need be. A request that was refused had no effect, so it can be sent again.
 * @param {string} path @param {string} [body] @param {boolean} [keepalive]
 */
export async function sendInside(path, body, keepalive) {
  const reply = base ? await send(pathInside(path), body, keepalive) : undefined;
  if (reply && (reply.status !== 403 || isDevice)) return reply;
  if (await signIn()) return send(pathInside(path), body, keepalive);
  return new Response("this browser has not been let in", { status: 403 });
}

/** Fetches this browser's key. Once it is kept, the token can leave the address bar. */
export async function makeAddressLasting() {
  if (isDevice || location.pathname === "/") return;
  try {
    await keepKey((await (await sendInside("api/key", "{}")).json()).key);
    history.replaceState(history.state, "", `/${location.hash}`);
  } catch {
    // Storage is forbidden, or the token is stale. The address stays as it is.
  }
}
