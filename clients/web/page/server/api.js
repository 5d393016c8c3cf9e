import { hexOf } from "./key_store.js";
import { sendInside } from "./sign_in.js";

/** @import { Diff, DraftValue, Item, LineComment, Picks, PlanText, Prompt, Row, SavedDraft, Work } from "../types.js" */

/**
 * A call with a `digest` is refused, with status 409, if its id has come to name other text.
 * @typedef {{requestId: string, digest?: string}} Id
 * @typedef {Id & {
 *   baseVersion: number, base: DraftValue, draft: DraftValue, writer: string, serial: number,
 *   dropDisplaced?: true, turn?: TurnPlace,
 * }} DraftChange
 * @typedef {Pick<Row, "requestId" | "sessionKey" | "createdAt">} TurnPlace among its session's turns
 * @typedef {{
 *   agents: {name: string, title: string}[], projects: {cwd: string, place: string, folder: string}[],
 * }} StartChoices `cwd` is not safe to show, and `folder` is
 */

/**
 * Each call's params and result. "key" and "device.used" are only for getting in, and go by `sendInside`.
 * @typedef {{
 *   items: [object, {items: Row[], nextCursor?: string, indexing?: boolean}],
 *   matches: [{search: string}, {requestIds: string[], refs: string[], indexing?: boolean}],
 *   alike: [Id, {requestIds: string[]}],
 *   prompts: [{search?: string, cursor?: string}, {outcomes: Prompt[], nextCursor?: string}],
 *   prompt: [{id: number}, Prompt],
 *   "prompt.countUnseen": [{}, {count: number}],
 *   "prompt.markSeen": [{through: number}, {}],
 *   "session.markSeen": [{ref: string, since: string}, {success: boolean}],
 *   "session.stop": [{ref: string, turnId?: string}, {}],
 *   "session.reopen": [{ref: string}, {}],
 *   "start.choices": [{}, StartChoices],
 *   start: [{agent: string, cwd: string, prompt: string, worktree: string}, {}],
 *   resume: [Id & {prompt?: string}, {}],
 *   jump: [{requestId?: string, ref?: string, id?: number}, {}],
 *   open: [Id & {withDraft?: true}, {item: Item, text: PlanText, saved: SavedDraft}],
 *   item: [Id & {picks?: Picks}, Item],
 *   compare: [Id & {editedPlan?: string}, Diff],
 *   work: [Id & {ofTurn: boolean}, Work],
 *   changedWords: [{pairs: string[][]}, {pieces: (string[] | null)[]}],
 *   shownComments: [{comments: LineComment[]}, {comments: LineComment[]}],
 *   wholeReply: [Id & {picks: Picks}, {text: string}],
 *   answer: [Id & {picks: Picks}, {success: boolean}],
 *   handBack: [Id, {success: boolean}],
 *   "draft.get": [Id, SavedDraft],
 *   "draft.save": [DraftChange & {base: {editedPlanSha256?: string}}, SavedDraft],
 *   "draft.move": [{from: Id, into: Id}, SavedDraft],
 * }} Calls
 */

// Browsers let 64 KiB of requests outlive their tab.
const KEEPALIVE_CHARACTERS = 16_000;
const HASHED_EDIT_CHARACTERS = 65_536;
// The server hangs up on more, which a browser may report as an outage.
const BODY_BYTES_MAX = 8 * 2 ** 20 - 1024;

export class CallError extends Error {
  /** @param {string} message @param {number} status 0 if the server was not reached */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {Id} item @returns {Id} */
export const idOf = ({ requestId, digest }) => ({ requestId, digest });

/** Differs between two items that have had the same id. @param {Row} item */
export const identityOf = ({ requestId, digest, createdAt }) =>
  `${createdAt} ${digest} ${requestId}`;

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof CallError ? error.status : 0);

/** Whether the item was deleted or damaged, or another has its id. @param {unknown} error */
export const isGone = (error) => [404, 409].includes(statusOf(error));

/** Whether the call surely changed nothing. @param {unknown} error */
export const wasTurnedDown = (error) => statusOf(error) >= 400 && statusOf(error) < 500;

/** Whether the call surely changed nothing, and never would. @param {unknown} error */
export const isRefusal = (error) => [400, 404, 409, 413].includes(statusOf(error));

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
  if (3 * body.length > BODY_BYTES_MAX && new Blob([body]).size > BODY_BYTES_MAX)
    throw new CallError("it is larger than 8 MiB", 413);
  const keepalive = name === "draft.save" && body.length < KEEPALIVE_CHARACTERS;
  const unreachable = () => Promise.reject(new CallError("planlatch web cannot be reached", 0));
  const response = await sendInside(`api/${name}`, body, keepalive).catch(unreachable);
  if (response.ok) return response.json().catch(unreachable);
  // The other two are a proxy's own words.
  if ([502, 504].includes(response.status)) return unreachable();
  if (response.headers.get("Content-Type")?.startsWith("text/html"))
    throw new CallError(`the proxy refused it with ${response.status}`, response.status);
  throw new CallError(await response.text(), response.status);
}

/** A request has no room for a large edit twice, so the old one goes by its hash. @param {DraftChange} change */
export async function saveDraft(change) {
  const { editedPlan = "", ...base } = change.base ?? {};
  if (editedPlan.length < HASHED_EDIT_CHARACTERS) return call("draft.save", change);
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(editedPlan));
  return call("draft.save", { ...change, base: { ...base, editedPlanSha256: hexOf(hash) } });
}
