// Turns, and the requests that a person makes of a session.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { answer, item, itemWhen } from "../agents/waits.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const MIB = 1 << 20;
const SESSION = { agent: "codex", sessionId: "s", host: "desk" };
const GRACE = ["--grace", "0.3"];

const turn = (requestId, ask = {}, more = {}) => ({
  kind: "turn",
  requestId,
  ...SESSION,
  keep: true,
  ask: { outcome: "finished", message: "Done.\n\nShall I push?", canReply: true, ...ask },
  ...more,
});

async function uiWithTurns(world) {
  const ui = world.connect();
  await ui.call("ui.register", { turns: true });
  return ui;
}

const listed = async (ui, params) =>
  (await ui.call("item.list", { kind: "turn", ...params })).items.map(({ requestId }) => requestId);
const report = (peer, state, more) =>
  peer.call("session.report", { ...SESSION, state, untilHangup: true, ...more });
const reply = (ui, requestId, text) => answer(ui, { requestId }, { reply: text });
const dismiss = (ui, requestId) => answer(ui, { requestId }, { dismissed: true });
const draftOf = async (ui, requestId) => (await ui.call("draft.get", { requestId })).draft;

async function leave(world, ui, params) {
  const asker = world.connect();
  await asker.ask(params);
  asker.hangUp();
  return itemWhen(ui, params, ({ goneAt }) => goneAt);
}

scenario("a reply reaches the asker as it was typed, and stays in history", async (world) => {
  const ui = await uiWithTurns(world);
  const { result } = await world.socat().ask(turn("t"));
  const text = "\ufeff Yes,\r\n\tplease \u0000\n";
  await reply(ui, "t", text);
  assert.deepEqual(await result, { requestId: "t", state: "answered", answer: { reply: text } });
  assert.equal((await reply(ui, "t", "Again")).success, false);
  assert.deepEqual(await listed(ui, { state: "all", search: "please" }), ["t"]);
});

scenario("a turn is listed by its error, its closing question or its first line", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  const cases = [
    [{ outcome: "failed", error: "429 Too many\nTry later" }, "429 Too many"],
    [{ message: "Done.\r\n\r\nShall I push?\r\n" }, "Shall I push?"],
    [{ message: "Done.\n\n**Shall I push?**" }, "**Shall I push?**"],
    [{ message: "完了しました。\n\nプッシュしますか？" }, "プッシュしますか？"],
    [{ message: "تم.\n\nهل أتابع؟" }, "هل أتابع؟"],
    [{ message: "## Done\n\nWhy? See **the log**" }, "Done"],
    [{ message: "***" }, "***"],
    [{ message: " " }, "The turn ended with no message."],
  ];
  for (const [i, [ask, summary]] of cases.entries()) {
    await asker.ask(turn(`t${i}`, ask));
    assert.equal((await item(ui, `t${i}`)).summary, summary);
  }
});

scenario("a reply that the agent cannot take is refused, and the turn stays", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  await asker.ask(turn("t", { commandMarks: "/" }));
  await asker.ask(turn("mute", { canReply: false, whyNoReply: "No mod." }, { sessionId: "other" }));
  for (const text of ["/clear", " \n/clear", "\u00a0\u3000/clear", "\ufeff/clear"])
    await assert.rejects(reply(ui, "t", text), /cannot start with "\/"/);
  await assert.rejects(reply(ui, "t", " \n"), { code: -32602 });
  await assert.rejects(reply(ui, "t", "x".repeat(MIB + 1)), { code: -32004 });
  await assert.rejects(answer(ui, { requestId: "t" }, { reply: "a", dismissed: true }), {
    code: -32602,
  });
  await assert.rejects(answer(ui, { requestId: "t" }, { allowed: true }), { code: -32602 });
  await assert.rejects(reply(ui, "mute", "Hello"), /takes no reply\. No mod\./);
  assert.ok((await reply(ui, "t", `a/${"x".repeat(MIB - 2)}`)).success);
});

scenario("a message of 1 MiB is whole, and a longer one keeps both its ends", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  const whole = "\n".repeat(MIB - 1).padStart(MIB, "a");
  await asker.ask(turn("whole", { message: whole }));
  assert.equal((await item(ui, "whole")).ask.message, whole);
  await asker.ask(turn("cut", { message: `START${"設".repeat(MIB)}END?` }));
  const { message } = (await item(ui, "cut")).ask;
  assert.match(message, /^START設+\n\n\(… planlatch left out \d+ bytes here …\)\n\n設+END\?$/);
  assert.ok(Buffer.byteLength(message) <= MIB && Buffer.byteLength(message) > MIB - 200);
});

