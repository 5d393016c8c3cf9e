// Reports the prompts that a Copilot hook blocks.
import { Bridge } from "./bridge.mjs";
import { origin } from "./offer.mjs";

/**
 * @param {import("./bridge.mjs").Session} session
 * @param {string} [socket]
 */
export function reportBlockedPrompts(session, socket) {
  /**
   * @param {string} eventId
   * @param {string} reason
   */
  async function report(eventId, reason) {
    const from = await origin(session);
    const bridge = new Bridge(socket);
    // Copilot drops a blocked prompt before it joins the conversation.
    const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason };
    bridge.report({ ...from, eventId, outcome });
    bridge.close();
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
