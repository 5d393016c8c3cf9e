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
