// planlatch acp between a played editor and a played agent.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { killAgent } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import {
  answer,
  assertApplied,
  assertNotApplied,
  ended,
  item,
  pendingItems,
  sessionIn,
} from "./waits.mjs";

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const option = (optionId, kind) => ({ optionId, kind, name: `Named ${optionId}` });
const pick = (id, optionId) => line({ id, result: { outcome: { outcome: "selected", optionId } } });
const PLAN_CALL = { toolCallId: "c", kind: "switch_mode", rawInput: { plan: "# Plan" } };
const PLAN_OPTIONS = [
  option("restore_previous", "allow_once"),
  option("proceed_once", "allow_once"),
  option("cancel", "reject_once"),
];

const OPTIONS = [option("allow", "allow_once"), option("reject", "reject_once")];
const COMMAND = { toolCallId: "c", kind: "execute", rawInput: { command: "ls" } };
const says = (text) => ({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const ends = (status) => ({ sessionUpdate: "tool_call_update", toolCallId: "c", status });

/** A session with a prompt under way. `agent.got` and `editor.out` are what each has been sent. */
async function connect(world, flags = []) {
  const server = createServer().listen(world.path(`${process.hrtime.bigint()}.sock`));
  const editor = world.start([
    "planlatch",
    "acp",
    ...flags,
    "--",
    "socat",
    "-",
    `UNIX:${server.address()}`,
  ]);
  const [agent] = await once(server, "connection");
  world.defer(() => server.close() && agent.destroy());
  agent.got = "";
  agent.setEncoding("utf8").on("data", (text) => (agent.got += text));
  const gets = (text) =>
    until(
      () => agent.got.includes(text),
      () => agent.got,
    );
  /** Lines keep their order, so after this all that the editor has sent has been dealt with. */
  const sync = async () => {
    const mark = line({ method: `sync-${process.hrtime.bigint()}` });
    editor.stdin.write(mark);
    await gets(mark);
  };
  const prompt = [{ type: "text", text: "Go" }];
  editor.stdin.write(line({ id: 0, method: "session/prompt", params: { sessionId: "s", prompt } }));
  await sync();
  const ask = (id, toolCall, options) =>
    agent.write(
      line({
        id,
        method: "session/request_permission",
        params: { sessionId: "s", toolCall, options },
      }),
    );
  const repliesTo = (id) =>
    agent.got
      .trim()
      .split("\n")
      .map((text) => JSON.parse(text))
      .filter((message) => message.id === id && !message.method)
      .map(({ result }) => result.outcome.optionId ?? result.outcome.outcome);
  const update = (update) =>
    agent.write(line({ method: "session/update", params: { sessionId: "s", update } }));
  return { editor, agent, update, gets, sync, ask, repliesTo, ui: await world.ui() };
}

scenario("all else passes byte for byte, as does the exit status", async (world) => {
  const input = [
    '{ "jsonrpc":"2.0", "id":1e3, "method":"session/new", "params":{"cwd":"/é\\u00e9"} }\r\n',
    "not JSON\n\n",
    '{"id":99999999999999999999,"result":{}}\n[1]\n',
    line({ method: "session/update", params: { sessionId: 7, update: "x".repeat(3e6) } }),
    "no last newline",
  ].join("");
  const { status, out } = await world.run(["planlatch", "acp", "sh", "-c", "cat; exit 7"], {
    input,
  });
  assert.equal(status, 7);
  assert.ok(out === input);
});

scenario(
  "an option is chosen by its id, and the editor's late reply is swallowed",
  async (world) => {
    const { editor, gets, sync, ask, repliesTo, ui } = await connect(world);
    ask(0, PLAN_CALL, PLAN_OPTIONS);
    await ui.respond((await ui.onePending()).requestId, { approved: true });
    await gets("proceed_once");
    await until(() => editor.out.includes('"$/cancel_request","params":{"requestId":0}'));
    editor.stdin.write(pick(0, "restore_previous"));
    await sync();
    assert.deepEqual(repliesTo(0), ["proceed_once"]);
  },
);

scenario("after session/cancel, no approval from either side is passed on", async (world) => {
  const { editor, sync, ask, repliesTo, ui } = await connect(world);
  ask("r", PLAN_CALL, PLAN_OPTIONS);
  const plan = await ui.onePending();
  const cancel = line({ method: "session/cancel", params: { sessionId: "s" } });
  editor.stdin.write(cancel + pick("r", "proceed_once"));
  await sync();
  assert.equal((await ended(ui, plan)).state, "cancelled");
  assert.deepEqual(repliesTo("r"), ["cancelled"]);
});

scenario("options with unknown ids are left to the editor, and the wait shows", async (world) => {
  const { editor, sync, ask, repliesTo, ui } = await connect(world);
  for (const call of [PLAN_CALL, { toolCallId: "c", kind: "execute", title: "ls" }]) {
    ask(call.kind, call, [option("yes", "allow_once"), option("allow", "allow_always")]);
    assert.match((await sessionIn(ui, "waiting")).message, /in the editor/);
    editor.stdin.write(pick(call.kind, "yes"));
    await sync();
    assert.deepEqual(repliesTo(call.kind), ["yes"]);
    await sessionIn(ui, "working");
  }
});

scenario(
  "a refusal's feedback goes on in the editor's turn, and ends other dialogs",
  async (world) => {
    const { editor, agent, gets, ask, repliesTo, ui } = await connect(world);
    for (const id of [1, 2])
      ask(
        id,
        { toolCallId: `c${id}`, kind: "execute", rawInput: { command: `run ${id}` } },
        OPTIONS,
      );
    const [first] = await pendingItems(ui, 2);
    await answer(ui, first, { allowed: false, feedback: "Use MAKE" });
    await pendingItems(ui, 0);
    await until(() => [1, 2].every((id) => repliesTo(id).join() === "cancelled"));
    agent.write(line({ id: 0, result: { stopReason: "cancelled" } }));
    await gets("Use MAKE");
    agent.write(line({ id: 0, result: { stopReason: "end_turn" } }));
    await until(() => editor.out.includes("end_turn"));
    assert.equal(editor.out.match(/stopReason/g).length, 1);
  },
);

scenario("a request that the agent takes back leaves the inbox", async (world) => {
  const { agent, ask, ui } = await connect(world);
  ask(4, PLAN_CALL, PLAN_OPTIONS);
  const plan = await ui.onePending();
  agent.write(line({ method: "$/cancel_request", params: { requestId: 4 } }));
  assert.equal((await ended(ui, plan)).state, "cancelled");
});

scenario("what a request says beside its input is in the detail", async (world) => {
  const { agent, update, ask, ui } = await connect(world);
  const text = (text) => ({ type: "content", content: { type: "text", text } });
  const diff = { type: "diff", path: "/f", oldText: "a\n", newText: "NEW\n" };
  update({ ...COMMAND, sessionUpdate: "tool_call", toolCallId: "earlier" });
  for (const [call, shown] of [
    [{ ...COMMAND, title: "ls", content: [text("ls")] }, /^ls$/],
    [{ toolCallId: "earlier" }, /^ls$/],
    [{ ...COMMAND, locations: [{ path: "/etc" }] }, /"\/etc".*\nls$/],
    [{ ...COMMAND, content: [text("A WARNING")] }, /A WARNING/],
    [{ ...COMMAND, _meta: { mcp: { server: "ops" } }, unknown: 1 }, /"ops".*"unknown": 1/],
    [{ ...COMMAND, kind: "edit", rawInput: { file_path: "/f" }, content: [diff] }, /^\+NEW$/m],
    [{ toolCallId: "c", kind: "edit", content: [{ ...diff, movePath: "/g" }] }, /"\/g"/],
    [
      { toolCallId: "c", kind: "move", title: "Move", content: [{ type: "new", to: "/g" }] },
      /"\/g"/,
    ],
  ]) {
    ask(1, call, OPTIONS);
    assert.match((await pendingItems(ui))[0].ask.detail, shown);
    agent.write(line({ method: "$/cancel_request", params: { requestId: 1 } }));
    await pendingItems(ui, 0);
  }
});

for (const [name, failure] of [
  ["the model replies"],
  ["its turn fails", /API-FAILED/],
  ["a hook blocks it", /blocked/],
])
  scenario(`feedback is not applied until it is heard: ${name}`, async (world) => {
    const { agent, update, gets, ask, ui } = await connect(world);
    ask(1, COMMAND, OPTIONS);
    const [prompt] = await pendingItems(ui);
    await answer(ui, prompt, { allowed: false, feedback: "Use MAKE" });
    await gets("session/cancel");
    agent.write(line({ id: 0, result: { stopReason: "cancelled" } }));
    await gets("Use MAKE");
    if (!failure) update(says("I will."));
    else if (name.includes("hook")) update(says("✗ **UserPromptSubmit blocked**: No"));
    else agent.write(line({ id: 0, error: { code: -32603, message: "API-FAILED" } }));
    await (failure ? assertNotApplied(ui, prompt, failure) : assertApplied(ui, prompt));
  });

scenario("a denial of a call that then completes is not applied", async (world) => {
  const { update, gets, ask, ui } = await connect(world);
  ask(1, COMMAND, OPTIONS);
  const [prompt] = await pendingItems(ui);
  await answer(ui, prompt, { allowed: false });
  await gets("reject");
  update(ends("completed"));
  await assertNotApplied(ui, prompt, /./);
});

scenario("an approval whose notes the agent refuses is not applied", async (world) => {
  const { agent, update, gets, ask, ui } = await connect(world);
  agent.write(line({ id: "init", result: { _meta: { steering: { supported: true } } } }));
  ask(1, PLAN_CALL, PLAN_OPTIONS);
  const plan = await ui.onePending();
  await ui.respond(plan.requestId, { approved: true, feedback: "NOTES" });
  await gets("NOTES");
  const { id } = JSON.parse(agent.got.trim().split("\n").at(-1));
  update(ends("completed"));
  agent.write(line({ id, error: { code: -32603, message: "No" } }));
  await assertNotApplied(ui, plan, /did not take/);
});

scenario("a prompt that is blocked in silence goes with no session or item", async (world) => {
  const { agent, ask, ui } = await connect(world);
  agent.write(line({ id: 0, result: { stopReason: "end_turn" } }));
  assert.equal((await sessionIn(ui, "idle")).prompt, undefined);
  ask(1, COMMAND, OPTIONS);
  assert.equal((await item(ui, (await pendingItems(ui))[0].requestId)).prompt, undefined);
});

const turnIn = (ui) => until(async () => (await ui.call("item.list", { kind: "turn" })).items[0]);

/** The same as `connect`, once that turn has ended. */
async function finish(world, flags) {
  const pipes = await connect(world, flags);
  pipes.update(says("Done."));
  pipes.agent.write(line({ id: 0, result: { stopReason: "end_turn" } }));
  return { ...pipes, turn: await turnIn(pipes.ui) };
}

scenario("without --replies, a turn says how to get them", async (world) => {
  const { ui, turn } = await finish(world);
  assert.match((await item(ui, turn.requestId)).ask.whyNoReply, /planlatch acp --replies/);
  await assert.rejects(answer(ui, turn, { reply: "Go on" }));
});

scenario("the editor sees a reply, and can cancel a prompt that waits behind it", async (world) => {
  const { editor, agent, gets, sync, ui, turn } = await finish(world, ["--replies"]);
  await answer(ui, turn, { reply: "REPLY" });
  await gets("REPLY");
  const { id } = JSON.parse(agent.got.trim().split("\n").at(-1));
  const prompt = [{ type: "text", text: "HELD" }];
  editor.stdin.write(line({ id: 1, method: "session/prompt", params: { sessionId: "s", prompt } }));
  editor.stdin.write(line({ method: "session/cancel", params: { sessionId: "s" } }));
  await sync();
  agent.write(line({ id, result: { stopReason: "cancelled" } }) + line({ method: "last" }));
  await until(() => editor.out.includes('"last"'));
  const [shown, ...rest] = editor.out
    .trim()
    .split("\n")
    .slice(2)
    .map((text) => JSON.parse(text));
  assert.deepEqual(shown.params.update, { ...says("REPLY"), sessionUpdate: "user_message_chunk" });
  assert.deepEqual(
    rest.map(({ id, result }) => [id, result?.stopReason]),
    [
      [1, "cancelled"],
      [undefined, undefined],
    ],
  );
  await assertNotApplied(ui, turn, /stopped/);
  await sync();
  assert.doesNotMatch(agent.got, /HELD/);
});

scenario("an agent that is killed has died, unless the editor has ended it", async (world) => {
  const ended = await connect(world);
  ended.editor.kill("SIGTERM");
  await ended.editor.done;
  assert.deepEqual((await ended.ui.call("item.list", { kind: "turn" })).items, []);

  const { editor, update, ui } = await connect(world);
  update(says("Half"));
  await until(() => editor.out.includes("Half"));
  killAgent(editor.pid);
  assert.equal((await editor.done).signal, "SIGKILL");
  const { ask } = await item(ui, (await turnIn(ui)).requestId);
  assert.deepEqual([ask.outcome, ask.message], ["died", "Half"]);
});

scenario("a frozen daemon does not hold back the end of an agent", async (world) => {
  const { editor } = await connect(world);
  world.daemon.kill("SIGSTOP");
  killAgent(editor.pid);
  await until(() => editor.signalCode, undefined, 3);
});

scenario("a blocked prompt is reported, however Claude words that", async (world) => {
  const { update, ui } = await connect(world);
  const title = "UserPromptSubmit operation blocked by hook:";
  update(says(`> **Warning:** ${title}\n> ONE\n>\n> Original prompt: Go`));
  update({ sessionUpdate: "notice", title, description: "TWO\n\nOriginal prompt: Go" });
  const { outcomes } = await until(async () =>
    [await ui.call("prompt.list")].find(({ outcomes }) => outcomes.length === 2),
  );
  assert.deepEqual(outcomes.map(({ outcome }) => outcome.reason).sort(), ["ONE", "TWO"]);
});

scenario("Gemini's plan is the one file that its title can mean", async (world) => {
  const { agent, ask, ui } = await connect(world);
  const file = world.write("plans/plan.md", "# Real");
  const doubled = world.path(`plans${file}`);
  const call = {
    toolCallId: "exit_plan_mode__1",
    title: `Requesting plan approval for: ${doubled}`,
  };
  ask(1, call, PLAN_OPTIONS);
  assert.equal((await ui.get((await ui.onePending()).requestId)).planContent, "# Real");
  agent.write(line({ method: "$/cancel_request", params: { requestId: 1 } }));
  await pendingItems(ui, 0);
  world.write(`plans${file}`, "# Decoy");
  ask(2, call, PLAN_OPTIONS);
  assert.match((await sessionIn(ui, "waiting")).message, /in the editor/);
});
