// A script that hosts the real Claude Code over stream-json, through `planlatch run`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../support/until.mjs";
import { CLAUDE, prepareClaude } from "./start.mjs";

export const STREAM_JSON = [
  "-p",
  "--verbose",
  "--input-format",
  "stream-json",
  "--output-format",
  "stream-json",
];
export const userFrame = (content) =>
  `${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`;

export async function hostClaude(world, { runFlags = [], flags = [], ...options } = {}) {
  const { model, env } = await prepareClaude(world, options);
  const claude = [
    CLAUDE,
    ...STREAM_JSON,
    "--permission-prompt-tool",
    "stdio",
    "--permission-mode",
    "plan",
    ...flags,
  ];
  const child = world.start(["planlatch", "run", ...runFlags, "--", ...claude], { env });
  world.defer(() => child.kill() && child.done);
  child.stdin.write(userFrame("MAKEPLAN"));

  const frames = () =>
    child.out
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const frame = (wanted, seconds) =>
    until(
      () => frames().find(wanted),
      () => child.err + child.out.slice(-3000),
      seconds,
    );
  const askedAbout = (tool, seconds) =>
    frame(({ request }) => request?.tool_name === tool, seconds);
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const reply = ({ request_id }, response) =>
    send({ type: "control_response", response: { subtype: "success", request_id, response } });
  const edited = () => existsSync(join(world.project, "out.txt"));
  const editAsks = async () => {
    await frame(({ request }) => ["Write", "Bash"].includes(request?.tool_name));
    return !edited();
  };
  const result = () => frame(({ type }) => type === "result");
  return { model, child, frames, frame, askedAbout, send, reply, edited, editAsks, result };
}
