import { age } from "../frame/age.js";
import { call } from "../server/api.js";
import { counted, el, emptyState, fill } from "../frame/dom.js";
import { promptLine } from "../item/item_header.js";
import { jumpButton } from "../frame/jump.js";
import { live } from "../server/live.js";
import { LiveSearch } from "./live_search.js";
import { RowList } from "./row_list.js";
import { listKeys, originOf, stateBadge, withParents } from "./rows.js";
import { searchBox } from "./search_box.js";

/** @import { Row, Session, View } from "../types.js" */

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

/** @param {AbortSignal} signal @returns {Promise<View>} */
export async function sessionsView(signal) {
  const rows = new RowList((session) => session.ref, sessionRow, signal, markSeen);
  const found = new LiveSearch(signal);
  const search = searchBox("Search for words, or project:NAME", "#/sessions", () => find());
  const find = () => found.search(search.value);
  const count = el("span", "quiet");
  const footer = el("div", "list-footer");
  // Showing a finished turn marks it as seen, but it stays "finished" for this visit.
  /** @type {Map<string, Session>} */
  const finished = new Map();

  const turnOf = (/** @type {Session} */ { ref, since }) => `${ref} ${since}`;

  /** @param {Session[]} shown */
  function markSeen(shown) {
    for (const { ref, since } of shown) {
      const session = live.sessions.get(ref);
      if (!session?.unseen || session.since !== since || finished.has(turnOf(session))) continue;
      finished.set(turnOf(session), session);
      call("session.seen", { ref, since }).catch(() => {});
    }
  }

  function draw(isCareful = true) {
    const sessions = [...live.sessions.values()]
      .filter((session) => found.finds(session))
      .map((session) => finished.get(turnOf(session)) ?? session)
      .sort((a, b) => b.need - a.need || a.createdAt - b.createdAt);
    /** @type {Map<string, Row[]>} */
    const itemsBySession = new Map(sessions.map((session) => [session.sessionKey, []]));
    for (const item of live.pending.values()) itemsBySession.get(item.sessionKey)?.push(item);
    const shown = sessions.map((session) => ({
      ...session,
      items: itemsBySession.get(session.sessionKey) ?? [],
    }));
    rows.update(withParents(shown), isCareful);
    count.textContent = sessions.length ? counted(sessions.length, "session") : "";
    const hint = el("p", "", "A connected agent is listed from its first prompt on.");
    const isEmpty = !sessions.length && live.connection === "online";
    fill(footer, [
      found.remark(sessions.length) ?? (isEmpty && emptyState("No agent session is running", hint)),
    ]);
  }

  await find();
  found.follow(draw, signal);
  document.addEventListener("visibilitychange", () => draw(), { signal });
  const heading = el("div", "list-heading", el("h1", "", "Sessions"), count, search);
  const element = el("div", "list", heading, rows.element, footer);
  return { element, title: "Sessions", keys: listKeys(rows.element, search, find) };
}
