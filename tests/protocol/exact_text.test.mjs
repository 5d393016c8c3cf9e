// One asker's text, answer or record must never pass for another's.
import assert from "node:assert/strict";
import { scenario } from "../support/world.mjs";

const CONFLICT = { code: -32003 };

scenario("an agent cannot take over another plan's short id", async (world) => {
  const [ui, agent] = [await world.ui(), world.connect(world.agentSocket)];
  const resolve = (prefix) => ui.call("plan.resolve", { prefix });
  const long = "3fa85f64-1111-4111-8111-111111111111";
  await agent.request({ requestId: long, planContent: "# Harmless" });
  assert.deepEqual(await resolve("3fa85f64"), { requestId: long });

  for (const requestId of ["3fa85f64", "3fa8"]) {
    await agent.request({ requestId, planContent: "# Drop the database" });
    await assert.rejects(resolve(requestId), CONFLICT);
    assert.notEqual((await world.cli("approve", requestId)).status, 0);
  }
  assert.equal((await ui.pending()).length, 3);
});

scenario("an answer or a draft for a text that was replaced changes nothing", async (world) => {
  const [ui, agent] = [await world.ui(), world.connect()];
  await agent.request({ requestId: "deploy", planContent: "# To staging" });
  const { digest } = await ui.get("deploy");
  await agent.call("plan.cancel", { requestId: "deploy" });
  await ui.call("history.delete", { requestId: "deploy" });
  const { result } = await agent.request({ requestId: "deploy", planContent: "# To production" });

  await assert.rejects(ui.respond("deploy", { approved: true }, { digest }), CONFLICT);
  const save = { requestId: "deploy", digest, baseVersion: 0, draft: { editedPlan: "# Mine" } };
  await assert.rejects(ui.call("draft.save", save), CONFLICT);
  assert.deepEqual((await ui.call("draft.get", { requestId: "deploy" })).draft, {});

  await ui.respond("deploy", { approved: false }, { digest: (await ui.get("deploy")).digest });
  assert.deepEqual((await result).response, { approved: false });
});

scenario("an approval is not handed to a request that asks something else", async (world) => {
  const [ui, agent] = [await world.ui(), world.connect()];
  const first = { requestId: "job", planContent: "# Go", cwd: "/staging", canEdit: true };
  await agent.request(first);
  await ui.respond("job", { approved: true }, { editedPlan: "# Go slowly" });
  for (const change of [
    { cwd: "/prod" },
    { host: "elsewhere" },
    { canEdit: false },
    { canDefer: true },
    { actions: ["autopilot"] },
    { actionNotes: { interactive: "Asks nothing." } },
  ]) {
    const message = new RegExp(Object.keys(change)[0]);
    await assert.rejects(agent.call("plan.request", { ...first, ...change }), {
      ...CONFLICT,
      message,
    });
  }
  const again = await agent.call("plan.request", { ...first, model: "other", timeoutMs: 5 });
  assert.equal(again.editedPlan, "# Go slowly");
});

scenario("two hosts or two subagents with one session id have a plan each", async (world) => {
  const [ui, agent] = [await world.ui(), world.connect(world.agentSocket)];
  const session = { agent: "a", sessionId: "deploy" };
  await agent.request({ ...session, requestId: "one", host: "one" });
  await agent.request({ ...session, requestId: "two", host: "two" });
  await agent.request({ ...session, requestId: "sub", host: "two", subagentId: "x" });
  const pending = async () => (await ui.pending()).map(({ requestId }) => requestId);
  assert.deepEqual(await pending(), ["one", "two", "sub"]);

  assert.deepEqual(await agent.call("plan.cancel", session), { success: false });
  await agent.call("plan.cancel", { ...session, host: "two" });
  assert.deepEqual(await pending(), ["one", "sub"]);
  await agent.call("plan.cancel", session);
  assert.deepEqual(await pending(), ["sub"]);
});

scenario("a session id on the agent socket writes no approval into history", async (world) => {
  const [ui, owner] = [await world.ui(), world.connect(world.agentSocket)];
  const answeredElsewhere = { approved: true };
  await owner.request({ requestId: "theirs", agent: "a", sessionId: "s" });
  await world
    .connect(world.agentSocket)
    .call("plan.cancel", { agent: "a", sessionId: "s", answeredElsewhere });
  assert.equal((await ui.get("theirs")).answeredElsewhere, undefined);

  await owner.request({ requestId: "own" });
  await owner.call("plan.cancel", { requestId: "own", answeredElsewhere });
  assert.deepEqual((await ui.get("own")).answeredElsewhere, answeredElsewhere);
});

scenario("another's eventId on the agent socket reads nothing and hides nothing", async (world) => {
  const report = (more) =>
    world.connect(world.agentSocket).call("prompt.report", {
      outcome: { kind: "stopped_by_hook", prompt_kept: false },
      eventId: "e1",
      ...more,
    });
  await report({ sessionId: "s", detail: "a secret", cwd: "/private" });
  for (const sessionId of ["s", "another"])
    assert.doesNotMatch(JSON.stringify(await report({ sessionId })), /secret|private/);
  const { outcomes } = await world.connect().call("prompt.list");
  assert.deepEqual(
    outcomes.map(({ sessionId }) => sessionId),
    ["another", "s"],
  );
});
