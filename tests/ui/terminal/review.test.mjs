import assert from "node:assert/strict";
import { startClaude } from "../../agents/claude/start.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox, pause } from "../inbox.mjs";

const FIRST = "# Add a cache\n\n- keep entries for an hour\n- never evict\n- log hits\n";
const SECOND = "# Add a small cache\n\n- keep entries for a minute\n- log hits\n";
const session = { agent: "a", sessionId: "s" };
const draftOf = async (ui, requestId) => (await ui.call("draft.get", { requestId })).draft;

scenario(
  "a whole review of a real Claude Code plan: comment, reject, revision, diff, approve",
  async (world) => {
    const { model, editAsks } = await startClaude(world, { plans: [FIRST, SECOND] });
    const inbox = await openInbox(world);
    await inbox.see(/project +claude-code .* Add a cache/);
    await inbox.step(["Enter"], "3 - keep entries");
    await inbox.step(["j", "j", "v", "j"], "comment on these lines");
    await inbox.write("c", "Too long 缓存");
    await inbox.write("f", "Nearly there");
    await inbox.answer("r");
    assert.match(
      (await model.after("exit")).told,
      /Nearly there\n\nOn lines 3-4 of the plan:\n> - keep entries for an hour\n> - never evict\n\nToo long 缓存/,
    );

    await inbox.see(/Add a small cache +2/);
    assert.match(
      await inbox.step(["Enter"], "+ - keep entries for a minute"),
      /- - never evict\n.*Said of the last revision, on lines 3-4\n.*Too long/,
    );
    await inbox.write("f", "Ship it");
    await inbox.answer("a", ["e"]);
    assert.match((await model.after("exit", 1)).told, /for a minute.*Ship it/s);
    assert.equal(await editAsks(), false);
    await inbox.see("Nothing is waiting");
  },
);

scenario(
  "an edit in $EDITOR is shown, can be discarded and undone, and is what is approved",
  async (world) => {
    const { result } = await world.connect().request({ planContent: FIRST, canEdit: true });
    const inbox = await openInbox(world, { env: { EDITOR: "sed -i s/never/always/" } });
    await inbox.step(["Enter", "e"], "+ - always evict");
    await inbox.step(["x"], "discarded");
    await inbox.step(["u", "1"], "Approving sends your text");
    assert.match(await inbox.step(["a"], "Approve your edited plan"), /always evict/);
    await inbox.act("Enter", "was approved");
    assert.equal((await result).editedPlan, FIRST.replace("never", "always"));
  },
);

scenario(
  "a half-typed comment survives a killed UI, and drafts move between UIs",
  async (world) => {
    const ui = await world.ui();
    await ui.request({ requestId: "p", planContent: FIRST });
    const killed = await openInbox(world);
    await killed.step(["Enter", "c", "half a tho"], "half a tho");
    await until(async () => (await draftOf(ui, "p")).comments?.[0].text === "half a tho");
    process.kill(await killed.pid(), "SIGKILL");

    const inbox = await openInbox(world);
    await inbox.step(["Enter"], "half a tho");
    await inbox.step(["j", "c"], "Comment on line 1");
    const { version, draft } = await ui.call("draft.get", { requestId: "p" });
    await ui.call("draft.save", {
      requestId: "p",
      baseVersion: version,
      draft: { ...draft, feedback: "From the page" },
    });
    await inbox.step(["ught", "Enter"], /From the page.*half a thought/s);
    await until(async () =>
      (await draftOf(ui, "p")).comments.some(({ text }) => text === "half a thought"),
    );
    assert.equal((await draftOf(ui, "p")).feedback, "From the page");
  },
);

scenario(
  "when the daemon goes away it says so, keeps what is typed, and recovers",
  async (world) => {
    const request = world.run(["planlatch", "request", "--summary", "Survivor"]);
    const inbox = await openInbox(world);
    await inbox.see("Survivor");
    await inbox.step(["Enter"], "a approve");
    await world.stopDaemon("SIGKILL");
    await inbox.see("daemon is away");
    await inbox.write("f", "Typed offline");
    await inbox.step(["r"], "Enter reject");
    await inbox.act("Enter", "not confirmed");
    await world.startDaemon();
    await until(async () => !(await inbox.screen()).includes("Reconnecting"));
    await inbox.answer("r");
    assert.equal(JSON.parse((await request).out).response.feedback, "Typed offline");
  },
);

scenario(
  "a superseded plan stays on the screen, cannot be answered, and its draft carries over",
  async (world) => {
    const ui = await world.ui();
    await ui.request({ requestId: "old", planContent: FIRST, ...session });
    const inbox = await openInbox(world);
    await inbox.step(["Enter", "G"], "a approve");
    await inbox.write("c", "Stays put");
    await inbox.step(["k"], "a approve");
    await inbox.write("c", "Line is gone");
    await inbox.step(["a"], "Enter approve");
    const { result } = await ui.request({ requestId: "new", planContent: SECOND, ...session });
    assert.match(
      await inbox.see("superseded by a newer plan"),
      /Your draft was not sent.*for an hour/s,
    );
    await inbox.act("Enter", "o opens it");
    await pause();
    await inbox.step(["a", "Enter", "o"], "p carries it over");
    assert.equal((await ui.get("new")).state, "pending");
    await inbox.step(["p"], "Your comment, on line 4");
    await inbox.answer("a");
    assert.equal(
      (await result).response.feedback,
      "On these lines of an earlier revision:\n> - never evict\n\nLine is gone\n\nOn line 4 of the plan:\n> - log hits\n\nStays put",
    );
  },
);

scenario(
  "neither a held key nor a paste approves the next plan, and the cursor keeps its plan",
  async (world) => {
    const ui = await world.ui();
    for (const requestId of ["one", "two", "three"])
      await ui.request({ requestId, summary: `Plan ${requestId}` });
    const inbox = await openInbox(world);
    await inbox.step(["j"], "2 of 3");
    await ui.call("plan.cancel", { requestId: "one" });
    await inbox.see("1 of 2");
    await inbox.step(["Enter"], /^ Plan two/);
    await inbox.press(...Array(30).fill("a"));
    await inbox.see("Enter approve");
    await pause();
    for (let i = 0; i < 20; i++) await inbox.press("Enter");
    await inbox.see(/^ Plan three/);
    await inbox.tmux("set-buffer", "a\r\ra\r", ";", "paste-buffer", "-p");
    await inbox.see("Text is ignored");
    assert.deepEqual(
      [(await ui.get("two")).state, (await ui.get("three")).state],
      ["answered", "pending"],
    );
  },
);
