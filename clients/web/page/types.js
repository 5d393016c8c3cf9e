// What the server sends. Every string is safe to show, except ids, keys, `raw`, `path`, `quote` and
// what drafts hold.

/**
 * @typedef {{
 *   project: string, worktree: string, agent: string, host: string, createdAt: number, canJump: boolean,
 *   parent: string, sessionKey: string, instance: string, conversation?: string,
 * }} Origin a session and its turns have the same `conversation`, which ends a turn's address
 *
 * @typedef {Origin & {
 *   kind: "plan" | "question" | "permission" | "turn", group: "waiting" | "failed" | "finished",
 *   requestId: string, digest: string, address: string, title: string, revision: number,
 *   pending: boolean, state: string, tone: string, canJoin: boolean, quiet?: boolean, ending?: string,
 *   size?: string,
 * }} Row one that `canJoin` may be answered together with others. `size` is of a turn's work
 *
 * @typedef {{startLine: number, endLine: number, path?: string, side?: "old" | "new"}} LineRange
 *   only one in a turn's work has a `path`
 * @typedef {LineRange & {
 *   text: string, ofTurn?: boolean, quote?: string, shownPath?: string, shownQuote?: string,
 * }} LineComment a draft's lacks the last two, which are the safe `path` and `quote`
 *
 * @typedef {Row & {
 *   summary: string, shortId: string, cwd: string, model: string, viaAgentSocket: boolean,
 *   prompt: string, ending: string, endedAt: number, notice: string, canHandBack: boolean,
 *   canEdit: boolean, form: Form, tool?: string, detail?: {text: string, mark: string}[],
 *   answer: {feedback: string, comments: LineComment[], edited: boolean, raw?: DraftValue},
 *   hasThesePicks?: boolean, error?: string, retryAt?: number, canResume?: boolean,
 *   work?: string, expectsWork?: boolean, planRequestId?: string,
 * }} Item `answer.raw` is what was typed into its answer, once it has one. `work` is a Work's `version`.
 *   One that `expectsWork` has files or a plan to show, or may soon
 *
 * @typedef {Origin & {
 *   id: number, unseen: boolean, outcome: string, fate: string, reason: string, hook: string,
 *   prompt: string, raw?: string, session: string, keeping: string, cut: boolean, detail?: string,
 * }} Prompt
 *
 * @typedef {Origin & {
 *   ref: string, since: string, title: string, state: string, tone: string, need: number,
 *   ended: boolean, waitsAlone: boolean, unseen: boolean, message: string, prompt: string,
 *   shortId: string, activity: string, activeAt: number, turnId?: string, canStop: boolean,
 *   canReopen: boolean, hasTurn: boolean,
 * }} Session its `createdAt` is when it entered its state
 */

/**
 * The form of clients/view/form/form.h, which alone says what may be picked and what that sends.
 * @typedef {{
 *   name: string, label: string, note: string, key: string, preset: boolean, chosen: boolean,
 *   recommended?: boolean, afterYes?: string, allows?: string[],
 * }} Choice `chosen` is of the answer that was given
 * @typedef {{
 *   choices: Choice[], legend?: string, header?: string, text?: string, multiple?: boolean,
 *   freeText?: boolean, areToggles?: boolean, ifEmpty?: string, words?: string,
 * }} Part
 * @typedef {{
 *   parts: Part[], yes: string, no: string, noWithWords: string, picksFirst: boolean,
 *   keepsChoice: boolean, takesNotes: boolean, needsWords: boolean, whyNoYes?: string,
 *   yesIfBlank?: string, wordsLabel?: string,
 * }} Form the last two are the page's own, for a yes that is no reply
 * @typedef {DraftValue & {accepts: boolean}} Picks of which the server makes an answer
 */

