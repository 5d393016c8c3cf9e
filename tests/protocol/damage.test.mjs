// A damaged row costs that row, and its text is never taken for the agent's or the person's.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { permission } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const sql = (world, statement) =>
  world.output(["sqlite3", "-cmd", ".timeout 5000", `${world.stateDir}/planlatch.db`, statement]);

/** Stops the daemon, changes some bytes wherever the store has them, and starts it again. */
async function damage(world, good, bad) {
  await world.stopDaemon();
  const path = `${world.stateDir}/planlatch.db`;
  const bytes = readFileSync(path, "latin1");
  assert.ok(bytes.includes(good) && good.length === bad.length);
  writeFileSync(path, bytes.replaceAll(good, bad), "latin1");
  await world.startDaemon();
}

const plan = { requestId: "plan", planContent: "# Tidy\nDelete 100 rows", canEdit: true };
const command = permission({ requestId: "command" }, { detail: "delete 100 rows" });
const ids = (records) => records.map(({ requestId }) => requestId);
const get = (peer, requestId) => peer.call("item.get", { requestId });

scenario(
  "a changed text is not shown or answered, until its agent sends its own",
  async (world) => {
    const first = world.connect();
    await first.request(plan);
    await first.ask(command);
    await first.request({ requestId: "other" });
    const draft = { feedback: "Mind the index" };
    await first.call("draft.save", { requestId: "plan", baseVersion: 0, draft });
    await damage(world, "elete 100", "elete 000");

    const [ui, agent] = [await world.ui(), world.connect()];
    assert.deepEqual(ids(await world.json("list", "--kind", "all")), ["other"]);
    for (const id of ["plan", "command"]) {
      await assert.rejects(get(ui, id), /damaged/);
      assert.match((await world.cli("approve", id)).err, /damaged/);
    }
    assert.match(world.daemon.err, /row 2 of items is damaged/);
    await assert.rejects(world.connect(world.agentSocket).call("item.ask", command), {
      code: -32003,
    });

    const { result } = await agent.request(plan);
    await agent.ask(command);
    assert.equal((await get(ui, "plan")).planContent, plan.planContent);
    assert.equal((await get(ui, "command")).ask.detail, command.ask.detail);
    assert.deepEqual((await ui.call("draft.get", { requestId: "plan" })).draft, draft);
    await world.output(["planlatch", "approve", "plan"]);
    assert.equal((await result).response.approved, true);
  },
);

scenario("a text that is damaged while its agent waits is sent again", async (world) => {
  const ui = await world.ui();
  const agent = world.start(["planlatch", "request", "--id", "plan"], { input: plan.planContent });
  await ui.onePending();
  await sql(world, "UPDATE item_texts SET content = replace(content, '100', '000')");
  await assert.rejects(get(ui, "plan"), /damaged/);
  const mended = await until(() => get(ui, "plan").catch(() => {}));
  assert.deepEqual([mended.planContent, mended.state], [plan.planContent, "pending"]);
  await ui.respond("plan", { approved: true });
  assert.equal((await agent.done).status, 0);
});

for (const [what, good, bad] of [
  ["edit", "only 10 rows", "only 90 rows"],
  ["answer", "Keep a copy", "Keep 0 copy"],
]) {
  scenario(
    `a damaged ${what} does not reach the agent, which is asked about anew`,
    async (world) => {
      await world.connect().request(plan);
      await world.stopDaemon();
      await world.startDaemon();
      const response = { approved: true, feedback: "Keep a copy" };
      await (await world.ui()).respond("plan", response, { editedPlan: "Delete only 10 rows" });
      await damage(world, good, bad);
      await world.connect().request(plan);
      const asked = await (await world.ui()).onePending();
      assert.deepEqual([asked.planContent, asked.response], [plan.planContent, undefined]);
    },
  );
}

for (const record of ["'{\"feedback\":'", "'{}'", "x'ff00'", "replace(record, 'bad', 'bat')"]) {
  scenario(`a record of ${record} costs that row alone`, async (world) => {
    const [ui, agent] = [await world.ui(), world.connect()];
    for (const requestId of ["good", "bad-ended", "bad-pending"]) {
      await agent.request({ requestId, agent: "a", sessionId: requestId });
      if (requestId !== "bad-pending")
        await ui.respond(requestId, { approved: false, feedback: "No" });
    }
    await ui.call("draft.save", { requestId: "good", baseVersion: 0, draft: { feedback: "bad" } });
    for (const eventId of ["good", "bad"])
      await ui.call("prompt.report", { eventId, outcome: { prompt_kept: false } });
    await world.stopDaemon();
    await sql(
      world,
      `UPDATE items SET record = ${record} WHERE seq > 1;
       UPDATE prompts SET record = ${record} WHERE id = 2;
       UPDATE drafts SET body = ${record.replace("record", "body")}`,
    );
    await world.startDaemon();

    for (const words of [[], ["--search", "plan"]])
      assert.deepEqual(ids(await world.json("list", "--all", ...words)), ["good"]);
    const exported = await world.cli("export");
    assert.deepEqual([exported.status, JSON.parse(exported.out).requestId], [0, "good"]);
    assert.match(exported.err, /2 damaged records are left out/);
    assert.deepEqual(
      (await world.json("prompts")).map(({ eventId }) => eventId),
      ["good"],
    );
    const peer = await world.ui();
    assert.deepEqual((await peer.call("draft.get", { requestId: "good" })).draft, {});
    await peer.call("prompt.report", { eventId: "bad", outcome: { prompt_kept: false } });
    await peer.request({ requestId: "next", agent: "a", sessionId: "bad-ended" });
    assert.deepEqual(ids(await peer.pending()), ["next"]);
    assert.equal((await world.json("delete", "bad-ended", "bad-pending")).plans, 2);
  });
}
