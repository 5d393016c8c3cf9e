import assert from "node:assert/strict";
import { seeded, shuffled } from "../support/random.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const ended = (requestId, state) => ({ requestId, state, response: { approved: false } });

scenario("a plan is announced, answered, delivered and confirmed", async (world) => {
  const [ui, agent] = [await world.ui(world.socat()), world.socat()];
  const fields = {
    requestId: "p1",
    planContent: "intro\n# Add a cache\n",
    agent: "a",
    sessionId: "s",
    cwd: "/src/shop",
    host: "h",
    model: "m",
    terminal: { tmuxSocket: "/tmp/t", tmuxPane: "%1" },
    actions: ["interactive"],
    actionNotes: { interactive: "Asks." },
    recommendedAction: "interactive",
    canEdit: true,
    planConfig: { model: "big" },
    sessionConfig: { model: "small" },
    timeoutMs: 600_000,
  };
  const { result } = await agent.request({ ...fields, toolCallId: "ignored" });
  await ui.sync();
  const { createdAt, digest, kind, nonce, ...announced } = ui.notifications[0].params;
  assert.equal(kind, "plan");
  assert.deepEqual(announced, {
    ...fields,
    summary: "Add a cache",
    canDefer: true,
    state: "pending",
    via: "control",
    revision: 1,
  });
  assert.ok(Date.parse(createdAt) <= Date.now());
  assert.match(digest, /^[0-9a-f]{64}$/);
  assert.match(nonce, /^[0-9a-f]{32}$/);

  const comments = [{ startLine: 1, endLine: 2, text: "Why?" }];
  const { plan } = await ui.respond(
    "p1",
    { approved: true, defer_implementation: true, feedback: "Go" },
    { comments, editedPlan: "# Edited" },
  );
  const response = {
    approved: true,
    selectedAction: "interactive",
    deferImplementation: true,
    feedback:
      "Go\n\nOn lines 1-2 of the plan as it was before the edit:\n> intro\n> # Add a cache\n\nWhy?",
  };
  assert.deepEqual(await result, {
    requestId: "p1",
    state: "answered",
    response,
    editedPlan: "# Edited",
  });
  assert.deepEqual([plan.delivered, plan.comments, plan.answeredBy.name], [true, comments, "test"]);

  const confirm = () =>
    agent.call("plan.confirm", { requestId: "p1", applied: false, reason: "late" });
  assert.deepEqual([await confirm(), await confirm()], [{ success: true }, { success: false }]);
  const { applied, appliedReason, editedPlan } = await ui.get("p1");
  assert.deepEqual([applied, appliedReason, editedPlan], [false, "late", "# Edited"]);
  assert.deepEqual(await ui.announced(), [
    "plan.requested p1 pending",
    "plan.completed p1 answered",
    "plan.updated p1 answered",
  ]);
});

scenario(
  "an answer that breaks a rule names the cause and leaves the plan pending",
  async (world) => {
    const ui = world.socat();
    await world.socat().request({
      requestId: "p1",
      planContent: "one\ntwo\n",
      actions: ["interactive", "exit_only"],
    });
    await assert.rejects(ui.respond("p1", { approved: true }), {
      code: -32001,
      message: /ui\.register/,
    });
    await world.ui(ui);
    for (const [response, more, message] of [
      [{}, {}, /approved is required/],
      [{ approved: "yes" }, {}, /approved must be/],
      [{ approved: true, autoApprove: true }, {}, /autoApprove is not/],
      [{ approved: true, selectedAction: "autopilot" }, {}, /autopilot is not offered/],
      [{ approved: true, autoApproveEdits: true }, {}, /the default/],
      [{ approved: true, deferImplementation: true }, {}, /canDefer/],
      [{ approved: true }, { editedPlan: "x" }, /canEdit/],
      [{ approved: true }, { edited_plan: "x" }, /edited_plan is not/],
      [{ approved: false }, { comments: [{ startLine: 2, endLine: 3, text: "x" }] }, /endLine/],
    ]) {
      await assert.rejects(ui.respond("p1", response, more), { code: -32602, message });
    }
    assert.equal((await ui.get("p1")).state, "pending");
    assert.deepEqual(await ui.respond("unknown", { approved: true }), { success: false });
  },
);

scenario("of two UIs that answer at once, one wins and the other learns how", async (world) => {
  const uis = [await world.ui(world.socat()), await world.ui(world.socat())];
  const { result } = await world.socat().request({ requestId: "p1" });
  const replies = await Promise.all(
    uis.map((ui, i) => ui.respond("p1", { approved: false, feedback: `${i}` })),
  );
  const winner = replies.findIndex((reply) => reply.success);
  const response = { approved: false, feedback: `${winner}` };
  assert.deepEqual(
    [replies[1 - winner].success, replies[1 - winner].plan.response],
    [false, response],
  );
  assert.deepEqual((await result).response, response);
});

scenario(
  "a plan can be superseded, cancelled or expire, and none of these approves",
  async (world) => {
    const [ui, agent] = [await world.ui(world.socat()), world.socat()];
    const session = { agent: "a", sessionId: "s" };
    const first = await agent.request({ requestId: "p1", ...session });
    const second = await agent.request({ requestId: "p2", ...session });
    assert.deepEqual(await first.result, ended("p1", "superseded"));
    await agent.call("plan.cancel", {
      ...session,
      answeredElsewhere: { approved: true, requestId: "theirs" },
    });
    assert.deepEqual(await second.result, ended("p2", "cancelled"));
    const { revision, previousRequestId, answeredElsewhere } = await ui.get("p2");
    assert.deepEqual(
      [revision, previousRequestId, answeredElsewhere],
      [2, "p1", { approved: true }],
    );
    assert.deepEqual(
      await (
        await agent.request({ requestId: "p3", timeoutMs: 30 })
      ).result,
      ended("p3", "expired"),
    );
    assert.deepEqual((await ui.announced()).slice(0, 3), [
      "plan.requested p1 pending",
      "plan.completed p1 superseded",
      "plan.requested p2 pending",
    ]);
  },
);

