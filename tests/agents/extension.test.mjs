// The extension transport between a real daemon and an agent that is only a text and a list.
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../support/until.mjs";
import { bin, build, scenario } from "../support/world.mjs";

const { Bridge } = await import(join(build, "share/planlatch/kit/extension/bridge.mjs"));

/** `taken` lists the answers that reached the agent. `outcome` gives "applied", or the failure. */
async function review(world, apply = async () => "applied") {
  Object.assign(process.env, world.env);
  const bridge = new Bridge({ agent: "copilot", socket: world.socket });
  const agent = { text: "# First\n", taken: [] };
  const adapter = {
    readText: async () => agent.text,
    apply: (answer) => (agent.taken.push(answer), apply(answer, agent, bridge)),
  };
  const outcome = bridge
    .review({ planContent: agent.text, sessionId: "one", canEdit: true }, adapter)
    .then(
      () => "applied",
      (error) => error.message,
    );
  world.defer(() => (bridge.movedOn(), world.noProcess(/ hook /)));
  const ui = await world.ui();
  const { requestId } = await ui.onePending();
  const confirmed = (id = requestId) => ui.recordWhen(id, (record) => "applied" in record);
  return { bridge, agent, outcome, ui, requestId, confirmed };
}

scenario("an approval of a text that has changed never reaches the agent", async (world) => {
  const { agent, outcome, ui, requestId, confirmed } = await review(world);
  agent.text = "# Second\n";
  await ui.respond(requestId, { approved: true });
  const again = await ui.onePending(requestId);
  assert.deepEqual([again.planContent, agent.taken], ["# Second\n", []]);
  assert.match((await confirmed()).appliedReason, /plan changed/);
  await ui.respond(again.requestId, { approved: true });
  assert.deepEqual([await outcome, agent.taken[0].approvedText], ["applied", "# Second\n"]);
  assert.equal((await confirmed(again.requestId)).applied, true);
});

scenario("a rejection and an edit hold whatever the agent's text is now", async (world) => {
  for (const [approved, editedPlan] of [[false], [true, "# Edited\n"]]) {
    const { agent, outcome, ui, requestId } = await review(world);
    agent.text = "# Second\n";
    await ui.respond(requestId, { approved }, { editedPlan });
    assert.deepEqual([await outcome, agent.taken[0].approvedText], ["applied", editedPlan]);
  }
});

scenario("a text that changes while an edit is applied is asked about", async (world) => {
  const { ui, requestId } = await review(world, async ({ textChanged }, agent) => {
    agent.text = "# Not the edit\n";
    return (await textChanged()) ? "changed" : "applied";
  });
  await ui.respond(requestId, { approved: true }, { editedPlan: "# Edited\n" });
  assert.equal((await ui.onePending(requestId)).planContent, "# Not the edit\n");
});

for (const effect of ["applied", "late", "changed"]) {
  scenario(`an agent that moves on while it applies an answer, as ${effect}`, async (world) => {
    const apply = async (answer, agent, bridge) => (bridge.movedOn(), effect);
    const { ui, requestId, confirmed } = await review(world, apply);
    await ui.respond(requestId, { approved: true });
    assert.equal((await confirmed()).applied, effect === "applied");
    await world.noProcess(/ hook /);
    assert.equal((await world.json("list", "--all")).length, 1);
  });
}

scenario("what the adapter throws is the reason in the record", async (world) => {
  const apply = () => Promise.reject(new Error("REFUSED"));
  const { outcome, ui, requestId, confirmed } = await review(world, apply);
  await ui.respond(requestId, { approved: true });
  assert.deepEqual([await outcome, (await confirmed()).appliedReason], ["REFUSED", "REFUSED"]);
});

scenario("an extension that dies before it confirms has applied nothing", async (world) => {
  const ui = await world.ui();
  const bridge = world.start(["planlatch", "hook", "copilot"]);
  bridge.stdin.write('{"ask":{"planContent":"# Plan"},"readsText":true}\n');
  const { requestId } = await ui.onePending();
  await ui.respond(requestId, { approved: false });
  await until(() => bridge.out.includes("result"));
  bridge.stdin.end();
  const { applied, appliedReason } = await ui.recordWhen(requestId, (plan) => "applied" in plan);
  assert.equal(applied, false);
  assert.match(appliedReason, /ended before/);
});

scenario("bad input gets one error and leaves no plan, from a pipe or a file", async (world) => {
  const ask = '{"ask":{"planContent":"# Plan"},"readsText":true}\n';
  for (const [input, cause] of [
    ["nonsense\n", /JSON/],
    ['{"ask":{}}\n', /planContent/],
    [ask + ask, /under way already/],
  ]) {
    const file = world.write("input", input);
    for (const script of ['cat "$1" | "$0" hook copilot', '"$0" hook copilot <"$1"']) {
      const out = await world.output(["sh", "-c", script, join(bin, "planlatch"), file]);
      assert.match(JSON.parse(out).error, cause);
    }
  }
  assert.deepEqual(await world.json("list"), []);
});
