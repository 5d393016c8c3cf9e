// The form of a pending question or permission prompt, with its keys.
import { answerButton } from "./answer_button.js";
import { identityOf } from "./api.js";
import { partFields } from "./ask_fields.js";
import { el } from "./dom.js";
import { isAmidProse } from "./shortcuts.js";

/** @import { Ask, Keys, Pick, Picks } from "./types.js" */

/** What has been typed, for the way back to an item. @type {Map<string, {parts: Pick[], feedback: string}>} */
const unsent = new Map();

/** @param {Element} element */
const isInSight = (element) => element.getBoundingClientRect().bottom <= innerHeight;

/** @param {Ask} ask @param {(picks: Picks) => void} send */
export function askForm(ask, send) {
  const { form } = ask;
  const isQuestion = ask.kind === "question";
  const earlier = unsent.get(identityOf(ask));
  // A wider grant is never left over from before.
  const parts = form.parts.map((part, index) =>
    partFields(part, index, isQuestion ? earlier?.parts[index] : undefined),
  );
  const feedback = el("textarea", {
    rows: 1,
    value: earlier?.feedback ?? "",
    ariaLabel: "Feedback",
    placeholder: `Feedback, which is sent if you ${form.no.toLowerCase()}`,
  });
  const picked = () => parts.map((part) => part.pick());
  const grantKeys = () => ({ press: parts[0].press, undo: () => parts[0].press("1") });
  const yes = answerButton(
    "good",
    () => send({ parts: picked() }),
    isQuestion ? undefined : grantKeys,
  );
  const no = answerButton("bad", () => send({ refuses: true, feedback: feedback.value }));
  const hint = el("p", "quiet");
  const element = el(
    "section",
    "panel ask-form",
    ...parts.map((part) => part.element),
    feedback,
    el("div", "ask-buttons", hint, no.element, yes.element),
  );
  let canAnswer = false;
  let current = 0;

  function update() {
    unsent.set(identityOf(ask), { parts: picked(), feedback: feedback.value });
    const reach = picked()[0].chosen[0] ? ", with the wider grant" : " once";
    const isFilled = parts.every((part) => part.isFilled());
    yes.set(form.yes + (isQuestion ? "" : reach), canAnswer && isFilled);
    no.set(form.no + (feedback.value.trim() ? " with feedback" : ""), canAnswer);
    parts.forEach((part, index) => part.element.classList.toggle("current", index === current));
  }
  element.oninput = element.onclick = update;
  parts.forEach((part, index) =>
    part.element.addEventListener("focusin", () => ((current = index), update())),
  );

  /** @param {number} step */
  function moveBy(step) {
    current = Math.min(Math.max(current + step, 0), parts.length - 1);
    parts[current].element.scrollIntoView({ block: "nearest" });
    update();
  }

  /** A question that has one part and takes one choice is answered by picking it. @param {string} key */
  function pick(key) {
    const part = parts[current];
    if (isAmidProse() || !part.press(key) || part.isMultiple) return;
    if (parts.length === 1) yes.element.click();
    else moveBy(1);
  }

  function startYes() {
    if (isAmidProse()) return;
    if (isQuestion || isInSight(yes.element)) yes.focusByShortcut();
    else hint.textContent = "Read to the end before you allow it.";
  }

  /** @type {Keys} */
  const keys = { a: startYes, r: no.focusByShortcut, f: () => feedback.focus() };
  if (isQuestion) {
    for (const key of "123456789") keys[key] = () => pick(key);
    Object.assign(keys, {
      e: () => parts[current].words.focus(),
      j: () => moveBy(1),
      k: () => moveBy(-1),
    });
  }
  const settle = () => [yes, no].forEach((button) => button.settle());
  settle();
  return {
    element,
    keys,
    settle,
    typed: () =>
      [...picked().map(({ text = "" }) => text), feedback.value].filter((text) => text.trim()),
    /** @param {boolean} allowed */
    allow(allowed) {
      canAnswer = allowed;
      update();
    },
  };
}
