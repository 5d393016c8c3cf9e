// Runs the hook as Claude Code does, on events that it really sent.
import { readFileSync } from "node:fs";

export const sample = (name) =>
  JSON.parse(readFileSync(new URL(`samples/${name}.json`, import.meta.url), "utf8"));

export function hookSession(world, session = "session") {
  const plan = sample("hook-pretooluse").tool_input.plan;
  const planFilePath = world.write(`${session}.md`, plan);
  const start = (name, changes = {}, options = {}) => {
    const event = {
      ...sample(`hook-${name}`),
      session_id: session,
      transcript_path: world.path(`${session}.jsonl`),
    };
    if (event.tool_input?.plan) event.tool_input.planFilePath = planFilePath;
    return world.start(["planlatch", "hook", "claude-code"], {
      input: JSON.stringify({ ...event, ...changes }),
      ...options,
    });
  };
  return { plan, planFilePath, start, run: (...args) => start(...args).done };
}

export const SILENT = { status: 0, signal: null, out: "", err: "" };
export const decisionOf = ({ out }) => JSON.parse(out).hookSpecificOutput.decision;