scenario(
  "sending a request again joins, revives, returns the result, or conflicts",
  async (world) => {
    const ui = await world.ui(world.socat());
    const first = world.socat();
    await first.request({ requestId: "p1" });
    first.hangUp();
    await ui.recordWhen("p1", ({ state }) => state === "abandoned");
    assert.equal((await ui.respond("p1", { approved: true })).success, false);

    const agent = world.socat();
    const waits = [
      await agent.request({ requestId: "p1" }),
      await agent.request({ requestId: "p1" }),
    ];
    await assert.rejects(agent.call("plan.request", { requestId: "p1", planContent: "other" }), {
      code: -32003,
      message: /planContent/,
    });
    await ui.respond("p1", { approved: true });
    waits.push(await agent.request({ requestId: "p1" }));
    for (const { result } of waits)
      assert.equal((await result).response.selectedAction, "interactive");
    assert.deepEqual(
      (await ui.announced()).map((text) => text.split(" ")[2]),
      ["pending", "abandoned", "pending", "answered"],
    );
  },
);

scenario("a long answer counts as delivered once all of it has been written", async (world) => {
  const [ui, agent] = [await world.ui(), world.connect()];
  const { result } = await agent.request({ requestId: "p1", canEdit: true });
  agent.input.pause();
  const { plan } = await ui.respond("p1", { approved: true }, { editedPlan: "x".repeat(4 << 20) });
  assert.equal(plan.delivered, false);
  agent.input.resume();
  assert.equal((await result).editedPlan.length, 4 << 20);
  await ui.recordWhen("p1", ({ delivered }) => delivered);
});

scenario(
  "ui.register gives what is pending, then the rest with no gap or repeat",
  async (world) => {
    const agent = world.socat();
    const ids = Array.from({ length: 300 }, (_, i) => `p${i}`);
    for (const requestId of ids) agent.call("plan.request", { requestId, summary: "s" });
    const [ui, quiet] = [world.socat(), world.socat()];
    const { plans } = await ui.call("ui.register");
    assert.deepEqual(Object.keys(await quiet.call("ui.register", { watch: false })), ["clientId"]);
    await agent.request({ requestId: "last" });
    await ui.sync();
    const seen = [...plans, ...ui.notifications.map(({ params }) => params)];
    assert.deepEqual(
      seen.map(({ requestId }) => requestId),
      [...ids, "last"],
    );
    assert.deepEqual(await quiet.announced(), []);
  },
);

scenario("lists page in order, and ids resolve by prefix", async (world) => {
  const peer = world.socat();
  for (const requestId of ["abcd1", "abcd2", "efgh3"]) await peer.request({ requestId });
  const walk = async (state, cursor) => {
    const { plans, nextCursor } = await peer.call("plan.list", { state, limit: 2, cursor });
    return [
      ...plans.map(({ requestId }) => requestId),
      ...(nextCursor ? await walk(state, nextCursor) : []),
    ];
  };
  assert.deepEqual(await walk(null), ["abcd1", "abcd2", "efgh3"]);
  assert.deepEqual(await walk("all"), ["efgh3", "abcd2", "abcd1"]);
  assert.deepEqual(await peer.call("plan.resolve", { prefix: "efgh" }), { requestId: "efgh3" });
  await assert.rejects(peer.call("plan.resolve", { prefix: "abcd" }), { code: -32003 });
  await assert.rejects(peer.call("plan.resolve", { prefix: "efg" }), { code: -32002 });
  await assert.rejects(peer.get("efgh"), { code: -32002 });
});

scenario("a prompt outcome is normalised, and stored and announced once", async (world) => {
  const [ui, agent] = [await world.ui(world.socat()), world.socat()];
  const report = {
    outcome: { kind: "no_verdict", noVerdictKind: "hook_failed", promptKept: false, reason: "x" },
    eventId: "e1",
    sessionId: "s",
    detail: "why",
  };
  const record = await agent.call("prompt.report", report);
  assert.deepEqual(record.outcome, {
    kind: "no_verdict",
    no_verdict_kind: "hook_failed",
    prompt_kept: false,
  });
  assert.deepEqual(await agent.call("prompt.report", report), record);
  assert.deepEqual(await ui.call("prompt.list", { sessionId: "s" }), {
    outcomes: [record],
    seenThrough: 0,
  });
  assert.deepEqual(await ui.announced(), ["prompt.outcome"]);
  await assert.rejects(agent.call("prompt.report", { outcome: { kind: "stopped_by_hook" } }), {
    code: -32602,
    message: /prompt_kept/,
  });
});

scenario(
  "1,000 agents wait at once, are answered in random order, and each gets its own",
  async (world) => {
    const ids = Array.from({ length: 1000 }, (_, i) => `agent-${i}`);
    const results = [];
    for (const requestId of ids)
      results.push((await world.connect().request({ requestId })).result);
    const ui = await world.ui(world.socat());
    await until(async () => (await ui.sync()).pending === 1000);
    await Promise.all(
      shuffled(ids, seeded(1)).map((id) => ui.respond(id, { approved: true, feedback: id })),
    );
    const answers = await Promise.all(results);
    assert.deepEqual(
      answers.map(({ requestId, response }) => [requestId, response.feedback]),
      ids.map((id) => [id, id]),
    );
  },
);
