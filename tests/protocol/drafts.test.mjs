import assert from "node:assert/strict";
import { scenario } from "../support/world.mjs";

const comment = (line, text) => ({ startLine: line, endLine: line, text });

scenario(
  "a draft survives a crash and its plan's ending, and goes when the plan is deleted",
  async (world) => {
    let ui = await world.ui(world.socat());
    await ui.request({ requestId: "p" });
    assert.deepEqual(await ui.call("draft.get", { requestId: "p" }), {
      requestId: "p",
      version: 0,
      draft: {},
    });
    const draft = { feedback: "Hm", comments: [comment(1, "Why?")], editedPlan: "# Mine" };
    await ui.call("draft.save", { requestId: "p", baseVersion: 0, draft });
    assert.deepEqual(ui.notifications.at(-1).params, { requestId: "p", version: 1 });
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    ui = await world.ui(world.socat());
    await ui.call("plan.cancel", { requestId: "p" });
    assert.deepEqual((await ui.call("draft.get", { requestId: "p" })).draft, draft);
    await ui.call("history.delete", { requestId: "p" });
    await ui.request({ requestId: "next" });
    assert.deepEqual((await ui.call("draft.get", { requestId: "next" })).draft, {});
  },
);

scenario(
  "a save from a stale version merges, and one from the present version replaces",
  async (world) => {
    const ui = await world.ui(world.socat());
    await ui.request({ requestId: "p" });
    const save = async (baseVersion, draft) =>
      (await ui.call("draft.save", { requestId: "p", baseVersion, draft })).draft;
    await save(0, {
      feedback: "one",
      comments: [comment(1, "both"), comment(1, "first")],
      editedPlan: "x",
    });
    assert.deepEqual(await save(0, { feedback: "two", comments: [comment(1, "both")] }), {
      feedback: "one\n\ntwo",
      comments: [comment(1, "both"), comment(1, "first")],
      editedPlan: "x",
    });
    assert.deepEqual(await save(2, { feedback: "", comments: [] }), {});
    await assert.rejects(save(3, { comments: [comment(0, "x")] }), {
      code: -32602,
      message: /startLine/,
    });
  },
);

scenario("a merge keeps feedback that is part of the other's, and both edits", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "p" });
  const save = (baseVersion, draft, more) =>
    ui.call("draft.save", { requestId: "p", baseVersion, draft, ...more });
  await save(0, { feedback: "Do not delete the backups", editedPlan: "# First" });
  const { draft, displacedEdits } = await save(0, {
    feedback: "delete the backups",
    editedPlan: "# Second",
  });
  assert.deepEqual(draft, {
    feedback: "Do not delete the backups\n\ndelete the backups",
    editedPlan: "# Second",
  });
  assert.deepEqual(displacedEdits, ["# First"]);

  // Neither a UI that knows nothing of them nor one that is behind can drop them.
  assert.deepEqual((await save(2, draft)).displacedEdits, ["# First"]);
  assert.deepEqual((await save(2, draft, { dropDisplaced: true })).displacedEdits, ["# First"]);
  assert.equal((await save(4, draft, { dropDisplaced: true })).displacedEdits, undefined);
});
