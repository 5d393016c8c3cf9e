import { call, messageOf } from "../server/api.js";
import { button } from "./dom.js";

/**
 * Makes tmux show the pane that an agent runs in. There is none for one that runs elsewhere.
 * @param {{canJump: boolean} & ({requestId: string} | {ref: string} | {id: number})} record
 */
export function jumpButton(record) {
  if (!record.canJump) return undefined;
  const { requestId, ref, id } = Object(record);
  const element = button(
    "Go to pane",
    () =>
      call("jump", { requestId, ref, id }).then(
        () => (element.textContent = "Shown in tmux"),
        (error) => (element.textContent = messageOf(error)),
      ),
    "jump",
  );
  return element;
}
