// What the server sends. Every string is safe to show, except ids, keys, `raw`, `rawWords` and what drafts hold.

/**
 * @typedef {{
 *   project: string, branch: string, agent: string, host: string, createdAt: number, canJump: boolean,
 *   parent: string, sessionKey: string,
 * }} Origin
 *
 * @typedef {Origin & {
 *   kind: "plan" | "question" | "permission",
 *   requestId: string, digest?: string, address: string, title: string, revision: number,
 *   pending: boolean, state: string, tone: string,
 * }} Row
 *
 * @typedef {{startLine: number, endLine: number}} LineRange
 * @typedef {LineRange & {text: string}} LineComment
 *
 * @typedef {Row & {
 *   summary: string, shortId: string, cwd: string, model: string, viaAgentSocket: boolean,
 *   prompt: string, ending: string, endedAt: number, notice: string, canHandBack: boolean,
 * }} Item
 *
 * @typedef {Item & {
 *   form: Form, offer: {canEdit: boolean},
 *   answer: {feedback: string, comments: LineComment[], edited: boolean, raw: DraftValue},
 * }} Plan
 *
 * @typedef {Origin & {
 *   id: number, unseen: boolean, outcome: string, fate: string, reason: string, hook: string,
 *   prompt: string, raw?: string, session: string, keeping: string, cut: boolean, detail?: string,
 * }} Prompt
 *
 * @typedef {Origin & {
 *   ref: string, since: string, title: string, state: string, tone: string, need: number,
 *   ended: boolean, waitsAlone: boolean, unseen: boolean, message: string, prompt: string,
 * }} Session its `createdAt` is when it entered its state
 */

/**
 * A question or a permission prompt, with the form of clients/view/ask_form.h.
 * @typedef {{chosen: number[], text?: string}} Pick
 * @typedef {{parts: Pick[]} | {refuses: true, feedback: string}} Picks
 * @typedef {{
 *   header: string, text: string, multiple: boolean, freeText: boolean, given?: Pick,
 *   choices: Omit<FormField, "name">[],
 * }} AskPart
 * @typedef {Item & {
 *   form: {parts: AskPart[], yes: string, no: string}, tool: string,
 *   detail: {text: string, mark: string}[], feedback: string, rawWords: string[],
 *   hasThesePicks: boolean,
 * }} Ask
 */

/**
 * The answer form, as form_encode in clients/view/form.h describes it.
 * @typedef {{response: {approved: boolean}}} AnswerParams
 * @typedef {{name: string, label: string, note: string, key: string, preset: boolean}} FormField
 * @typedef {{
 *   keys: {approve: string, reject: string},
 *   choices: (FormField & {
 *     recommended: boolean, toggles: string[], answers: Record<string, AnswerParams>,
 *   })[],
 *   toggles: FormField[],
 *   rejection: AnswerParams,
 * }} Form
 */

/**
 * The blocks of clients/view/document.h.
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
 * A plan that is too large to render has no `blocks`.
 * @typedef {{
 *   raw: string, source: string, blocks?: Block[],
 *   previous?: {
 *     plan: Plan, diff: Diff, name: string, wasRead: boolean, feedback: string, comments: LineComment[],
 *   },
 * }} PlanText
 */

/**
 * @typedef {{feedback?: string, comments?: LineComment[], editedPlan?: string, choice?: string}} DraftValue
 * @typedef {{version: number, draft: DraftValue, displacedEdits?: string[]}} SavedDraft
 */

/**
 * A stream starts with a snapshot, and has another whenever the daemon goes or comes.
 * The last two are the page's own: the stream broke, or this browser is not let in.
 * @typedef {{
 *     type: "snapshot", online: boolean, plans: Row[], asks: Row[], sessions: Session[],
 *     unseenPrompts: number,
 *   } |
 *   {type: "plan", plan: Row} |
 *   {type: "ask", ask: Row} |
 *   {type: "session", session: Session} |
 *   {type: "draft", saved: {requestId: string, version: number}} |
 *   {type: "deleted", deleted: {requestIds: string[], prompts: number}} |
 *   {type: "prompts", unseenPrompts: number} |
 *   {type: "lost"} |
 *   {type: "locked"}} LiveEvent
 */

/**
 * Something on the screen, with what its keys do.
 * @typedef {Record<string, () => void>} Keys
 * @typedef {{at?: string, top?: number, focus?: string, count?: number, tab?: number, filter?: string}} Place
 * @typedef {{
 *   element: HTMLElement, title?: string, keys?: Keys, place?: () => Place, goTo?: (place: Place) => void,
 * }} View
 */

export {};
