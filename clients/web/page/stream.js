// A browser allows six connections to a server, so the tabs share one event stream. The tab that
// was last shown reads it, since a hidden one may be frozen, and passes the events to the others.

/** @import { LiveEvent } from "./types.js" */

/** @param {(event: LiveEvent) => void} receive */
export function followStream(receive) {
  // Enough of the token to tell this server from an earlier one on the same port.
  const name = `planlatch${location.pathname.slice(0, 7)}`;
  const channel = new BroadcastChannel(name);
  channel.onmessage = ({ data }) => receive(data);
  /** @type {EventSource | undefined} */
  let source;
  let queued = new AbortController();

  /** @param {LiveEvent} event */
  function share(event) {
    channel.postMessage(event);
    receive(event);
  }

  function read() {
    source?.close();
    source = new EventSource("events");
    source.onmessage = ({ data }) => share(JSON.parse(data));
    source.onerror = () => share({ type: "lost" });
    return new Promise(() => {});
  }

  /** @param {boolean} steal */
  function claim(steal) {
    queued.abort();
    const { signal } = (queued = new AbortController());
    navigator.locks.request(name, steal ? { steal } : { signal }, read).catch(() => {
      if (signal.aborted) return;
      source?.close();
      source = undefined;
      claim(false);
    });
  }

  claim(true);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && !source) claim(true);
  });
}
