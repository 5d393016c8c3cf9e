// Reports the prompts that a Copilot hook blocks.
import { Bridge } from "../kit/extension/bridge.mjs";
import { isBlock } from "./hearing.mjs";
import { AGENT, readOrigin } from "./session.mjs";

const PLAN_MODE_MARK = /^\[\[PLAN\]\] /;

/**
 * @param {import("./session.mjs").Session} session
 * @param {string} [socket]
 */
export function reportBlockedPrompts(session, socket) {
  /**
   * @param {string} eventId
   * @param {string} reason
   * @param {string} [prompt]
   */
  async function report(eventId, reason, prompt) {
    const from = await readOrigin(session);
    // Copilot drops a blocked prompt before it joins the conversation.
    const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason };
    new Bridge({ agent: AGENT, socket }).report({ ...from, prompt, eventId, outcome });
  }

  /** @type {string | undefined} */
  let submitted;
  // The warning's type does not name a cause, so it counts only after a hook has said "block".
  let hookBlocked = false;
  session.on("hook.start", ({ data }) => {
    if (data.hookType === "userPromptSubmitted")
      submitted = Object(data.input).prompt?.replace(PLAN_MODE_MARK, "");
  });
  session.on("hook.end", (event) => {
    if (event.data.hookType === "userPromptSubmitted") hookBlocked = isBlock(event);
  });
  session.on("session.warning", ({ id, data }) => {
    if (!hookBlocked || data.warningType !== "policy_blocked") return;
    hookBlocked = false;
    report(id, data.message, submitted).catch(() => {});
  });
}
