// How a permission prompt shows a call, as kit/items/tool_detail.c does. An adapter lists the members that
// it shows in a better way, or knows to decide nothing. All others are shown as JSON.

/** @typedef {{tool: string, detail: string, format: "command" | "diff" | "text"}} Shown */

/**
 * The members of `value`, at any depth, that `known` does not account for. Undefined if none is left.
 * @param {any} value
 * @param {any} known `true` for any value, an object for the members of an object or of each object
 *   in a list, or else the one value that needs no showing
 * @returns {any}
 */
export function restOf(value, known) {
  if (known === true || value === known) return undefined;
  if (typeof known !== "object" || typeof value !== "object" || !known || !value) return value;
  if (Array.isArray(value)) {
    const rests = value.map((each) => restOf(each, known));
    return rests.some((rest) => rest !== undefined) ? rests.map((rest) => rest ?? {}) : undefined;
  }
  const members = Object.entries(value)
    .map(([name, each]) => [name, Object.hasOwn(known, name) ? restOf(each, known[name]) : each])
    .filter(([, rest]) => rest !== undefined);
  return members.length ? Object.fromEntries(members) : undefined;
}

/**
 * The rest may change what a call can do, so it comes first.
 * @param {Shown} shown
 * @param {object} [rest]
 * @returns {Shown}
 */
export function withRest(shown, rest = {}) {
  const text = JSON.stringify(rest, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");
  // A command's own comment must not pass for the rest.
  const isPlain = text === "{}" && !shown.detail.startsWith("# with ");
  return isPlain ? shown : { ...shown, detail: `# with ${text}\n${shown.detail}` };
}

/**
 * The agents' diffs leave out each CR, so they do not account for arguments that have one.
 * @param {unknown} args
 */
export const hasCr = (args) =>
  (typeof args === "string" ? [args] : Object.values(args ?? {})).some((each) =>
    String(each).includes("\r"),
  );

/**
 * @param {string} tool
 * @param {unknown} input
 * @returns {Shown}
 */
export const asJson = (tool, input) => ({
  tool,
  detail: JSON.stringify(input ?? {}, null, 2),
  format: "text",
});
