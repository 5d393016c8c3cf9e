import { call, messageOf } from "../server/api.js";
import { reportingButton } from "./dom.js";

/**
 * Makes tmux show the pane that an agent runs in. There is none for one that runs elsewhere.
 * @param {{canJump: boolean} & ({requestId: string} | {ref: string} | {id: number})} record
 */
export function jumpButton(record) {
  if (!record.canJump) return undefined;
  const { requestId, ref, id } = Object(record);
  const jump = () => call("jump", { requestId, ref, id }).then(() => "Shown in tmux", messageOf);
  return reportingButton("Go to pane", jump, "jump");
}
