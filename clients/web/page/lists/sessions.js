import { call } from "../server/api.js";
import { counted, el, emptyState } from "../frame/dom.js";
import { jumpButton } from "../frame/jump.js";
import { live } from "../server/live.js";
import { LiveSearch, liveList } from "./live_list.js";
import { facts, promptLine, row, stateBadge } from "./rows.js";

/** @import { Row, Session } from "../types.js" */

/** @param {Session & {items: Row[]}} session with those of its items that are pending */
function sessionRow(session) {
  const { items, message, title, waitsAlone } = session;
  const texts = [
    facts(session),
    ...items.map((item) => el("a", { href: item.address }, item.title)),
    (message || waitsAlone) && el("p", "last-message", message || title),
    promptLine(session),
  ];
  return row({ ...session, look: "session" }, texts, jumpButton(session), stateBadge(session));
}

/** @param {AbortSignal} signal */
export function sessionsView(signal) {
  const found = new LiveSearch(signal);
  // Showing a finished turn marks it as seen, but it stays "finished" for this visit.
  /** @type {Map<string, Session>} */
  const finished = new Map();
  const turnOf = (/** @type {Session} */ { ref, since }) => `${ref} ${since}`;

  /** @param {Session[]} shown */
  function onShown(shown) {
    for (const { ref, since } of shown) {
      const session = live.sessions.get(ref);
      if (!session?.unseen || session.since !== since || finished.has(turnOf(session))) continue;
      finished.set(turnOf(session), session);
      call("session.markSeen", { ref, since }).catch(() => {});
    }
  }

  function records() {
    const sessions = [...live.sessions.values()]
      .filter((session) => found.finds(session))
      .map((session) => finished.get(turnOf(session)) ?? session)
      .sort((a, b) => b.need - a.need || a.createdAt - b.createdAt);
    /** @type {Map<string, Row[]>} */
    const items = new Map(sessions.map((session) => [session.sessionKey, []]));
    for (const item of live.pending.values()) items.get(item.sessionKey)?.push(item);
    return sessions.map((session) => ({ ...session, items: items.get(session.sessionKey) ?? [] }));
  }

  const hint = "A connected agent is listed from its first prompt on.";
  return liveList(
    {
      title: "Sessions",
      path: "#/sessions",
      about: (count) => counted(count, "session"),
      records,
      keyOf: (session) => session.ref,
      draw: sessionRow,
      drawEmpty: () => emptyState("No agent session is running", el("p", "", hint)),
      onShown,
    },
    found,
    signal,
  );
}
