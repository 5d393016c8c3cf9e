// Checks real traffic against proto/openrpc.json. Every Peer does, so the two cannot drift.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv";

export const contract = JSON.parse(
  readFileSync(new URL("../../proto/openrpc.json", import.meta.url), "utf8"),
);

// The document leaves room for later fields. Today's daemon must send none that it does not name.
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.type === "object" && value.properties
      ? { ...value, additionalProperties: false }
      : value,
  );

const ajv = new Ajv({ strict: false });
const validators = new Map();

function check(key, schema, value, prepare) {
  if (!validators.has(key)) {
    validators.set(key, ajv.compile(prepare({ allOf: [schema], components: contract.components })));
  }
  const validate = validators.get(key);
  if (!validate(value))
    assert.fail(`${key} breaks openrpc.json: ${ajv.errorsText(validate.errors)}`);
}

function find(list, name) {
  return list.find((entry) => entry.name === name) ?? assert.fail(`openrpc.json lacks ${name}`);
}

/** For a call that the daemon accepted. */
export function checkExchange(name, params, result) {
  const method = find(contract.methods, name);
  const schema = {
    properties: Object.fromEntries(method.params.map((param) => [param.name, param.schema])),
    required: method.params.filter((param) => param.required).map((param) => param.name),
  };
  const withoutNulls = JSON.parse(JSON.stringify(params, (_, value) => value ?? undefined));
  check(`${name} params`, schema, withoutNulls, (open) => open);
  check(`${name} result`, method.result.schema, result, closed);
}

export function checkNotification({ method, params }) {
  check(method, find(contract["x-notifications"], method).params, params, closed);
}

export function checkError({ code, message }) {
  assert.ok(Object.values(contract.components.errors).some((error) => error.code === code));
  assert.match(message, /\w/);
}
