// The page that shows all that one answer goes to, and then how each took it.
import { go } from "../frame/address.js";
import { button, buttonRow, counted, el, emptyState, fill } from "../frame/dom.js";
import { recall } from "../frame/tab_storage.js";
import { answerPanel } from "../item/answer_panel.js";
import { detailLines } from "../item/ask_bodies.js";
import { KINDS } from "../item/kinds.js";
import { noticeOf } from "../item/notices.js";
import { inboxAddress } from "../lists/queue.js";
import { facts, stateBadge } from "../lists/rows.js";
import { call, idOf, messageOf } from "../server/api.js";
import { turnText } from "../turn/message.js";
import { SELECTION_KEY } from "./row_selection.js";
import { Several } from "./several.js";

/** @import { Member } from "./several.js" */
/** @import { Item, View } from "../types.js" */

/** A message may be long, so it is read when it is opened. @param {Item} item */
function foldedMessage(item) {
  const inside = el("div");
  const element = el("details", "", el("summary", "quiet", "Its whole message"), inside);
  element.ontoggle = async () => {
    if (!element.open) return;
    const shown = await call("open", idOf(item)).then(
      ({ text }) => turnText({ ...item, title: "" }, text),
      (error) => el("p", "problem", `Not loaded: ${messageOf(error)}.`),
    );
    fill(inside, [shown]);
  };
  return element;
}

/** @param {Member} member @param {Item} shared whose call is shown above the list */
function memberLines({ item, isAlike, isOpen, problem }, shared) {
  const hasOwnDetail = isOpen && JSON.stringify(item.detail) !== JSON.stringify(shared.detail);
  const state = isAlike && !isOpen && item.pending ? { state: "ended", tone: "faint" } : item;
  return [
    el(
      "header",
      "",
      el("a", { href: item.address }, item.title),
      state.state !== "pending" && stateBadge(state),
    ),
    facts(item, undefined, item.viaAgentSocket && "by the agent socket"),
    el("p", "folder", item.cwd),
    hasOwnDetail && detailLines(item.detail ?? []),
    isOpen && noticeOf(item) && el("p", "member-notice", noticeOf(item)),
    !item.pending && el("p", "quiet", item.ending),
    !isAlike && el("p", "problem", "It is left out, since it does not ask the very same thing."),
    problem && el("p", "problem", problem),
  ];
}

/** @param {AbortSignal} signal @returns {Promise<View>} */
export async function severalView(signal) {
  const ids = Object.values(recall(SELECTION_KEY) ?? []);
  const several = await Several.open(ids, signal);
  const back = () => button("Back to the inbox", () => go(inboxAddress()));
  const { members } = several;
  if (!members.length)
    return {
      element: el("div", "list", emptyState("Nothing that was selected still waits", back())),
    };

  const { item: shared } = several.open.at(0) ?? members[0];
  const list = el("div", "members");
  for (const member of members) {
    const lines = several.keepFilled(el("div"), () => memberLines(member, shared));
    list.append(
      el("article", "panel member", lines, shared.kind === "turn" && foldedMessage(member.item)),
    );
  }
  const isEndOutOfSight = () => list.getBoundingClientRect().bottom > innerHeight;
  const panel = answerPanel(several, { panel: "below" }, { element: list, isEndOutOfSight });
  const afterwards = several.keepFilled(el("div", { className: "notices", role: "status" }), () => [
    !several.isOpen &&
      el(
        "section",
        "panel",
        several.problem && el("p", "problem", several.problem),
        buttonRow(back()),
      ),
  ]);
  const side = el("div", "side guarded", afterwards, panel.element);
  several.watchFor(
    () => several.open.map(({ item }) => [item.requestId, item.notice, item.detail]),
    () => (side.dataset.meaning = crypto.randomUUID()),
  );
  const title = counted(members.length, KINDS[shared.kind].noun);
  const ended = ids.length - members.length;
  const header = el(
    "header",
    "review-header",
    el("h1", "", title),
    ended > 0 && el("p", "quiet", `${ended} more had ended already.`),
  );
  const detail =
    shared.detail && el("section", "panel", el("h2", "", shared.tool), detailLines(shared.detail));
  const element = el("div", "review panel-below", header, detail, list, side);
  several.watch(() => (element.inert = several.isSending));
  return { element, title, keys: panel.keys };
}
