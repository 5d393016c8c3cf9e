// Takes ask_user to the inbox: a form in the CLI, and a single question in an SDK program.
import { declined } from "../kit/extension/model_words.mjs";
import { answersIn, askOf, contentOf, takesAnyWords } from "./form.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/waits.mjs").Ask} Wait
 * @typedef {import("./form.mjs").Form} Form
 */

const DROPS_FEEDBACK = "An MCP server asks this. If you decline, it gets no feedback.";

/**
 * @param {Session} session
 * @param {Form} form
 * @returns {Wait}
 */
function waitOfForm(session, form) {
  const notice = takesAnyWords(form) ? undefined : DROPS_FEEDBACK;
  return {
    params: { kind: "question", ask: askOf(form), notice },
    respond({ answers, feedback }) {
      // Copilot passes on no words with a refusal, so they go as the form's content.
      const words = takesAnyWords(form) && feedback?.trim() && { declined: declined(feedback) };
      const content = answers ? contentOf(form, answers) : words;
      return session.rpc.ui.handlePendingElicitation({
        requestId: form.requestId,
        result: content ? { action: "accept", content } : { action: "decline" },
      });
    },
  };
}

/**
 * @param {Session} session
 * @param {import("@github/copilot-sdk").SessionEventPayload<"user_input.requested">["data"]} input
 * @returns {Wait}
 */
function waitOfInput(session, { requestId, question, choices = [], allowFreeform = true }) {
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
      return session.rpc.ui.handlePendingUserInput({ requestId, response });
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
    waits.begin(data.requestId, () => waitOfForm(session, data), data.message, agentId);
  });
  session.on("elicitation.completed", ({ data: { requestId, action, content = {} } }) => {
    const form = forms.get(requestId);
    forms.delete(requestId);
    const isFilled = form && action === "accept";
    waits.end(requestId, isFilled ? { answers: answersIn(form, content) } : { declined: true });
  });
  session.on("user_input.requested", ({ data, agentId }) => {
    waits.begin(data.requestId, () => waitOfInput(session, data), data.question, agentId);
  });
  session.on("user_input.completed", ({ data: { requestId, answer, wasFreeform } }) => {
    const given = wasFreeform ? { text: answer } : { selected: [answer] };
    waits.end(requestId, answer === undefined ? { declined: true } : { answers: [given] });
  });
}
