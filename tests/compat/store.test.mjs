// The released daemon writes a store with a record of every kind, and today's daemon opens it.
import assert from "node:assert/strict";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { releasedBin, requireReleasedBuild, scenario } from "../support/world.mjs";

requireReleasedBuild();

const session = { agent: "a", sessionId: "s", host: "laptop", cwd: "/src/shop" };
const edited = {
  ...session,
  requestId: "edited",
  summary: "Translate the café menu",
  planContent: '# Menu\r\n\n"Quotes", a \\, a NUL \0 and 🍰\n',
  actions: ["interactive", "autopilot"],
  actionNotes: { autopilot: "Asks nothing" },
  canEdit: true,
  canDefer: true,
};
const waiting = { requestId: "waiting", planContent: "# Add a cache\nEvict.", canEdit: true };
const asking = permission({ ...session, requestId: "permission" });
const blocked = {
  eventId: "e1",
  agent: "a",
  sessionId: "s",
  outcome: { kind: "blocked_by_hook", prompt_kept: false, reason: "Holds a password" },
};

async function fill(world) {
  const [ui, agent] = [await world.ui(), world.connect()];
  await agent.request({ ...session, requestId: "superseded" });
  await agent.request(edited);
  await ui.respond("edited", { approved: true }, { editedPlan: "# Shorter menu" });
  await agent.call("plan.confirm", { requestId: "edited", applied: true });

  await agent.request({ requestId: "rejected", planContent: `# Long\n${"word ".repeat(200_000)}` });
  const comments = [{ startLine: 1, endLine: 1, text: "Why?" }];
  await ui.respond("rejected", { approved: false, feedback: "Smaller" }, { comments });

  await agent.request({ requestId: "cancelled" });
  await agent.call("plan.cancel", {
    requestId: "cancelled",
    answeredElsewhere: { approved: true },
  });
  await agent.call("plan.request", { requestId: "expired", summary: "Hurry", timeoutMs: 1 });
  await agent.request({ requestId: "deleted", planContent: "# Forgotten" });
  await agent.call("plan.cancel", { requestId: "deleted" });
  await ui.call("history.delete", { requestId: "deleted" });

  const sandbox = world.connect(world.agentSocket);
  await sandbox.request({ ...session, requestId: "abandoned" });
  sandbox.hangUp();
  await ui.recordWhen("abandoned", ({ state }) => state === "abandoned");

  await agent.ask(question({ ...session, requestId: "question" }));
  const answer = { answers: [{ selected: ["Redis"] }] };
  await ui.call("item.answer", { requestId: "question", answer });
  await agent.ask(asking);

  await agent.request(waiting);
  const draft = { feedback: "Hm", comments, editedPlan: "# Add no cache" };
  await ui.call("draft.save", { requestId: "waiting", baseVersion: 0, draft });
  await agent.call("prompt.report", blocked);
  await agent.call("prompt.report", { outcome: { prompt_kept: true } });
}

/** All that a client can read. */
async function readStore(world) {
  const ui = await world.ui();
  const list = async (filter) => {
    const { plans } = await until(async () => {
      const page = await ui.call("plan.list", { state: "all", ...filter });
      return !page.indexing && page;
    });
    return plans.map(({ requestId }) => requestId);
  };
  const plans = await Promise.all((await list()).map((requestId) => ui.get(requestId)));
  return {
    plans,
    others: await Promise.all(
      ["question", "permission"].map((requestId) => ui.call("item.get", { requestId })),
    ),
    found: await Promise.all(["cafe", "evi", "forgotten"].map((search) => list({ search }))),
    inProject: await list({ project: "shop" }),
    draft: await ui.call("draft.get", { requestId: "waiting" }),
    outcomes: (await ui.call("prompt.list")).outcomes,
  };
}

for (const signal of ["SIGTERM", "SIGKILL"]) {
  scenario(
    `a released store opens whole after ${signal}, and work goes on from it`,
    async (world) => {
      await world.startDaemon([], [], releasedBin);
      await fill(world);
      const stored = await readStore(world);
      assert.deepEqual(
        stored.plans.map(({ state }) => state),
        ["pending", "abandoned", "expired", "cancelled", "answered", "answered", "superseded"],
      );
      assert.deepEqual(stored.found, [["edited"], ["waiting"], []]);
      await world.stopDaemon(signal);
      await world.startDaemon();
      assert.deepEqual(await readStore(world), stored);

      const [ui, agent] = [await world.ui(), world.connect()];
      assert.equal((await agent.call("plan.request", edited)).editedPlan, "# Shorter menu");
      assert.equal((await agent.call("prompt.report", blocked)).id, stored.outcomes[1].id);

      const { result } = await agent.request(waiting);
      await ui.respond("waiting", { approved: true }, { digest: stored.plans[0].digest });
      assert.equal((await result).response.approved, true);

      const allowed = await agent.ask(asking);
      const { digest } = stored.others[1];
      await ui.call("item.answer", { requestId: "permission", digest, answer: { allowed: true } });
      assert.deepEqual((await allowed.result).answer, { allowed: true });

      await agent.request({ ...edited, requestId: "next" });
      const { revision, previousRequestId } = await ui.get("next");
      assert.deepEqual([revision, previousRequestId], [3, "edited"]);
    },
    { daemon: false },
  );
}
