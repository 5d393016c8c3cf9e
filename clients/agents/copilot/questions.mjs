// Takes ask_user to the inbox: a form in the CLI, and a single question in an SDK program.
import { effectOf } from "../kit/extension/session.mjs";
import { answersIn, askOf, contentOf, takesAnyWords } from "./form.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/session.mjs").Item} Item
 * @typedef {import("./form.mjs").Form} Form
 */

/** @param {Session} session @param {Form} form @param {string} [subagent] @returns {Item} */
function itemOfForm(session, form, subagent) {
  /** @param {any} [content] */
  async function fill(content) {
    const { requestId } = form;
    /** @type {any} */
    const result = content ? { action: "accept", content } : { action: "decline" };
    return effectOf(await session.rpc.ui.handlePendingElicitation({ requestId, result }));
  }
  return {
    params: { kind: "question", ask: askOf(form), subagentId: subagent },
    close: () => fill(),
    async apply({ answers, feedback }, { words = "", expectReply }) {
      if (answers || !feedback?.trim()) return fill(answers && contentOf(form, answers));
      // Copilot passes on no words with a refusal, so they go as the form's content, or after it.
      if (takesAnyWords(form)) return (expectReply({ subagent }), fill({ declined: words }));
      if ((await fill()) === "late") return "late";
      expectReply({ message: words });
      await session.send({ prompt: words, mode: "immediate" });
      return "applied";
    },
  };
}

/**
 * @param {Session} session
 * @param {import("@github/copilot-sdk").SessionEventPayload<"user_input.requested">["data"]} input
 * @param {string} [subagent]
 * @returns {Item}
 */
function itemOfInput(session, input, subagent) {
  const { requestId, question, choices = [], allowFreeform: freeText = true } = input;
  const questions = [{ text: question, options: choices.map((label) => ({ label })), freeText }];
  return {
    params: { kind: "question", ask: { questions }, subagentId: subagent },
    async apply({ answers, feedback }, { words, expectReply }) {
      const { selected = [], text } = answers?.[0] ?? { text: words };
      const answer = [...selected, text].filter(Boolean).join(", ");
      const response = { answer, wasFreeform: Boolean(text) };
      if (feedback?.trim()) expectReply({ subagent });
      return effectOf(await session.rpc.ui.handlePendingUserInput({ requestId, response }));
    },
  };
}

/** @param {Session} session @param {import("../kit/extension/session.mjs").SessionProcess} own */
export function askQuestions(session, own) {
  /** @type {Map<string, Form>} */
  const forms = new Map();
  session.on("elicitation.requested", ({ data, agentId }) => {
    forms.set(data.requestId, data);
    own.wait(data.requestId, data.message, () => itemOfForm(session, data, agentId));
  });
  session.on("elicitation.completed", ({ data: { requestId, action, content = {} } }) => {
    const form = forms.get(requestId);
    forms.delete(requestId);
    const isFilled = form && action === "accept";
    own.endWait(requestId, isFilled ? { answers: answersIn(form, content) } : { declined: true });
  });
  session.on("user_input.requested", ({ data, agentId }) => {
    own.wait(data.requestId, data.question, () => itemOfInput(session, data, agentId));
  });
  session.on("user_input.completed", ({ data: { requestId, answer, wasFreeform } }) => {
    const given = wasFreeform ? { text: answer } : { selected: [answer] };
    own.endWait(requestId, answer === undefined ? { declined: true } : { answers: [given] });
  });
}
