// OpenCode's questions and permission prompts as items.
import { asJson, hasCr, restOf, withRest } from "../kit/extension/call_detail.mjs";
import { effectOf } from "../kit/extension/session.mjs";

/**
 * @typedef {import("./session.mjs").Session} Session
 * @typedef {import("../kit/extension/session.mjs").Item} Item
 */

/**
 * @param {Session} session
 * @param {{id: string, questions: any[], tool: {callID: string}}} request
 * @returns {Item}
 */
export function questionOf(session, { id, questions, tool }) {
  const parts = questions.map(({ question, header, options, multiple, custom = true }) => ({
    text: question,
    header,
    options,
    multiple,
    freeText: custom,
  }));
  const url = `/question/${id}/reply`;
  /** @param {{selected?: string[], text?: string}} part */
  const pieces = ({ selected = [], text }) => (text ? [...selected, text] : selected);
  return {
    params: { kind: "question", ask: { questions: parts } },
    close: () => session.post(`/question/${id}/reject`),
    async apply({ answers, feedback }, delivery) {
      if (!answers && !feedback?.trim())
        return effectOf(await session.post(`/question/${id}/reject`));
      // A rejection carries no words, so feedback goes as the answer.
      if (!answers)
        return session.postWithWords(
          url,
          { answers: questions.map(() => [delivery.words]) },
          delivery,
        );
      // After an abort, OpenCode still takes a reply, though its call has ended.
      const ran = session.endOfCall(tool.callID);
      const { success } = await session.post(url, { answers: answers.map(pieces) });
      return effectOf({ success: success && (await ran) });
    },
  };
}

/** Of a file in a patch. A move's target is not in the diff, so it is not listed here. */
const OF_PATCHED_FILE = { relativePath: true, patch: true, additions: true, deletions: true };

/**
 * OpenCode's diff strips the indentation that its lines share, and has the text that a write
 * replaces. So a whole text is shown as the model gave it.
 * @param {{filePath: string, content: string}} args
 */
function diffOfWrite({ filePath, content }) {
  const path = filePath.replaceAll("\n", "␊");
  const lines = content.replaceAll("\r", "␍").replace(/\n$/, "").replaceAll("\n", "\n+");
  return `--- ${path}\n+++ ${path}\n@@ the whole file @@\n+${lines}\n`;
}

/** @param {string} diff @param {string} content */
function keepsIndentation(diff, content) {
  const lines = new Set(content.split("\n"));
  const hunks = diff.slice(diff.indexOf("\n@@"));
  return hunks.split("\n").every((line) => !/^[+ ]/.test(line) || lines.has(line.slice(1)));
}

/**
 * The call as it would run, and what that accounts for in its arguments and the request's metadata.
 * @param {any} request
 * @param {string} tool
 * @param {any} [args]
 * @returns {{shown: import("../kit/extension/call_detail.mjs").Shown, ofArgs: any, ofMetadata: any, preview?: string}}
 */
function describeCall({ permission, metadata }, tool, args) {
  if (tool === "bash" && args)
    return {
      shown: { tool, detail: args.command, format: "command" },
      ofArgs: { command: true, description: true, timeout: true },
      ofMetadata: { command: args.command, patterns: true, directories: true },
    };
  if (permission === "edit" && tool === "write" && args)
    return {
      shown: { tool, detail: diffOfWrite(args), format: "diff" },
      ofArgs: { filePath: true, content: true },
      ofMetadata: { diff: true, filepath: args.filePath },
      preview: keepsIndentation(metadata.diff, args.content) ? metadata.diff : undefined,
    };
  if (permission === "edit" && metadata.diff) {
    const changesMore = metadata.files?.some((/** @type {any} */ { type }) => type !== "update");
    const files = { ...OF_PATCHED_FILE, ...(!changesMore && { filePath: true, type: true }) };
    return {
      shown: { tool, detail: metadata.diff, format: "diff" },
      ofArgs: !hasCr(args) && {
        filePath: true,
        oldString: true,
        newString: true,
        replaceAll: true,
        patchText: true,
      },
      ofMetadata: { diff: true, filepath: true, files },
    };
  }
  const repeated = Object.keys(metadata).filter((name) => metadata[name] === args?.[name]);
  const ofMetadata = !args || Object.fromEntries(repeated.map((name) => [name, true]));
  return { shown: asJson(tool, args ?? metadata), ofArgs: true, ofMetadata };
}

/**
 * A call that needs several permissions asks for each in turn, so the prompt names its own.
 * @param {any} request
 * @param {import("./session.mjs").Call} [call]
 */
export function paramsOf(request, call) {
  const { permission, patterns, always } = request;
  const tool = call?.tool ?? permission;
  const { shown, ofArgs, ofMetadata, preview } = describeCall(request, tool, call?.args);
  const isWholeCall =
    shown.format === "diff" || (shown.format === "command" && permission === tool);
  const known = {
    id: true,
    sessionID: true,
    tool: { messageID: true, callID: true },
    always: true,
    metadata: ofMetadata,
    ...(isWholeCall && { permission: true, patterns: true }),
  };
  const rest = { ...restOf(request, known), args: restOf(call?.args, ofArgs) };
  const grant = {
    id: "always",
    label: `Allow "${permission}" on: ${always.join(", ")}`,
    note: "Until OpenCode is restarted.",
  };
  const summary = shown.format === "command" ? undefined : `${tool}: ${patterns.join(", ")}`;
  const options = always.length ? [grant] : [];
  return {
    kind: "permission",
    summary,
    preview: preview && withRest({ ...shown, detail: preview }, rest).detail,
    ask: { ...withRest(shown, rest), options },
  };
}

/**
 * @param {Session} session
 * @param {any} request
 * @returns {Item}
 */
export function permissionOf(session, request) {
  const url = `/permission/${request.id}/reply`;
  const call = session.calls.get(request.tool?.callID);
  return {
    params: paramsOf(request, call),
    claim: call?.tool === "bash" ? call.args.description : undefined,
    close: () => session.post(url, { reply: "reject" }),
    apply: async ({ allowed, optionId = "once", feedback }, delivery) =>
      !allowed && feedback?.trim()
        ? session.postWithWords(url, { reply: "reject", message: feedback }, delivery)
        : effectOf(await session.post(url, { reply: allowed ? optionId : "reject" })),
  };
}
