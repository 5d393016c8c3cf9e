// The dialog that lists the keys.
import { button, byId, el } from "./dom.js";

/** Two columns of sections. Among the keys, "then" and "to" are words. */
const COLUMNS = [
  {
    Anywhere: {
      i: "Inbox",
      h: "History",
      p: "Blocked prompts",
      w: "Sessions: who is working",
      N: "Start an agent",
      t: "Go to the agent's tmux pane",
      Esc: "Leave a text field",
    },
    Lists: {
      "j k": "Down, up",
      Enter: "Open the item",
      x: "Select a row, to answer several at once",
      y: "Copy a blocked prompt",
      "/": "Search",
    },
    "Views of a plan": { "v s": "Rendered, source", "d E": "Changes, edit" },
  },
  {
    Commenting: {
      "j k": "Pick a line",
      "J K": "Extend the range",
      "] }": "Select the next word, add it to the selection",
      c: "Comment on the lines or the selected text",
      "Ctrl Enter": "Finish the comment",
      f: "Write general feedback",
    },
    "A turn's work": {
      ". ,": "Next file, previous file",
      "m z": "Mark the file as read, fold it",
      "d s": "The whole task or the last turn, split view",
      "v P": "The message or the plan, your whole reply",
    },
    Answering: {
      "a then Enter":
        "Approve, allow or answer. Between the two, press the keys beside the choices",
      "r then Enter": "Reject, deny, decline or dismiss",
      "f then Ctrl Enter": "Write a reply, and send it",
      "1 to 9": "Pick an option of a question",
      o: "Answer a question in your own words",
      n: "Next item",
    },
  },
];

/** @param {string} word */
const keyOrWord = (word) => [["then", "to"].includes(word) ? word : el("kbd", "", word), " "];

/** @param {[string, Record<string, string>]} section */
function listOf([heading, meanings]) {
  const rows = Object.entries(meanings).flatMap(([keys, meaning]) => [
    el("dt", "", ...keys.split(" ").flatMap(keyOrWord)),
    el("dd", "", meaning),
  ]);
  return [el("h3", "", heading), el("dl", "", ...rows)];
}

export function addHelp() {
  const close = button("Close", () => help.close());
  const columns = COLUMNS.map((one) => el("section", "", ...Object.entries(one).flatMap(listOf)));
  const header = el("header", "", el("h2", "", "Keyboard shortcuts"), close);
  const help = el("dialog", { ariaLabel: "Keyboard shortcuts" }, header);
  help.append(el("div", "columns", ...columns));
  help.onclick = ({ target }) => target === help && help.close();
  byId("show-help").onclick = () => help.showModal();
  return document.body.appendChild(help);
}
