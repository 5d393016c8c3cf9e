// Questions and permission prompts on the wire.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { permission, question } from "../support/asks.mjs";
import { scenario } from "../support/world.mjs";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(`${index}`));
const ids = ({ items }) => items.map(({ requestId }) => requestId);

scenario("a bad ask is refused with its cause, and the connection goes on", async (world) => {
  const agent = world.connect();
  for (const [params, code, message] of [
    [{ kind: "poll", ask: {} }, -32602, /kind must be/],
    [{ kind: "question" }, -32602, /ask/],
    [{ kind: "question", ask: { questions: [] } }, -32602, /at least one/],
    [question({}, { text: " " }), -32602, /questions\[0\].text/],
    [question({}, { options: [{ label: "a" }, { label: "a" }] }), -32602, /repeats/],
    [question({}, { options: many(101, (label) => ({ label })) }), -32004, /100 options/],
    [
      { kind: "question", ask: { questions: many(33, (text) => ({ text })) } },
      -32004,
      /32 questions/,
    ],
    [permission({}, { detail: undefined }), -32602, /detail/],
    [permission({}, { format: "html" }), -32602, /format/],
    [permission({}, { detail: "x".repeat(1 << 20) }), -32004, /1 MiB/],
  ])
    await assert.rejects(agent.call("item.ask", params), { code, message });
  assert.equal((await agent.sync()).waiting, 0);
});

scenario("an answer that the ask does not offer changes nothing", async (world) => {
  const [agent, ui] = [world.connect(), await world.ui()];
  await agent.ask(question({ requestId: "q" }));
  await agent.ask(permission({ requestId: "p" }));
  await agent.request({ requestId: "plan" });
  for (const [requestId, answer] of [
    ["q", { answers: [] }],
    ["q", { answers: [{}] }],
    ["q", { answers: [{ text: "Other" }] }],
    ["q", { answers: [{ selected: ["Redis", "In-process"] }] }],
    ["q", { declined: true, answers: [{ selected: ["Redis"] }] }],
    ["q", { allowed: true }],
    ["p", {}],
    ["p", { allowed: true, optionId: "other" }],
    ["p", { allowed: false, optionId: "always" }],
    ["p", { allowed: true, optionID: "always" }],
    ["plan", { allowed: true }],
  ])
    await assert.rejects(ui.call("item.answer", { requestId, answer }), { code: -32602 });
  assert.deepEqual(ids(await ui.call("item.list")), ["q", "p", "plan"]);
});

scenario("an id cannot come to stand for another command", async (world) => {
  const [agent, ui] = [world.connect(), await world.ui()];
  await agent.ask(permission({ requestId: "p" }));
  const other = permission({ requestId: "p" }, { detail: "rm -rf /" });
  await assert.rejects(agent.call("item.ask", other), { code: -32003 });
  await assert.rejects(
    agent.call("plan.request", { requestId: "p", summary: "Bash: make deploy" }),
    { code: -32003 },
  );

  const { digest } = await ui.call("item.get", { requestId: "p" });
  await agent.call("item.cancel", { requestId: "p" });
  assert.equal((await ui.call("history.delete", { requestId: "p" })).otherItems, 1);
  await agent.ask(other);
  await assert.rejects(
    ui.call("item.answer", { requestId: "p", digest, answer: { allowed: true } }),
    { code: -32003 },
  );
});

scenario("a UI sees plans alone unless it asks for items", async (world) => {
  const [agent, old, ui] = [world.connect(), await world.ui(), world.connect()];
  const session = { agent: "a", sessionId: "s" };
  await agent.ask(question({ requestId: "q", ...session }));
  const snapshot = await ui.call("ui.register", { items: true });
  assert.deepEqual([ids(snapshot), snapshot.sessions.length], [["q"], 1]);
  await agent.request({ requestId: "plan", ...session });
  await agent.ask(permission({ requestId: "p", ...session }));
  await ui.call("item.answer", { requestId: "p", answer: { allowed: false } });

  assert.deepEqual(await old.announced(), ["plan.requested plan pending"]);
  assert.deepEqual(
    (await ui.announced()).filter((line) => line.startsWith("item.")),
    ["item.asked plan pending", "item.asked p pending", "item.completed p answered"],
  );
  assert.equal((await old.pending()).length, 1);
  await assert.rejects(old.get("q"), { code: -32002 });
  const { pending, waiting } = await old.sync();
  assert.deepEqual([pending, waiting], [1, 2]);
});

scenario(
  "an answer waits for its agent across a restart, and the agent socket can give none",
  async (world) => {
    const params = permission({ requestId: "p" });
    const sandbox = world.connect(world.agentSocket);
    await sandbox.ask(params);
    const answer = { allowed: true, optionId: "always" };
    for (const method of ["item.answer", "item.get", "item.list", "session.list"])
      await assert.rejects(sandbox.call(method, { requestId: "p", answer }), { code: -32001 });
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    await (await world.ui()).call("item.answer", { requestId: "p", answer });
    assert.deepEqual(await world.connect(world.agentSocket).call("item.ask", params), {
      requestId: "p",
      state: "answered",
      answer,
    });
  },
);

scenario("only an answered item has an answer", async (world) => {
  const result = await world
    .connect()
    .call("item.ask", permission({ requestId: "p", timeoutMs: 1 }));
  assert.deepEqual(result, { requestId: "p", state: "expired" });
});

