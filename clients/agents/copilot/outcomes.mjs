// Reports the prompts that a Copilot hook blocks.
import { Bridge } from "../kit/extension/bridge.mjs";
import { AGENT, readOrigin } from "./session.mjs";

/**
 * @param {import("./session.mjs").Session} session
 * @param {string} [socket]
 */
export function reportBlockedPrompts(session, socket) {
  /**
   * @param {string} eventId
   * @param {string} reason
   */
  async function report(eventId, reason) {
    const from = await readOrigin(session);
    // Copilot drops a blocked prompt before it joins the conversation.
    const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason };
    new Bridge({ agent: AGENT, socket }).report({ ...from, eventId, outcome });
  }

  // The warning's type does not name a cause, so it counts only after a hook has said "block".
  let hookBlocked = false;
  session.on("hook.end", ({ data }) => {
    if (data.hookType === "userPromptSubmitted")
      hookBlocked = Object(data.output).decision === "block";
  });
  session.on("session.warning", ({ id, data }) => {
    if (!hookBlocked || data.warningType !== "policy_blocked") return;
    hookBlocked = false;
    report(id, data.message).catch(() => {});
  });
}
