// Copilot's forms as questions, and their answers. Nothing here calls Copilot.

/**
 * @typedef {import("@github/copilot-sdk").SessionEventPayload<"elicitation.requested">["data"]} Form
 * @typedef {{label: string, value: unknown}} Choice
 * @typedef {{selected?: string[], text?: string}} PartAnswer
 */

const YES_OR_NO = [
  { label: "Yes", value: true },
  { label: "No", value: false },
];
const LEAVE_EMPTY = { label: "Leave empty", value: undefined };

/**
 * @param {any} schema
 * @returns {Choice[]}
 */
function choicesOf(schema) {
  if (schema.type === "boolean") return YES_OR_NO;
  if (schema.type === "array") return choicesOf(schema.items ?? {});
  /** @type {{const: unknown, title?: string}[]} */
  const titled =
    schema.oneOf ??
    schema.anyOf ??
    (schema.enum ?? []).map((/** @type {unknown} */ value, /** @type {number} */ index) => ({
      const: value,
      title: schema.enumNames?.[index],
    }));
  return titled.map((choice) => ({
    label: choice.title ?? String(choice.const),
    value: choice.const,
  }));
}

/** @param {Form} form */
function fieldsOf({ requestedSchema }) {
  const { properties = {}, required } = requestedSchema ?? {};
  return Object.entries(properties).map(([name, given]) => {
    const schema = Object(given);
    const choices = choicesOf(schema);
    const mayBeEmpty = !choices.length && required && !required.includes(name);
    return { name, schema, isOpen: !choices.length, choices: mayBeEmpty ? [LEAVE_EMPTY] : choices };
  });
}

/**
 * Whether Copilot's own ask_user asks, which takes any words. An MCP server takes only its schema.
 * @param {Form} form
 */
export const takesAnyWords = (form) => Boolean(form.toolCallId) && !form.elicitationSource;

/**
 * The `ask` of a question. It throws for a form with no fields, such as one that opens a URL.
 * @param {Form} form
 */
export function askOf(form) {
  const fields = fieldsOf(form);
  if (!fields.length) throw new Error("the form has no fields");
  const asker = form.elicitationSource && `The MCP server ${form.elicitationSource} asks:`;
  const questions = fields.map(({ name, schema, isOpen, choices }, index) => ({
    text:
      [...(index ? [] : [asker, form.message]), schema.description].filter(Boolean).join("\n\n") ||
      (schema.title ?? name),
    header: schema.title ?? name,
    ...(choices.length && { options: choices.map(({ label }) => ({ label })) }),
    multiple: schema.type === "array",
    freeText: isOpen || (takesAnyWords(form) && schema.type !== "boolean"),
  }));
  return { questions };
}

/**
 * @param {any} schema
 * @param {string} text
 */
function valueOfText({ type }, text) {
  const isNumber = (type === "number" || type === "integer") && Number.isFinite(Number(text));
  return isNumber ? Number(text) : text;
}

/**
 * The form's content for these answers. It throws where an MCP server's number is given as words.
 * @param {Form} form
 * @param {PartAnswer[]} answers
 * @returns {any}
 */
export function contentOf(form, answers) {
  const entries = fieldsOf(form).map(({ name, schema, choices }, index) => {
    const { selected = [], text } = answers[index];
    const values = [
      ...choices.filter(({ label }) => selected.includes(label)).map(({ value }) => value),
      ...(text ? [valueOfText(schema, text)] : []),
    ].filter((value) => value !== undefined);
    const fits = { number: Number.isFinite, integer: Number.isInteger }[String(schema.type)];
    if (fits && !takesAnyWords(form) && !values.every(fits))
      throw new Error(
        `the form's field "${name}" takes a ${schema.type === "integer" ? "whole " : ""}number`,
      );
    if (schema.type === "array") return [name, values];
    return [name, values.length > 1 ? values.join(", ") : values[0]];
  });
  return Object.fromEntries(entries);
}

/**
 * The reverse, for a form that was filled in in Copilot's dialog.
 * @param {Form} form
 * @param {Record<string, unknown>} content
 * @returns {PartAnswer[]}
 */
export function answersIn(form, content) {
  return fieldsOf(form).map(({ name, choices }) => {
    /** @type {unknown[]} */
    const values = [content[name] ?? []].flat();
    return {
      selected: choices.filter(({ value }) => values.includes(value)).map(({ label }) => label),
      text: values.filter((given) => !choices.some(({ value }) => value === given)).join(", "),
    };
  });
}
