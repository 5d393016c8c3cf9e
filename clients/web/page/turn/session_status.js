// What a session is doing and what it asks, for its row and for the page of its turn.
import { age } from "../frame/age.js";
import { button, el, fill, setLabel } from "../frame/dom.js";
import { stateBadge } from "../lists/rows.js";
import { call, messageOf } from "../server/api.js";
import { live, terminalOf } from "../server/live.js";

/** @import { Watched } from "../frame/watched.js" */
/** @import { Row, Session } from "../types.js" */

/** @param {Session} session */
export const activityLine = ({ activity, activeAt }) =>
  activity &&
  el("p", "activity", el("span", { title: activity }, activity), activeAt > 0 && age(activeAt));

/** @param {Row} item */
export const itemLink = (item) =>
  el(
    "a",
    { className: "item-link", href: item.address },
    el("span", "badge", item.kind),
    el("span", "", item.title),
  );

/** @param {Session} session */
export const turnUnderWay = ({ ref, turnId, canStop }) => (canStop ? `${ref} ${turnId}` : "");

/**
 * It stops that turn and no later one. Keep it for as long as `turnUnderWay` stays the same, or the
 * guard would hold it anew at each of the agent's steps.
 * @param {Session} session
 */
export function stopControl({ ref, turnId }) {
  const problem = el("span", { className: "problem", role: "status" });
  /** @param {string} label @param {string} cause */
  function show(label, cause) {
    setLabel(stop, label);
    setLabel(problem, cause);
  }
  const stop = button(
    "Stop",
    () => {
      show("Stopping…", "");
      call("session.stop", { ref, turnId }).catch((error) =>
        show("Stop", `Not stopped: ${messageOf(error)}.`),
      );
    },
    "bad",
  );
  return el("span", "stop guarded", problem, stop);
}

/** @param {Watched} watched @param {() => Session | undefined} find gives none to hide the panel */
export function sessionPanel(watched, find) {
  const [state, stop, details] = [el("span"), el("span"), el("div", "session-details")];
  const header = el("header", "", el("h2", "", "Its session"), state, stop);
  const element = el("section", "panel session-panel", header, details);
  watched.watch(() => (element.hidden = !find()));
  watched.watchFor(
    () => turnUnderWay(find() ?? Object()),
    (session = find()) => fill(stop, [session?.canStop && stopControl(session)]),
  );
  watched.keepFilled(state, (session = find()) => [session && stateBadge(session)]);
  watched.keepFilled(details, () => {
    const session = find();
    if (!session) return [];
    const asked = [...live.pending.values()].filter(
      (item) => item.kind !== "turn" && terminalOf(item) === terminalOf(session),
    );
    return [
      ...asked.map(itemLink),
      session.waitsAlone && el("p", "last-message", session.message || session.title),
      !asked.length && activityLine(session),
      el("p", "quiet", "Its next turn will show here."),
    ];
  });
  return element;
}
