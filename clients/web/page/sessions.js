import { age } from "./age.js";
import { call } from "./api.js";
import { counted, el, emptyState, fill } from "./dom.js";
import { promptLine } from "./item_header.js";
import { jumpButton } from "./jump.js";
import { drawWhenLive, live } from "./live.js";
import { RowList } from "./row_list.js";
import { listKeys, originOf, stateBadge, withParents } from "./rows.js";

/** @import { Row, Session, View } from "./types.js" */

/** @param {Session & {items: Row[]}} session with those of its items that are pending */
function sessionRow(session) {
  return el(
    "article",
    { className: `row session tone-${session.tone}`, tabIndex: -1 },
    el("span", "dot"),
    el(
      "div",
      "row-text",
      el("span", "facts", ...originOf(session)),
      ...session.items.map((item) => el("a", { href: item.address }, item.title)),
      (session.message || session.waitsAlone) &&
        el("p", "last-message", session.message || session.title),
      promptLine(session),
    ),
    jumpButton(session),
    stateBadge(session),
    age(session.createdAt),
  );
}

/** @param {AbortSignal} signal @returns {View} */
export function sessionsView(signal) {
  const rows = new RowList((session) => session.ref, sessionRow, signal);
  const count = el("span", "quiet");
  const footer = el("div", "list-footer");
  // Showing a finished turn marks it as seen, but it stays "finished" for this visit.
  /** @type {Map<string, Session>} */
  const finished = new Map();

  /** @param {Session} session */
  function asShown(session) {
    const key = `${session.ref} ${session.since}`;
    // A hidden tab must not mark anything as seen.
    if (session.unseen && !document.hidden && !finished.has(key)) {
      finished.set(key, session);
      call("session.seen", { ref: session.ref, since: session.since }).catch(() => {});
    }
    return finished.get(key) ?? session;
  }

  function draw() {
    const sessions = [...live.sessions.values()]
      .map(asShown)
      .sort((a, b) => b.need - a.need || a.createdAt - b.createdAt);
    /** @type {Map<string, Row[]>} */
    const itemsBySession = new Map(sessions.map((session) => [session.sessionKey, []]));
    for (const item of live.pending.values()) itemsBySession.get(item.sessionKey)?.push(item);
    const shown = sessions.map((session) => ({
      ...session,
      items: itemsBySession.get(session.sessionKey) ?? [],
    }));
    rows.update(withParents(shown));
    count.textContent = sessions.length ? counted(sessions.length, "session") : "";
    const hint = el("p", "", "A connected agent is listed from its first prompt on.");
    const isEmpty = !sessions.length && live.connection === "online";
    fill(footer, [isEmpty && emptyState("No agent session is running", hint)]);
  }

  drawWhenLive(draw, signal);
  document.addEventListener("visibilitychange", draw, { signal });
  draw();
  const heading = el("div", "list-heading", el("h1", "", "Sessions"), count);
  const element = el("div", "list", heading, rows.element, footer);
  return { element, title: "Sessions", keys: listKeys(rows.element) };
}
