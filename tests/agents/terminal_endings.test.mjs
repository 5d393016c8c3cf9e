// How a session in a terminal ends when its agent runs no last hook. A shell script plays the agent.
import { appendFileSync, copyFileSync, existsSync, readdirSync, statSync } from "node:fs";
import { procFile } from "../support/processes.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const ENDINGS = { qwen: "Stop", gemini: "AfterAgent" };
const PROMPTS = { qwen: "UserPromptSubmit", gemini: "BeforeAgent", codex: "UserPromptSubmit" };

/** The agent runs a hook for each event, below a shell that keeps the terminal open. */
async function play(world, agent, events, { shell = "sh", rest = "read -r line" } = {}) {
  const ui = await world.ui();
  const hooks = events.map((event, i) => {
    const input = world.write(`event-${i}.json`, { session_id: "s", cwd: world.project, ...event });
    return `cat ${input} | planlatch hook ${agent}`;
  });
  const script = ["stty -icanon", "echo $$ >../pid", ...hooks, "echo resting", rest, "exit"];
  const command = `${shell} ${world.write("agent.sh", script.join("\n"))}; read -r line`;
  const terminal = await Terminal.open(world, ["sh", "-c", command]);
  await terminal.see("resting");
  const outcomes = async () =>
    (await ui.call("item.list", { kind: "turn" })).items.map(({ ask }) => ask.outcome);
  return {
    terminal,
    kill: () => process.kill(Number(world.read("pid")), "SIGKILL"),
    hasFinished: () => until(async () => (await outcomes()).includes("finished")),
    async leaves(wanted) {
      await until(async () => !(await ui.call("session.list")).sessions.length);
      await until(async () => `${await outcomes()}` === `${wanted}`, outcomes);
    },
  };
}

const prompt = (agent, more) => ({ hook_event_name: PROMPTS[agent], prompt: "Go", ...more });

for (const [agent, hook_event_name] of Object.entries(ENDINGS)) {
  const turn = [prompt(agent), { hook_event_name, prompt_response: "Done" }];

  scenario(`${agent}: a finished turn goes with its terminal`, async (world) => {
    const played = await play(world, agent, turn);
    await played.hasFinished();
    await played.terminal.close();
    await played.leaves([]);
  });

  scenario(`${agent}: a finished turn outlasts a kill`, async (world) => {
    const played = await play(world, agent, turn);
    await played.hasFinished();
    played.kill();
    await world.noProcess(/^planlatch session/);
    await played.leaves(["finished"]);
  });

  scenario(`${agent}: a turn under way has died, though its terminal closed`, async (world) => {
    const played = await play(world, agent, [prompt(agent)]);
    await played.terminal.close();
    await played.leaves(["died"]);
  });
}

scenario(
  "Codex's /clear is seen beside its forked child, and if it is listed late",
  async (world) => {
    const opened = (name) =>
      world.write(`home/.codex/tui-thread-reference-capabilities/${name}`, "");
    opened("s");
    const commands = world.write("home/.codex/slash_command_usage.json", '["compact"]');
    copyFileSync("/bin/sh", world.path("codex"));
    const transcript_path = world.write("transcript.jsonl", "");
    const played = await play(
      world,
      "codex",
      [prompt("codex", { transcript_path, turn_id: "t" })],
      {
        shell: world.path("codex"),
        rest: "(touch ../forked; read -r line)",
      },
    );
    for (const payload of [
      { item: { type: "AgentMessage", content: [{ text: "Done" }] } },
      { type: "task_complete", turn_id: "t" },
    ])
      appendFileSync(transcript_path, `${JSON.stringify({ payload })}\n`);
    await played.hasFinished();
    await until(() => existsSync(world.path("forked")));
    await played.terminal.type("/clear");

    const [session] = world.processes(/^planlatch session/);
    const watch = `ino:${statSync(commands).ino.toString(16)} `;
    const isWatching = (fd) => procFile(session, `fdinfo/${fd}`).includes(watch);
    opened("next");
    await until(() => readdirSync(`/proc/${session}/fdinfo`).some(isWatching));
    world.write("home/.codex/slash_command_usage.json", '["compact", "clear"]');
    await played.leaves([]);
  },
);
