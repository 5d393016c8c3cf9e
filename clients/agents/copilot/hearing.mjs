// Watches whether the person's words reach Copilot's model.
import { requireHeard } from "../kit/extension/model_words.mjs";
import { endsTurn } from "./session.mjs";

const REPLIES = ["message", "message_delta", "reasoning_delta", "tool_call_delta"].map(
  (name) => `assistant.${name}`,
);

/**
 * Resolves at the model's next reply, or else with why there is none.
 * @param {import("./session.mjs").Session} session
 * @param {{message?: string, agentId?: string}} which `message` is about to be sent, and the reply
 *   must follow it
 * @returns {Promise<string | undefined>}
 */
export function hearing(session, { message, agentId }) {
  let isTaken = message === undefined;
  return new Promise((resolve) => {
    const stop = session.on((event) => {
      /** @param {string} [why] */
      const end = (why) => (stop(), resolve(why));
      // A message that is still queued starts a turn of its own.
      if (endsTurn(event) && (isTaken || event.type !== "session.idle"))
        end("the turn ended first");
      else if (event.agentId !== agentId) return;
      else if (event.type === "session.error") end(event.data.message);
      else if (event.type === "user.message") isTaken ||= event.data.content === message;
      else if (isTaken && REPLIES.includes(event.type)) end();
      else if (!isTaken && isBlock(event)) end("a hook of Copilot's blocked the message");
    });
  });
}

/** @param {import("./session.mjs").SessionEvent} event */
export const isBlock = (event) =>
  event.type === "hook.end" &&
  event.data.hookType === "userPromptSubmitted" &&
  Object(event.data.output).decision === "block";

/**
 * For a response that Copilot itself passes on to the model.
 * @param {import("./session.mjs").Session} session
 * @param {{words?: string, agentId?: string}} which
 * @param {() => Promise<{success: boolean}>} respond
 */
export async function respondWithWords(session, { words, agentId }, respond) {
  const heard = words?.trim() ? hearing(session, { agentId }) : undefined;
  const result = await respond();
  if (result.success) await requireHeard(heard);
  return result;
}

/**
 * Sends a message as the person's, and waits for the model's reply.
 * @param {import("./session.mjs").Session} session
 * @param {{prompt: string, mode?: "immediate"}} options
 */
export async function tell(session, options) {
  const heard = hearing(session, { message: options.prompt });
  await session.send(options);
  await requireHeard(heard);
}
