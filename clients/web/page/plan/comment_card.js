import { button, el, fill } from "../frame/dom.js";
import { nameOfLines } from "./passage.js";

/** @import { Draft } from "../drafts/draft.js" */
/** @import { LineComment } from "../types.js" */

/** @param {LineComment} comment */
const titleOf = (comment) => el("strong", "", `On ${nameOfLines(comment)}`);

/** @param {LineComment} comment @param {string} label */
export function sentCard(comment, label, tone = "faint") {
  const header = el("header", "", titleOf(comment), el("span", `badge tone-${tone}`, label));
  return el("aside", "card sent", header, el("div", "card-text", comment.text));
}

/**
 * A comment of the draft. It is part of the draft from its first letter, so closing its editor
 * never loses it.
 * @param {LineComment} comment
 * @param {Draft} draft
 */
export function draftCard(comment, draft) {
  /** Its card stays until the view is left, so that it can be brought back and nothing moves. */
  let isDeleted = false;
  const element = el("aside", "card");
  const badge = el("span", "badge tone-warning", "draft");

  function bringBack() {
    isDeleted = false;
    draft.comments.push(comment);
    draft.touch();
    show();
  }

  function remove() {
    isDeleted = comment.text.trim() !== "";
    draft.comments = draft.comments.filter((other) => other !== comment);
    draft.touch();
    const undo = button("Undo", bringBack, "plain");
    undo.onclick = ({ detail: clicks }) => clicks <= 1 && bringBack();
    fill(element, [el("header", "quiet", "Comment deleted", el("span", "tools", undo))]);
  }

  function show() {
    const tools = [button("Edit", edit, "plain"), button("Delete", remove, "plain")];
    fill(element, [
      el("header", "", titleOf(comment), badge, el("span", "tools", ...tools)),
      el("div", "card-text", comment.text),
    ]);
  }

  /** @param {string} [opening] words to start from, which alone are no comment */
  function edit(opening = "") {
    const field = el("textarea", {
      value: comment.text || opening,
      rows: 3,
      placeholder: "What should change here?",
      ariaLabel: `Comment on ${nameOfLines(comment)}`,
    });
    const finish = () => (comment.text.trim() ? show() : remove());
    field.oninput = () => {
      comment.text = field.value;
      draft.touch();
    };
    field.onkeydown = ({ key, ctrlKey, metaKey, isComposing }) => {
      if (isComposing) return;
      if (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))) finish();
    };
    const hint = el("span", "quiet", "Sent with your answer");
    const footer = el(
      "footer",
      "",
      hint,
      button("Done", finish, "accent"),
      button("Delete", remove),
    );
    fill(element, [
      el("header", "", titleOf(comment), badge),
      el("div", "card-form", field, footer),
    ]);
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
    element.scrollIntoView({ block: "nearest" });
  }

  show();
  return { element, edit, canUndo: () => isDeleted && !draft.isItemGone };
}
