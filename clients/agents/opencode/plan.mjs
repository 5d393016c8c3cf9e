// OpenCode asks about a plan with a question of its own, which names only the plan's file.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/session.mjs").Item} Item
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
 * @returns {Item}
 */
export function planOf(session, { id, questions, tool }) {
  const [, name] = questions[0].question.match(/^Plan at (.+\.md) is complete\./);
  const file = resolve(session.plugin.worktree, name);
  const read = () => readFileSync(file, "utf8");

  /** No reply is ever sent here: all but one of them approve. @type {Item["apply"]} */
  async function reject({ response }, delivery) {
    if (!(await session.post(`/question/${id}/reject`)).success) return "late";
    if (response.feedback?.trim()) await session.whenIdle().then(() => session.sendWords(delivery));
    return "applied";
  }

  /** @type {Item["apply"]} */
  async function approve({ editedPlan }, { words, expectReply, textChanged }) {
    const call = session.calls.get(tool.callID);
    if (!call) return "late";
    const before = read();
    if (editedPlan) writeFileSync(file, editedPlan);
    if (await textChanged()) return "changed";
    call.notes = words;
    if (words) expectReply({ subagent: session.subagentId });
    const ran = session.endOfCall(tool.callID);
    let applied = false;
    try {
      const { success } = await session.post(`/question/${id}/reply`, { answers: [["Yes"]] });
      applied = success && (await ran);
      return applied ? "applied" : "late";
    } finally {
      // A later "Yes" in the dialog must get neither the notes nor the edit.
      if (!applied) call.notes = undefined;
      if (!applied && editedPlan) writeFileSync(file, before);
    }
  }

  return {
    params: { ...OFFER, planContent: read() },
    close: () => session.post(`/question/${id}/reject`),
    readText: async () => read(),
    apply: (answer, delivery) => (answer.response.approved ? approve : reject)(answer, delivery),
  };
}
