// OpenCode's questions and permission prompts as items.
import { declined } from "../kit/extension/model_words.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/waits.mjs").Ask} Ask
 */

/**
 * @param {Session} session
 * @param {{id: string, questions: any[]}} request
 * @returns {Ask}
 */
export function questionOf(session, { id, questions }) {
  const parts = questions.map(({ question, header, options, multiple, custom = true }) => ({
    text: question,
    header,
    options,
    multiple,
    freeText: custom,
  }));
  /** @param {{selected?: string[], text?: string}} part */
  const pieces = ({ selected = [], text }) => (text ? [...selected, text] : selected);
  return {
    params: { kind: "question", ask: { questions: parts } },
    respond({ answers, feedback }) {
      if (!answers && !feedback?.trim()) return session.post(`/question/${id}/reject`);
      // A rejection carries no words, so feedback goes as the answer.
      const given = answers?.map(pieces) ?? questions.map(() => [declined(feedback)]);
      return session.post(`/question/${id}/reply`, { answers: given });
    },
  };
}

/**
 * A call that needs several permissions asks for each in turn.
 * @param {any} request
 * @param {import("./session.mjs").Call} [call]
 */
function describeCall({ permission, patterns, metadata }, call) {
  const tool = call?.tool ?? permission;
  const notice = `It asks for the permission "${permission}" on: ${patterns.join(", ")}`;
  if (tool === "bash" && call) {
    const { command, workdir } = call.args;
    const detail = workdir ? `# in ${JSON.stringify(workdir)}\n${command}` : command;
    return { tool, detail, format: "command", notice: permission === tool ? undefined : notice };
  }
  const summary = `${tool}: ${patterns.join(", ")}`;
  if (permission === "edit" && metadata.diff)
    return { tool, detail: metadata.diff, format: "diff", summary };
  const detail = JSON.stringify(call?.args ?? metadata, null, 2);
  return { tool, detail, format: "text", summary, notice };
}

/**
 * @param {Session} session
 * @param {any} request
 * @returns {Ask}
 */
export function permissionOf(session, request) {
  const { id, permission, always, tool } = request;
  const { summary, notice, ...ask } = describeCall(request, session.calls.get(tool?.callID));
  const grant = {
    id: "always",
    label: `Allow "${permission}" on: ${always.join(", ")}`,
    note: "Until OpenCode is restarted.",
  };
  const options = always.length ? [grant] : [];
  return {
    params: { kind: "permission", summary, notice, ask: { ...ask, options } },
    respond: ({ allowed, optionId = "once", feedback }) =>
      session.post(
        `/permission/${id}/reply`,
        allowed ? { reply: optionId } : { reply: "reject", message: feedback?.trim() || undefined },
      ),
  };
}
