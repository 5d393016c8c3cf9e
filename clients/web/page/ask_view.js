// The page of one question or permission prompt. It shows that item, whatever happens in the inbox.
import { call, idOf, isGone, latestOnly, messageOf, wasTurnedDown } from "./api.js";
import { inDoubt } from "./answer_button.js";
import { partFields } from "./ask_fields.js";
import { askForm } from "./ask_form.js";
import { el, fill } from "./dom.js";
import { agentsNotice, endedAt, itemFacts, promptLine } from "./item_header.js";
import { jumpButton } from "./jump.js";
import { isFreshStart, live, onLive } from "./live.js";
import { onwardButton, openNextItem } from "./queue.js";
import { stateBadge } from "./rows.js";

/** @import { Ask, View } from "./types.js" */

/** @type {Record<string, string>} */
const LOOKS = { "+": "added", "-": "removed", "@": "quiet" };

/** @param {Ask} ask */
function detailPanel({ tool, detail }) {
  const lines = el("pre", "detail");
  fill(
    lines,
    detail.map(({ text, mark }) => el("div", LOOKS[mark] ?? "", text || " ")),
  );
  return el("section", "panel", el("h2", "", tool), lines);
}

/** @param {Ask} ask */
function answersPanel({ form }) {
  const parts = form.parts.map((part, index) => {
    const { element, words } = partFields(part, index, undefined);
    words.hidden = !words.value;
    return Object.assign(element, { disabled: true });
  });
  return el("section", "panel ask-form", ...parts);
}

/** @param {Ask} ask @param {boolean} isDeleted @param {string} unsent */
function endingPanel(ask, isDeleted, unsent) {
  return el(
    "section",
    `panel ending tone-${ask.tone}`,
    el("p", "", isDeleted ? "The daemon no longer has this item." : ask.ending),
    endedAt(ask),
    ask.feedback && el("blockquote", "", ask.feedback),
    unsent && el("p", "", "What you wrote was not sent:"),
    unsent && el("blockquote", "", unsent),
    el("div", "buttons", onwardButton(ask)),
  );
}

/** @param {string} requestId @param {AbortSignal} signal @returns {Promise<View>} */
export async function askView(requestId, signal) {
  let ask = await call("ask", { requestId });
  let isDeleted = false;
  let isSending = false;
  let wasSent = false;
  /** Why a reply did not come, until the item's state has settled whether the answer did. */
  let doubt = "";
  const isOpen = () => ask.pending && !isDeleted;
  const inTurn = latestOnly();
  const byline = el("div", "byline");
  const problem = el("p", { className: "panel problem", role: "alert", hidden: true });
  const ending = el("div", { className: "ask-ending", role: "status" });
  const form = askForm(ask, (picks) => send(() => call("ask.answer", { ...idOf(ask), picks })));
  const jump = jumpButton(ask);
  const handBack = () => send(() => call("ask.handBack", idOf(ask)));
  const notice = el("div", "");
  /** @type {string | undefined} */
  let noticeShown;

  function draw() {
    fill(byline, [stateBadge(ask), itemFacts(ask), jump]);
    form.allow(isOpen() && !isSending && !doubt && live.connection === "online");
    form.element.hidden = !isOpen();
    const text = isOpen() ? (ask.notice ?? "") : undefined;
    if (text !== noticeShown) {
      fill(notice, [isOpen() && agentsNotice(ask, handBack)]);
      form.settle(); // its buttons have moved
    }
    noticeShown = text;
    notice.hidden = !notice.firstChild;
    fill(ending, [
      !isOpen() && ask.kind === "question" && answersPanel(ask),
      !isOpen() &&
        !isSending &&
        endingPanel(ask, isDeleted, wasSent && ask.isAnswered ? "" : form.typed()),
    ]);
  }

  const refresh = () =>
    inTurn(async () => {
      try {
        const now = await call("ask", idOf(ask));
        isDeleted = now.createdAt !== ask.createdAt;
        if (!isDeleted) ask = now;
        if (doubt) {
          wasSent = !ask.pending;
          problem.textContent = `Your answer did not arrive: ${doubt}. Send it again.`;
          doubt = "";
        }
        problem.hidden ||= wasSent;
      } catch (error) {
        // Anything else is an outage, whose end brings another refresh.
        isDeleted ||= isGone(error);
      }
      draw();
    });

  /** @param {() => Promise<{success: boolean}>} work */
  async function send(work) {
    if (isSending) return;
    isSending = true;
    problem.hidden = true;
    draw();
    try {
      wasSent = (await work()).success;
      problem.textContent = wasSent ? "" : "Nothing was sent: it had just ended.";
    } catch (error) {
      doubt = wasTurnedDown(error) ? "" : messageOf(error);
      problem.textContent = doubt ? inDoubt(doubt) : `That was not taken: ${messageOf(error)}.`;
    }
    problem.hidden = wasSent;
    await refresh();
    isSending = false;
    draw();
  }

  onLive((event) => {
    const isOurs = event.type === "ask" && event.ask.requestId === requestId;
    if (isOurs || event.type === "deleted" || isFreshStart(event)) refresh();
    else if (event.type === "snapshot" || event.type === "lost") draw();
  }, signal);
  draw();
  refresh(); // it may have changed while it was being loaded

  const title = el("h1", "", ask.title, " ", el("span", "short-id", ask.shortId));
  const element = el(
    "div",
    "ask",
    el("header", "review-header", title, byline, promptLine(ask)),
    notice,
    ask.kind === "permission" && detailPanel(ask),
    form.element,
    problem,
    ending,
  );
  const keys = { ...form.keys, n: () => openNextItem(ask), t: () => jump?.click() };
  return { element, title: ask.title, keys };
}
