/** @import { Diff, DraftValue, LineComment, Plan, PlanText, Prompt, Row, SavedDraft } from "./types.js" */

/**
 * Each call's params and result.
 * @typedef {{requestId: string}} Id
 * @typedef {{
 *   list: [object, {plans: Row[], nextCursor?: string, indexing?: boolean}],
 *   prompts: [{cursor?: string}, {outcomes: Prompt[], nextCursor?: string}],
 *   open: [Id, {plan: Plan, text: PlanText}],
 *   plan: [Id, Plan],
 *   compare: [Id & {editedPlan?: string}, Diff],
 *   answer: [
 *     Id & {createdAt: number, response: object, comments?: LineComment[], editedPlan?: string},
 *     {success: boolean},
 *   ],
 *   "draft.get": [Id, SavedDraft],
 *   "draft.save": [Id & {baseVersion: number, draft: DraftValue}, SavedDraft],
 *   "draft.carry": [{from: string, into: string}, SavedDraft],
 * }} Calls
 */

// Browsers let 64 KiB of requests outlive their tab.
const KEEPALIVE_CHARACTERS = 16_000;

export class CallError extends Error {
  /** @param {string} message @param {number} status 0 if the server was not reached */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const isNotFound = (error) => error instanceof CallError && error.status === 404;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The server's parser refuses half a surrogate pair. @param {string} _ @param {unknown} value */
const wellFormed = (_, value) =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} params
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, params) {
  const body = JSON.stringify(params, wellFormed);
  const keepalive = name === "draft.save" && body.length < KEEPALIVE_CHARACTERS;
  const response = await fetch(`api/${name}`, { method: "POST", body, keepalive }).catch(() => {
    throw new CallError("planlatch web cannot be reached", 0);
  });
  if (!response.ok) throw new CallError(await response.text(), response.status);
  return response.json();
}