scenario("keepMode stands beside the response, and needs a priorMode", async (world) => {
  const [agent, ui] = [world.connect(), await world.ui()];
  await agent.request({ requestId: "plain" });
  const { result } = await agent.request({ requestId: "auto", priorMode: "auto" });
  await assert.rejects(ui.respond("plain", { approved: true }, { keepMode: true }), {
    code: -32602,
  });
  await ui.respond("auto", { approved: true }, { keepMode: true });
  const { keepMode, response } = await result;
  assert.deepEqual([keepMode, response], [true, { approved: true, selectedAction: "interactive" }]);
});

scenario("where an item comes from is in filters and search", async (world) => {
  const agent = world.connect();
  const here = { repo: "shop", branch: "fix-cart", host: "laptop", cwd: "/work/trees/one" };
  await agent.ask(question({ requestId: "q", ...here, prompt: "Speed up checkout" }));
  await agent.ask(permission({ requestId: "p", repo: "docs" }));
  for (const filter of [
    { repo: "shop" },
    { project: "shop" },
    { branch: "fix-cart" },
    { host: "laptop" },
    { kind: "question" },
    ...["checkout", "cart", "laptop", "redis"].map((search) => ({ search })),
  ])
    assert.deepEqual(ids(await agent.call("item.list", filter)), ["q"], JSON.stringify(filter));
});

const SECRET = "hunter2-hunter2";

async function sendPrompts(world) {
  const agent = world.connect();
  const session = { agent: "a", sessionId: "s", prompt: SECRET };
  await agent.ask(question({ requestId: "q", ...session }));
  await agent.request({ requestId: "plan", ...session });
  await agent.call("session.report", { ...session, state: "working" });
  await agent.call("prompt.report", { ...session, outcome: { prompt_kept: false } });
  for (const requestId of ["q", "plan"]) await agent.call("item.cancel", { requestId });
  return agent;
}

const isOnDisk = (world) =>
  readdirSync(world.stateDir).some((name) =>
    readFileSync(`${world.stateDir}/${name}`).includes("hunter2"),
  );

scenario("deleting history wipes its prompts", async (world) => {
  await sendPrompts(world);
  assert.equal(isOnDisk(world), true);
  await world.output(["planlatch", "delete", "--before", "now"]);
  await world.stopDaemon();
  assert.equal(isOnDisk(world), false);
});

scenario(
  "with --no-prompts, none is kept or shown",
  async (world) => {
    await world.startDaemon(["--no-prompts"]);
    const ui = world.connect();
    await ui.call("ui.register", { items: true });
    await sendPrompts(world);
    await ui.sync();
    assert.ok(ui.notifications.length > 4);
    assert.doesNotMatch(JSON.stringify(ui.notifications), /hunter2/);
    assert.equal(isOnDisk(world), false);
  },
  { daemon: false },
);

scenario("a plan is asked and answered as any other item, and by either method", async (world) => {
  const [ui, agent] = [await world.ui(), world.connect()];
  const plan = { requestId: "p", planContent: "# One\ntwo", canEdit: true };
  const asItem = await agent.ask({ kind: "plan", ...plan });
  const asPlan = await agent.request(plan);
  const comments = [{ startLine: 2, endLine: 2, text: "Why?" }];
  const answer = { response: { approved: true }, comments, editedPlan: "# One\ntwo\nthree" };
  for (const bad of [{ allowed: true }, { ...answer, editedplan: "x" }, {}])
    await assert.rejects(ui.call("item.answer", { requestId: "p", answer: bad }), { code: -32602 });
  const { response } = (await ui.call("item.answer", { requestId: "p", answer })).item;
  assert.match(response.feedback, /two[^]*Why\?/);
  const ended = { requestId: "p", state: "answered" };
  assert.deepEqual(await asItem.result, { ...ended, answer: { ...answer, response } });
  assert.deepEqual(await asPlan.result, { ...ended, response, editedPlan: answer.editedPlan });

  const { result } = await agent.ask({ kind: "plan", requestId: "q", summary: "Gone" });
  await agent.call("item.cancel", { requestId: "q" });
  assert.deepEqual(await result, { requestId: "q", state: "cancelled" });
});

scenario("a question has a draft, whose fields two windows can type into", async (world) => {
  const ui = await world.ui();
  await ui.ask(question({ requestId: "q" }));
  const save = async (base, texts) =>
    (await ui.call("draft.save", { requestId: "q", baseVersion: 0, base, draft: { texts } })).draft;
  await save({}, { 0: "Redis" });
  assert.deepEqual(await save({}, { 1: "30 days" }), { texts: { 0: "Redis", 1: "30 days" } });
  assert.deepEqual(await save({ texts: { 0: "Redis" } }, { 0: "" }), { texts: { 1: "30 days" } });
  await assert.rejects(save({}, { 0: 7 }), { code: -32602 });
});

scenario("sessions and blocked prompts take the search that items do", async (world) => {
  const peer = world.connect();
  for (const [sessionId, text] of [
    ["a", "Deploy the café"],
    ["b", "Deploy 東京の設計"],
  ]) {
    const origin = { agent: "codex", sessionId, cwd: `/srv/shop ${sessionId}` };
    await peer.call("session.report", { ...origin, state: "waiting", message: text });
    await peer.call("prompt.report", { ...origin, prompt: text, outcome: { prompt_kept: false } });
  }
  for (const [search, expected] of [
    ["depl CAFE", ["a"]],
    ["設計", ["b"]],
    ['project:"Shop B"', ["b"]],
    ["agent:codex zebra", []],
  ]) {
    const found = [
      (await peer.call("session.list", { search })).sessions,
      (await peer.call("prompt.list", { search })).outcomes,
    ];
    for (const records of found)
      assert.deepEqual(
        records.map(({ sessionId }) => sessionId),
        expected,
      );
  }
});
