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

/** @import { Ask, Picks, View } from "./types.js" */

/** @typedef {{cause: string, picks?: Picks}} Doubt */

/** @type {Record<string, string>} */
const LOOKS = { "+": "added", "-": "removed", "@": "quiet", file: "file" };
/** Each costs an element. */
const DOTTED_SPACES_MAX = 20_000;

/** @param {Ask} ask */
function detailPanel({ tool, detail }) {
  // A command's spaces get a dot, since one where the line wraps would not show.
  let dotsLeft = detail.some(({ mark }) => mark) ? 0 : DOTTED_SPACES_MAX;
  const dotted = (/** @type {string} */ text) =>
    text
      .split(/( )/)
      .map((piece) => (piece === " " && dotsLeft-- > 0 ? el("span", "space", piece) : piece));
  const lines = el("pre", "detail");
  fill(
    lines,
    detail.map(({ text, mark }) => {
      const line = el("div", LOOKS[mark] ?? "");
      fill(line, text && dotsLeft > 0 ? dotted(text) : [text || " "]);
      return line;
    }),
  );
  return el("section", "panel", el("h2", "", tool), lines);
}

/** @param {Ask} ask */
function answersPanel({ form }) {
  const parts = form.parts.map((part, index) => {
    const { element, words } = partFields(part, index, part.given);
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
  /** An answer whose reply did not come, until the item's state has settled whether it arrived.
   * @type {Doubt | undefined} */
  let doubt;
  const isOpen = () => ask.pending && !isDeleted;
  const inTurn = latestOnly();
  const byline = el("div", "byline");
  const problem = el("p", { className: "panel problem", role: "alert", hidden: true });
  const ending = el("div", { className: "ask-ending", role: "status" });
  const form = askForm(ask, (picks) =>
    send(() => call("ask.answer", { ...idOf(ask), picks }), picks),
  );
  const jump = jumpButton(ask);
  const handBack = () => send(() => call("ask.handBack", idOf(ask)));
  const notice = el("div", "");
  /** @type {string | undefined} */
  let noticeShown;
  const detail = el("div", { hidden: ask.kind !== "permission" });
  let detailShown = "";

  function draw() {
    fill(byline, [stateBadge(ask), itemFacts(ask), jump]);
    form.allow(isOpen() && !isSending && !doubt && live.connection === "online");
    form.element.hidden = !isOpen();
    // A preview lasts only while the daemon runs and the item waits.
    if (detailShown !== (detailShown = JSON.stringify(ask.detail))) {
      fill(detail, [!detail.hidden && detailPanel(ask)]);
      form.settle();
    }
    const text = isOpen() ? (ask.notice ?? "") : undefined;
    if (text !== noticeShown) {
      fill(notice, [isOpen() && agentsNotice(ask, handBack)]);
      form.settle(); // its buttons have moved
    }
    noticeShown = text;
    notice.hidden = !notice.firstChild;
    const unsent = form.typed().filter((words) => !ask.rawWords.includes(words));
    fill(ending, [
      !isOpen() && ask.kind === "question" && answersPanel(ask),
      !isOpen() && !isSending && endingPanel(ask, isDeleted, unsent.join("\n\n")),
    ]);
  }

  /** @param {string} text empty for none */
  const showProblem = (text) => Object.assign(problem, { textContent: text, hidden: !text });

  /** @param {Doubt} doubted */
  function endDoubt({ cause, picks }) {
    doubt = undefined;
    if (isOpen()) showProblem(`Your answer did not arrive: ${cause}. Send it again.`);
    else
      showProblem(
        picks && !ask.hasThesePicks ? "Your answer was not sent: it had already ended." : "",
      );
  }

  const refresh = () =>
    inTurn(async () => {
      try {
        const doubted = doubt;
        const now = await call("ask", { ...idOf(ask), picks: doubted?.picks });
        isDeleted = now.createdAt !== ask.createdAt;
        if (!isDeleted) ask = now;
        if (doubted) endDoubt(doubted);
      } catch (error) {
        // Anything else is an outage, whose end brings another refresh.
        isDeleted ||= isGone(error);
      }
      draw();
    });

  /** @param {() => Promise<{success: boolean}>} work @param {Picks} [picks] that it sends */
  async function send(work, picks) {
    if (isSending) return;
    isSending = true;
    showProblem("");
    draw();
    try {
      if (!(await work()).success) showProblem("Nothing was sent: it had just ended.");
    } catch (error) {
      doubt = wasTurnedDown(error) ? undefined : { cause: messageOf(error), picks };
      showProblem(doubt ? inDoubt(doubt.cause) : `That was not taken: ${messageOf(error)}.`);
    }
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
    detail,
    form.element,
    problem,
    ending,
  );
  const keys = { ...form.keys, n: () => openNextItem(ask), t: () => jump?.click() };
  return { element, title: ask.title, keys };
}