scenario("only those that ask for turns meet one", async (world) => {
  const [plans, items, asker] = [await world.ui(), world.connect(), world.connect()];
  const ui = await uiWithTurns(world);
  await asker.ask(turn("t"));
  assert.deepEqual((await items.call("ui.register", { items: true })).items, []);
  await ui.call("draft.save", { requestId: "t", baseVersion: 0, draft: { feedback: "Yes" } });
  for (const params of [{}, { kind: "all" }, { search: "kind:turn" }, { search: "push" }])
    assert.deepEqual((await ui.call("item.list", params)).items, []);
  assert.equal((await ui.call("item.list", { turns: true, search: "push" })).items.length, 1);
  await reply(ui, "t", "Yes");
  assert.deepEqual([await plans.announced(), await items.announced()], [[], []]);
  assert.deepEqual(await ui.announced(), [
    "item.asked t pending",
    "draft.saved t",
    "item.completed t answered",
  ]);
});

scenario("failures count as waiting, and no turn makes its session wait", async (world) => {
  const [ui, agent] = [await uiWithTurns(world), world.connect()];
  await report(agent, "idle", { outcome: "finished" });
  await report(agent, "working", { sessionId: "busy" });
  await agent.ask(turn("finished"));
  for (const outcome of ["stopped", "failed", "died"])
    await agent.ask(turn(outcome, { outcome }, { sessionId: outcome }));
  const { waiting, failed, finished, working } = await ui.call("daemon.status");
  assert.deepEqual([waiting, failed, finished, working], [2, 2, 2, 1]);
  const [{ state, items, turnRequestId }, ...others] = (await ui.call("session.list")).sessions;
  assert.deepEqual([state, items, turnRequestId, others.length], ["idle", 0, "finished", 1]);
});

scenario("a turn that was not replied to leaves history, and never comes back", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  const { result } = await asker.ask(turn("first"));
  await asker.ask(turn("second"));
  assert.equal((await result).state, "superseded");
  await dismiss(ui, "second");
  await world.stopDaemon("SIGKILL");
  await world.startDaemon();
  const again = world.connect();
  assert.equal((await again.call("item.ask", turn("first"))).state, "superseded");
  assert.deepEqual((await again.call("item.ask", turn("second"))).answer, { dismissed: true });
  assert.deepEqual(await listed(again, { state: "all" }), []);
});

scenario("turns that are overtaken do not make the store grow", async (world) => {
  const asker = world.connect();
  async function sizesAfter(count, name) {
    for (let i = 0; i < count; i++) {
      asker.call("item.ask", turn(`${name}${i}`, { message: `word${name}${i} `.repeat(300) }));
      await asker.call("item.cancel", { requestId: `${name}${i}` });
    }
    const query = (file, sql) => world.output(["sqlite3", join(world.stateDir, file), sql]);
    return query("planlatch.db", "PRAGMA page_count; SELECT count(*) FROM items");
  }
  assert.equal(await sizesAfter(10, "a"), await sizesAfter(1000, "b"));
  const { size = 0 } = statSync(join(world.stateDir, "search.db"), { throwIfNoEntry: false }) ?? {};
  assert.ok(size < 100_000, `the index has ${size} bytes`);
});

scenario("a draft moves on to the session's next turn", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  await asker.ask(turn("first"));
  await ui.call("draft.save", { requestId: "first", baseVersion: 0, draft: { feedback: "Also" } });
  await asker.ask(turn("second"));
  await asker.call("item.cancel", { requestId: "second" });
  await asker.ask(turn("third"));
  assert.deepEqual(await draftOf(ui, "third"), { feedback: "Also" });
  assert.deepEqual(await listed(ui, { state: "all" }), ["third"]);
  await reply(ui, "third", "Also this");
  await asker.ask(turn("fourth"));
  assert.deepEqual(await draftOf(ui, "fourth"), {});
});

