// Turns, sessions and starting an agent in the terminal inbox, with a real daemon and tmux.
import assert from "node:assert/strict";
import { permission } from "../../support/asks.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox, pause } from "../inbox.mjs";

const MIB = 1 << 20;
const SESSION = { agent: "codex", sessionId: "s", cwd: "/src/shop" };
const REPLY_BOX = "Ctrl-J new line";

const turn = (requestId, ask = {}, more = {}) => ({
  kind: "turn",
  requestId,
  ...SESSION,
  keep: true,
  ask: { outcome: "finished", message: "Done.\n\nShall I **push**?", canReply: true, ...ask },
  ...more,
});
const report = (agent, state, more) => agent.call("session.report", { ...SESSION, state, ...more });

async function paste(world, inbox, text) {
  await inbox.tmux("load-buffer", world.write("pasted", text));
  await inbox.tmux("paste-buffer", "-p");
}

scenario("a reply is typed, pasted and edited, and the next turn arrives there", async (world) => {
  const agent = world.connect();
  const { result } = await agent.ask(turn("first", { commandMarks: "/" }, { prompt: "Mend it" }));
  const inbox = await openInbox(world, { env: { EDITOR: "sed -i s/^.//" } });
  await inbox.step(["Enter"], /❯ Mend it.*Shall I push\?.*r reply/s);
  await inbox.step(["r"], REPLY_BOX);
  await inbox.enter("/Yes,");
  await inbox.see("Enter send");
  await inbox.act("Enter", /cannot start with "\/".*r reply/s);
  await inbox.step(["r", "C-x"], /^ Yes,/m);
  await inbox.press("C-j");
  await paste(world, inbox, "\tand 設\nthen rest ");
  await inbox.step(["Enter"], /then rest.*Enter send/s);
  await inbox.act("Enter", "has not confirmed");
  assert.deepEqual((await result).answer, { reply: "Yes,\n\tand 設\nthen rest " });

  await agent.call("item.confirm", { requestId: "first", applied: true });
  await report(agent, "working", { activity: "Bash: git push \x1b[2J" });
  await inbox.see(/has reached the agent.*working.*Bash: git push ␛\[2J/s);
  await agent.ask(turn("second", { outcome: "failed", error: "429 Too many", message: "Pushing" }));
  await inbox.see(/┃ 429 Too many.*Pushing.*r reply/s);
  await inbox.step(["q", "2", "/", "rest", "Enter"], /replied.*1 of 1.*has reached/s);
});

scenario("words outlast a turn that is overtaken before they are saved", async (world) => {
  const agent = world.connect();
  await agent.ask(turn("first"));
  const inbox = await openInbox(world);
  await inbox.step(["r"], REPLY_BOX);
  await agent.call("item.cancel", { requestId: "first" });
  await inbox.see("Its agent has gone on");
  await inbox.enter("Not yet");
  await inbox.step(["q"], "Nothing is waiting");
  await agent.ask(turn("second"));
  const draft = async () => (await agent.call("draft.get", { requestId: "second" })).draft;
  await until(async () => (await draft()).feedback === "Not yet");
});

scenario("a message of 1 MiB and a long pasted reply are whole", async (world) => {
  const fill = (bytes, line, end) => end.padStart(bytes, line);
  const message = fill(MIB, `- ${"some *more* words ".repeat(9)}\n`, "\n\nShall I go on?");
  const reply = fill(MIB / 4, "a line of a long log\n", "\nTHE END");
  const { result } = await world.connect().ask(turn("t", { message }, { summary: "Long" }));
  const inbox = await openInbox(world);
  await inbox.see("Shall I go on?");
  await inbox.step(["Enter"], /\d+ more/);
  await inbox.step(["r"], /Shall I go on\?.*Your reply/s);
  await paste(world, inbox, reply);
  await inbox.see("THE END");
  await inbox.step(["Enter"], "Enter send");
  await inbox.act("Enter", "has not confirmed");
  assert.ok((await result).answer.reply === reply);
});

scenario("only a failure that is news rings, and the title counts both", async (world) => {
  const [inbox, agent] = [await openInbox(world), world.connect()];
  await inbox.tmux("new-window", "cat");
  const flags = () => inbox.tmux("display", "-p", "-t", ":0", "#{window_bell_flag} #{pane_title}");
  const shows = (wanted) => until(async () => (await flags()).trim() === wanted, flags);
  await agent.ask(turn("finished"));
  await shows("0 planlatch, 1 finished");
  await agent.ask(turn("known", { outcome: "failed", quiet: true }, { sessionId: "known" }));
  await shows("0 (1) planlatch, 1 finished");
  await agent.ask(turn("failed", { outcome: "failed" }, { sessionId: "failed" }));
  await shows("1 (2) planlatch, 1 finished");
});

scenario("marked prompts are allowed at once, and marked turns dismissed", async (world) => {
  const agent = world.connect();
  const asks = ["a", "b"].flatMap((id) => [
    permission({ cwd: `/src/${id}`, host: `host-${id}`, sessionId: `asks-${id}` }),
    turn(id, {}, { sessionId: id }),
  ]);
  const results = [];
  for (const params of asks) results.push((await agent.ask(params)).result);
  const inbox = await openInbox(world);
  await inbox.step(["x", "x", "a"], /host-a · \/src\/a.*host-b · \/src\/b.*Allow 2/s);
  await inbox.act("Enter", /Inbox \(2 finished\).*prompts allowed/s);
  await inbox.step(["*", "d"], "Dismiss 2 turns");
  await inbox.act("Enter", "Nothing is waiting");
  const [allowed, dismissed] = [{ allowed: true }, { dismissed: true }];
  assert.deepEqual(
    (await Promise.all(results)).map(({ answer }) => answer),
    [allowed, dismissed, allowed, dismissed],
  );
});

scenario("a session is found by its id and stopped, and its turn comes", async (world) => {
  const agent = world.connect();
  const more = { canStop: true, turnId: "7", prompt: "Run it all" };
  const { id, ref } = await report(agent, "working", more);
  await report(agent, "working", { sessionId: "other" });
  const inbox = await openInbox(world);
  await inbox.step(["4", "/", id, "Enter"], new RegExp(`${id} .*You: Run it all.*1 of 1`, "s"));
  await inbox.step(["s"], "Stop this turn");
  await inbox.act("Enter", "told to stop");
  await agent.sync();
  assert.deepEqual(agent.notifications.at(-1).params, { ref, turnId: "7" });
  await agent.ask(turn("t", { outcome: "stopped" }));
  await inbox.see(/stopped.*Shall I push\?.*r reply/s);
});

scenario("n starts an agent in a known project, with its prompt as typed", async (world) => {
  const script = `#!/bin/sh\nfor last; do :; done; printf %s "$last" >prompt; exec cat\n`;
  world.write("agents/codex", script, 0o755);
  await report(world.connect(), "idle", { cwd: world.project });
  const inbox = await openInbox(world, {
    env: { PATH: `${world.path("agents")}:${world.env.PATH}` },
  });
  await inbox.step(["4", "n"], "Start Codex");
  await inbox.step(["e"], REPLY_BOX);
  await inbox.enter("Say $(id); 'hi'");
  await inbox.see("Enter start");
  await inbox.act("Enter", "Codex was started");
  await until(() => world.read("project/prompt") === "Say $(id); 'hi'");
});

scenario("a popup closes on a jump, and keys typed before it reach no pane", async (world) => {
  const argv = ["sh", "-c", 'planlatch inbox --popup; echo "exit $?"; cat'];
  const inbox = await openInbox(world, { argv });
  const tmuxPane = (await inbox.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "cat")).trim();
  await world.connect().ask(turn("t", {}, { terminal: { tmuxSocket: inbox.socket, tmuxPane } }));
  await inbox.see("1 of 1");
  await pause();
  await inbox.type("try it\r");
  await inbox.see("Text is ignored");
  await inbox.act("t", /^\s*$/);
  await until(async () => (await inbox.screen("-t", ":0")).includes("exit 0"));
  assert.equal((await inbox.screen("-t", tmuxPane)).trim(), "");
});