/**
 * The blocks of clients/view/markdown/document.h.
 * @typedef {{text: string, style: number}} Span
 * @typedef {{marker: string, first: boolean, opens: boolean}} Nesting
 * @typedef {{start: number, end: number, gap: boolean, nest: Nesting[]} & (
 *   {kind: "heading", level: number, spans: Span[]} |
 *   {kind: "paragraph", spans: Span[]} |
 *   {kind: "code" | "source" | "front", info?: string, lines: {line: number, text: string}[]} |
 *   {kind: "table", align: string[], rows: {line: number, cells: Span[][]}[]} |
 *   {kind: "rule"}
 * )} Block
 */

/**
 * `marks` has a character for each line: "-", "+", " " near a change, and "." far from any.
 * `words` has some of those lines by their index, in pieces of which every second one has changed.
 * @typedef {{
 *   marks: string, before: string, after: string, added: number, removed: number, notice?: string,
 *   words: Record<number, string[]>,
 * }} Diff
 */

/**
 * One of a turn's two diffs. A file has no `lines` in history, nor if its patch has none to show.
 * @typedef {{
 *   version: string, files: WorkFile[], untouched: string[], size?: string, start: string, notice: string,
 *   hasBoth: boolean, ofTurn: boolean, quoteGap: string, problem?: string, partial: boolean,
 *   earlier: (LineComment & {line?: number, changed?: boolean})[],
 * }} Work `earlier` is as in clients/view/work/work_view.h
 * @typedef {{
 *   path: string, name: string, letter: string, facts: string, added?: number, removed?: number,
 *   inPlan?: boolean, mark?: string, lines?: FileLines,
 * }} WorkFile
 * @typedef {{
 *   marks: string, text: string, olds: number[], news: number[], partners: number[],
 *   raw?: Record<number, string>, notes?: Record<number, string>,
 * }} FileLines all go by a row's index. `raw` has the rows that `text` does not have as they are
 */

/**
 * A plan, or a turn's message. One that is too large to render has no `blocks`.
 * @typedef {{
 *   raw: string, source: string, blocks?: Block[], previousProblem?: string,
 *   previous?: {
 *     item: Item, diff: Diff, name: string, wasRead: boolean, feedback: string, comments: LineComment[],
 *   },
 * }} PlanText
 */

/**
 * @typedef {{
 *   feedback?: string, comments?: LineComment[], editedPlan?: string, choice?: string,
 *   texts?: Record<string, string>, read?: Record<string, boolean>,
 * }} DraftValue
 * @typedef {{version: number, draft: DraftValue, displacedEdits?: string[]}} SavedDraft
 */

/**
 * A stream starts with a snapshot, and has another whenever the daemon goes or comes.
 * The last two are the page's own: the stream broke, or this browser is not let in.
 * @typedef {{type: "snapshot", online: boolean, items: Row[], sessions: Session[], problems: string[]} |
 *   {type: "problems", problems: string[]} |
 *   {type: "item", item: Row} |
 *   {type: "session", session: Session} |
 *   {type: "draft", draft: {requestId: string, version: number}} |
 *   {type: "deleted", deleted: {requestIds: string[], prompts: number}} |
 *   {type: "prompts"} |
 *   {type: "lost"} |
 *   {type: "locked"}} LiveEvent
 */

/**
 * Something on the screen, with what its keys do.
 * @typedef {Record<string, () => void>} Keys
 * @typedef {{at?: string, top?: number, focus?: string, count?: number, tab?: number}} Place
 * @typedef {{
 *   element: HTMLElement, title?: string, keys?: Keys, place?: () => Place, goTo?: (place: Place) => void,
 * }} View
 * @typedef {View & {
 *   showWhatIsApproved?: () => void, showDisplacedEdits?: () => void, isEndOutOfSight?: () => boolean,
 *   work?: HTMLElement, wholeReply?: HTMLElement, showWholeReply?: () => void,
 *   countUnseenComments?: () => number,
 * }} Body what an item's page shows beside its answer panel
 */

export {};
