// The extension transport between a real daemon and an agent that is only a text and a list.
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../support/until.mjs";
import { bin, build, scenario } from "../support/world.mjs";

const { SessionProcess } = await import(join(build, "share/planlatch/kit/extension/session.mjs"));

const START = { agent: "copilot", sessionId: "one", cwd: "/" };

function open(world) {
  Object.assign(process.env, world.env);
  const own = new SessionProcess({ ...START }, world.socket);
  world.defer(() => own.end());
  return own;
}

/** `taken` lists the answers that reached the agent. `outcome` gives "applied", or the failure. */
async function review(world, apply = async () => "applied") {
  const own = open(world);
  const agent = { text: "# First\n", taken: [] };
  const item = {
    params: { planContent: agent.text, canEdit: true },
    readText: async () => agent.text,
    apply: (answer, delivery) => (agent.taken.push(delivery), apply(delivery, agent, own)),
  };
  const outcome = own.wait("plan", "It waits", () => item).then((failure) => failure ?? "applied");
  const ui = await world.ui();
  const { requestId } = await ui.onePending();
  const confirmed = (id = requestId) => ui.recordWhen(id, (record) => "applied" in record);
  return { own, agent, outcome, ui, requestId, confirmed };
}

scenario("an approval of a text that has changed never reaches the agent", async (world) => {
  const { agent, outcome, ui, requestId, confirmed } = await review(world);
  agent.text = "# Second\n";
  await ui.respond(requestId, { approved: true });
  const again = await ui.onePending(requestId);
  assert.deepEqual([again.planContent, agent.taken], ["# Second\n", []]);
  assert.match((await confirmed()).appliedReason, /plan changed/);
  await ui.respond(again.requestId, { approved: true });
  assert.equal(await outcome, "applied");
  assert.match(agent.taken[0].words, /replaces the one you proposed:\n\n# Second/);
  assert.equal((await confirmed(again.requestId)).applied, true);
});

scenario("a rejection and an edit hold whatever the agent's text is now", async (world) => {
  for (const [approved, editedPlan] of [[false], [true, "# Edited\n"]]) {
    const { agent, outcome, ui, requestId } = await review(world);
    agent.text = "# Second\n";
    await ui.respond(requestId, { approved }, { editedPlan });
    assert.equal(await outcome, "applied");
    assert.match(agent.taken[0].words, approved ? /# Edited/ : /rejected/);
  }
});

scenario("the model is told of an edit and of notes, but never of an approval", async (world) => {
  for (const [feedback, editedPlan, words] of [
    [" \n", undefined, /^$/],
    ["N", undefined, /^The user's notes on the plan:\n\nN$/],
    ["N", "B", /^The plan changed during review\. [\w ]+ you proposed:\n\nB\n\n.*notes.*\n\nN$/],
  ]) {
    const { agent, outcome, ui, requestId } = await review(world);
    await ui.respond(requestId, { approved: true, feedback }, { editedPlan });
    assert.equal(await outcome, "applied");
    assert.match(agent.taken[0].words ?? "", words);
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
    const apply = async (delivery, agent, own) => (own.endWait("plan"), effect);
    const { ui, requestId, confirmed } = await review(world, apply);
    await ui.respond(requestId, { approved: true });
    assert.equal((await confirmed()).applied, effect === "applied");
    assert.equal((await world.json("list", "--all")).length, 1);
  });
}

scenario("what the adapter throws is the reason in the record", async (world) => {
  const apply = () => Promise.reject(new Error("REFUSED"));
  const { outcome, ui, requestId, confirmed } = await review(world, apply);
  await ui.respond(requestId, { approved: true });
  assert.deepEqual([await outcome, (await confirmed()).appliedReason], ["REFUSED", "REFUSED"]);
});

scenario("an extension that ends before it knows the effect has applied nothing", async (world) => {
  const { ui, requestId, confirmed } = await review(world, async (delivery, agent, own) => {
    own.end();
    return "applied";
  });
  await ui.respond(requestId, { approved: false });
  assert.match((await confirmed()).appliedReason, /ended before/);
});

scenario("one process serves a session and all its items, and comes back", async (world) => {
  const own = open(world);
  const ui = await world.ui();
  const params = { kind: "permission", ask: { tool: "shell", detail: "ls" } };
  own.send("work");
  const failures = ["a", "b"].map((key) => own.wait(key, "It waits", () => ({ params })));
  await until(async () => (await world.json("list", "--kind", "all")).length === 2);
  const processes = world.processes(/planlatch session/);
  assert.equal(processes.length, 1);
  process.kill(processes[0], "SIGKILL");
  for (const failure of failures) assert.match(await failure, /program ended/);
  own.send("said", { text: "Done." });
  own.send("rest");
  await until(async () => (await ui.call("session.list")).sessions[0]?.message === "Done.");
});

scenario(
  "bad input, or a module of an older version, gets one error and no plan",
  async (world) => {
    for (const [input, cause] of [
      ["nonsense\n", /JSON/],
      ['{"ask":{"planContent":"# Plan"},"readsText":true}\n', /restart the agent/],
    ]) {
      const file = world.write("input", input);
      for (const script of ['cat "$1" | "$0" hook copilot', '"$0" hook copilot <"$1"']) {
        const out = await world.output(["sh", "-c", script, join(bin, "planlatch"), file]);
        assert.match(JSON.parse(out).error, cause);
      }
    }
    assert.deepEqual(await world.json("list"), []);
  },
);
