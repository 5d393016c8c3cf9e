// OpenCode asks about a plan with a question of its own, which names only the plan's file.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { messageToModel, rejected, requireHeard } from "../kit/extension/model_words.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/bridge.mjs").Answer} Answer
 * @typedef {import("../kit/extension/bridge.mjs").Effect} Effect
 */

export const PLAN_TOOL = "plan_exit";

const OFFER = {
  actions: ["interactive"],
  actionNotes: {
    interactive:
      "OpenCode's build agent implements the plan. Unless your settings say to ask, it edits " +
      "files and runs commands without asking.",
  },
  canEdit: true,
  canAutoApproveEdits: false,
};

/**
 * @param {Session} session
 * @param {any} request
 * @returns {import("../kit/extension/waits.mjs").Plan}
 */
export function planOf(session, { id, questions, tool }) {
  const [, name] = questions[0].question.match(/^Plan at (.+\.md) is complete\./);
  const file = resolve(session.plugin.worktree, name);
  const read = () => readFileSync(file, "utf8");
  const proposed = read();

  /** No reply is ever sent here: all but one of them approve.
   * @param {string} [feedback] @returns {Promise<Effect>} */
  async function reject(feedback) {
    if (!(await session.post(`/question/${id}/reject`)).success) return "late";
    if (feedback?.trim()) await session.whenIdle().then(() => session.tell(rejected(feedback)));
    return "applied";
  }

  /** @param {Answer} answer @returns {Promise<Effect>} */
  async function approve({ response, approvedText, editedPlan, textChanged }) {
    const call = session.calls.get(tool.callID);
    if (!call) return "late";
    const before = read();
    if (editedPlan) writeFileSync(file, editedPlan);
    if (await textChanged()) return "changed";
    call.notes = messageToModel({ proposed, approved: approvedText, feedback: response.feedback });
    const ran = session.endOfCall(tool.callID);
    const heard = call.notes ? session.hearing() : undefined;
    let applied = false;
    try {
      const { success } = await session.post(`/question/${id}/reply`, { answers: [["Yes"]] });
      applied = success && (await ran);
      if (applied) await requireHeard(heard);
      return applied ? "applied" : "late";
    } finally {
      // A later "Yes" in the dialog must get neither the notes nor the edit.
      if (!applied) call.notes = undefined;
      if (!applied && editedPlan) writeFileSync(file, before);
    }
  }

  return {
    params: { ...OFFER, planContent: proposed },
    adapter: {
      readText: async () => read(),
      apply: (answer) =>
        answer.response.approved ? approve(answer) : reject(answer.response.feedback),
    },
  };
}