scenario("a reply that did not arrive is the next turn's draft, once", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  await asker.ask(turn("first"));
  await reply(ui, "first", "Go on");
  await asker.call("item.confirm", { requestId: "first", applied: false, reason: "Blocked" });
  await asker.ask(turn("second"));
  assert.deepEqual(await draftOf(ui, "second"), { feedback: "Go on" });
  await ui.call("draft.save", { requestId: "second", baseVersion: 1, draft: {} });
  await dismiss(ui, "second");
  await asker.ask(turn("third"));
  assert.deepEqual(await draftOf(ui, "third"), {});
  assert.equal((await item(ui, "first")).answer.reply, "Go on");
});

scenario(
  "a kept turn outlasts its asker, and a reply that nobody collects is not applied",
  async (world) => {
    await world.startDaemon(GRACE);
    let ui = await uiWithTurns(world);
    await leave(world, ui, turn("back", {}, { sessionId: "other" }));
    await world.connect().ask(turn("back", {}, { sessionId: "other" }));
    assert.equal((await item(ui, "back")).goneAt, undefined);

    await leave(world, ui, turn("t"));
    await reply(ui, "t", "Too late");
    await world.stopDaemon("SIGKILL");
    await world.startDaemon(GRACE);
    ui = await uiWithTurns(world);
    const lost = await itemWhen(ui, { requestId: "t" }, (now) => "applied" in now);
    assert.deepEqual([lost.applied, lost.answer.reply], [false, "Too late"]);
    assert.deepEqual(await world.connect().call("item.ask", turn("t")), {
      requestId: "t",
      state: "expired",
    });
    await itemWhen(ui, { requestId: "back" }, ({ goneAt }) => goneAt);
    assert.deepEqual(await listed(ui), ["back"]);
  },
  { daemon: false },
);

scenario("a turn without keep goes with its asker", async (world) => {
  const [ui, asker] = [await uiWithTurns(world), world.connect()];
  await asker.ask(turn("t", {}, { keep: false }));
  asker.hangUp();
  await until(async () => !(await listed(ui, { state: "all" })).length);
});

scenario(
  "a session that works again overtakes the turn that its last agent left",
  async (world) => {
    const [ui, resumed] = [await uiWithTurns(world), world.connect()];
    await leave(world, ui, turn("t", { outcome: "died" }, { instance: "1" }));
    await report(resumed, "working", { instance: "1", since: "2020-01-01T00:00:00.000Z" });
    await report(world.connect(world.agentSocket), "working");
    await ui.sync();
    assert.deepEqual(await listed(ui), ["t"]);
    await report(resumed, "working", { instance: "2" });
    await until(async () => !(await listed(ui)).length);
  },
);

scenario("a conversation that is open twice is two sessions", async (world) => {
  const [ui, first, second] = [await uiWithTurns(world), world.connect(), world.connect()];
  const { ref } = await report(first, "working", { instance: "1" });
  await report(second, "idle", { instance: "2" });
  const sessions = async () => (await ui.call("session.list")).sessions;
  assert.equal((await sessions()).length, 2);
  await report(second, "ended", { instance: "2" });
  assert.deepEqual(
    (await sessions()).map((session) => [session.ref, session.state]),
    [[ref, "working"]],
  );
});

scenario("a stop goes to the reporter, for the turn under way and no other", async (world) => {
  const [ui, agent] = [await uiWithTurns(world), world.connect()];
  const { ref, id } = await report(agent, "working", { turnId: "1" });
  assert.ok(ref.startsWith(id));
  await assert.rejects(ui.call("session.stop", { ref }), { code: -32602 });
  await assert.rejects(ui.call("session.stop", { ref: "none" }), { code: -32002 });
  await report(agent, "working", { turnId: "2", canStop: true, canReopen: true });
  await assert.rejects(ui.call("session.stop", { ref, turnId: "1" }), { code: -32003 });
  await assert.rejects(ui.call("session.reopen", { ref }), { code: -32003 });
  await assert.rejects(world.connect(world.agentSocket).call("session.stop", { ref }), {
    code: -32001,
  });
  await ui.call("session.stop", { ref, turnId: "2" });
  const idle = await report(agent, "idle", { canStop: true, canReopen: true, outcome: "stopped" });
  assert.deepEqual([idle.turnId, idle.unseen], [undefined, undefined]);
  await assert.rejects(ui.call("session.stop", { ref }), { code: -32003 });
  await ui.call("session.reopen", { ref });
  await agent.sync();
  assert.deepEqual(
    agent.notifications.map(({ method, params }) => [method, params]),
    [
      ["session.stopRequested", { ref, turnId: "2" }],
      ["session.reopenRequested", { ref }],
    ],
  );
});
