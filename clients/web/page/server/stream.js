// A browser allows six connections to a server, so the tabs share one event stream. The tab that
// was last shown reads it, since a hidden one may be frozen, and passes the events to the others.
import { pathInside, sendInside } from "./sign_in.js";

/** @import { LiveEvent } from "../types.js" */

const NAME = "planlatch stream";
const RETRY_MS = 500;
const LOCKED_RETRY_MS = 5000;
// The server sends a beat every five seconds.
const SILENCE_MS = 12_000;

/** @param {(event: LiveEvent) => void} receive */
export function followStream(receive) {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = ({ data }) => receive(data);
  let reading = new AbortController();
  let queued = new AbortController();

  /** @param {LiveEvent} event */
  function share(event) {
    channel.postMessage(event);
    receive(event);
  }

  /** Ends when the stream breaks or falls silent. @param {AbortSignal} signal @returns {Promise<void>} */
  const readStream = (signal) =>
    new Promise((resolve) => {
      const source = new EventSource(pathInside("events"));
      let silence = setTimeout(end, SILENCE_MS);
      function end() {
        clearTimeout(silence);
        source.close();
        signal.removeEventListener("abort", end);
        resolve();
      }
      source.onmessage = ({ data }) => {
        clearTimeout(silence);
        silence = setTimeout(end, SILENCE_MS);
        const event = JSON.parse(data);
        if (event.type !== "beat") share(event);
      };
      source.onerror = end;
      signal.addEventListener("abort", end);
    });

  /** @param {AbortSignal} signal */
  async function read(signal) {
    while (!signal.aborted) {
      // A stream cannot tell why it was refused, or sign in.
      const reply = await sendInside("api/device.used", "{}").catch(() => undefined);
      const isLocked = reply?.status === 403;
      if (reply && !isLocked && !signal.aborted) await readStream(signal);
      if (signal.aborted) return;
      share({ type: isLocked ? "locked" : "lost" });
      await new Promise((resolve) => setTimeout(resolve, isLocked ? LOCKED_RETRY_MS : RETRY_MS));
    }
  }

  /** @param {boolean} steal */
  function claim(steal) {
    reading.abort();
    queued.abort();
    const { signal } = (queued = new AbortController());
    let wasHeld = false;
    function start() {
      wasHeld = true;
      return signal.aborted ? undefined : read((reading = new AbortController()).signal);
    }
    // Only a tab that was robbed queues again. WebKit refuses every claim of a page that is closing.
    navigator.locks.request(NAME, steal ? { steal } : { signal }, start).catch(() => {
      if (wasHeld && !signal.aborted) claim(false);
    });
  }

  claim(true);
  // After sleep or a change of network, the old stream may be dead with no sign of it.
  const startAfresh = () => document.hidden || claim(true);
  document.addEventListener("visibilitychange", startAfresh);
  addEventListener("online", startAfresh);
}
