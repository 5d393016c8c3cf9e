// Takes ask_user to the inbox: a form in the CLI, and a single question in an SDK program.
import { declined } from "../kit/extension/model_words.mjs";
import { answersIn, askOf, contentOf, takesAnyWords } from "./form.mjs";
import { respondWithWords, tell } from "./hearing.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/waits.mjs").Ask} Wait
 * @typedef {import("./form.mjs").Form} Form
 */

/**
 * @param {Session} session
 * @param {Form} form
 * @param {string} [agentId]
 * @returns {Wait}
 */
function waitOfForm(session, form, agentId) {
  /** @param {any} content */
  const fill = (content) =>
    session.rpc.ui.handlePendingElicitation({
      requestId: form.requestId,
      result: content ? { action: "accept", content } : { action: "decline" },
    });
  return {
    params: { kind: "question", ask: askOf(form) },
    async respond({ answers, feedback }) {
      if (answers || !feedback?.trim()) return fill(answers && contentOf(form, answers));
      // Copilot passes on no words with a refusal, so they go as the form's content, or after it.
      const words = declined(feedback);
      if (takesAnyWords(form))
        return respondWithWords(session, { words, agentId }, () => fill({ declined: words }));
      const result = await fill(undefined);
      if (result.success) await tell(session, { prompt: words, mode: "immediate" });
      return result;
    },
  };
}

/**
 * @param {Session} session
 * @param {import("@github/copilot-sdk").SessionEventPayload<"user_input.requested">["data"]} input
 * @param {string} [agentId]
 * @returns {Wait}
 */
function waitOfInput(
  session,
  { requestId, question, choices = [], allowFreeform = true },
  agentId,
) {
  const options = choices.map((label) => ({ label }));
  return {
    params: {
      kind: "question",
      ask: { questions: [{ text: question, options, freeText: allowFreeform }] },
    },
    respond({ answers, feedback }) {
      const { selected = [], text } = answers?.[0] ?? { text: declined(feedback) };
      const answer = [...selected, text].filter(Boolean).join(", ");
      const response = { answer, wasFreeform: Boolean(text) };
      return respondWithWords(session, { words: feedback, agentId }, () =>
        session.rpc.ui.handlePendingUserInput({ requestId, response }),
      );
    },
  };
}

/**
 * @param {Session} session
 * @param {import("../kit/extension/waits.mjs").Waits} waits
 */
export function askQuestions(session, waits) {
  /** @type {Map<string, Form>} */
  const forms = new Map();
  session.on("elicitation.requested", ({ data, agentId }) => {
    forms.set(data.requestId, data);
    waits.begin(data.requestId, () => waitOfForm(session, data, agentId), data.message, agentId);
  });
  session.on("elicitation.completed", ({ data: { requestId, action, content = {} } }) => {
    const form = forms.get(requestId);
    forms.delete(requestId);
    const isFilled = form && action === "accept";
    waits.end(requestId, isFilled ? { answers: answersIn(form, content) } : { declined: true });
  });
  session.on("user_input.requested", ({ data, agentId }) => {
    waits.begin(data.requestId, () => waitOfInput(session, data, agentId), data.question, agentId);
  });
  session.on("user_input.completed", ({ data: { requestId, answer, wasFreeform } }) => {
    const given = wasFreeform ? { text: answer } : { selected: [answer] };
    waits.end(requestId, answer === undefined ? { declined: true } : { answers: [given] });
  });
}
