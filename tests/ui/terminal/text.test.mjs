// The terminal inbox and `show` give the right text, and keep what is typed.
import assert from "node:assert/strict";
import { permission } from "../../support/asks.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox } from "../inbox.mjs";

const FROM = { agent: "a", sessionId: "s", canEdit: true };
const PLAN = "# Plan\n\n- one\n- two\n";
const COMMENTS = [{ startLine: 4, endLine: 4, text: "about two" }];
const draftOf = async (ui) => (await ui.call("draft.get", { requestId: "p" })).draft;
const save = (ui, draft, baseVersion = 0) =>
  ui.call("draft.save", { requestId: "p", baseVersion, draft });

async function pendingPlan(world) {
  const ui = await world.ui();
  await ui.request({ ...FROM, requestId: "p", planContent: PLAN });
  return ui;
}

scenario("commands that differ in white space differ in lists and in show", async (world) => {
  const ui = await world.ui();
  const ends = { joined: ["", ""], cr: ["\r", "␍"], space: [" ", "␣"], tab: ["\t", "␉"] };
  for (const [requestId, [end, shown]] of Object.entries(ends)) {
    await ui.ask(permission({ requestId }, { detail: `echo \\${end}\ntouch ran` }));
    const out = await world.output(["planlatch", "show", requestId]);
    assert.ok(out.startsWith(`Bash: echo \\${shown} …\n`), out);
    assert.ok(out.includes(`│ echo \\${shown}\n    │ touch ran`), out);
  }
  await (await openInbox(world)).see(/echo \\ ….*echo \\␍ ….*echo \\␣ ….*echo \\␉ …/s);
});

scenario("an approved edit is the plan that is shown, with its comments", async (world) => {
  const ui = await pendingPlan(world);
  const editedPlan = "# Plan\n\n- mine\n- also mine\n- two\n- last\n";
  await ui.respond("p", { approved: true }, { editedPlan, comments: COMMENTS });
  assert.match(await world.output(["planlatch", "show", "p"]), /\n\n {4}# Plan\n *\n {4}- mine/);
  const inbox = await openInbox(world, { rows: 30 });
  await inbox.step(["2"], "also mine");
  await inbox.step(["Enter", "1"], /4 - also mine\n +5 - two\n.*Sent, on line 5\n.*about two/);
});

scenario("comments stay at their lines after an edit that was not sent", async (world) => {
  const ui = await pendingPlan(world);
  await save(ui, { editedPlan: "Mine\n" });
  await ui.respond("p", { approved: false }, { comments: COMMENTS });
  await ui.request({ ...FROM, requestId: "next", planContent: `${PLAN}- three\n` });
  const out = await world.output(["planlatch", "show", "next", "--diff"]);
  assert.match(out, / {2}- two\n┃ Said of the last revision, on line 4\n┃ about two\n/);
});

scenario("the cursor keeps its word when another window changes the feedback", async (world) => {
  const ui = await pendingPlan(world);
  await save(ui, { feedback: "one\nmy wd" });
  const inbox = await openInbox(world);
  await inbox.step(["Enter", "f", "Left"], "Ctrl-J new line");
  await save(ui, { feedback: "first of all\nmy wd" }, 1);
  await inbox.see(/Feedback for the agent.*first of all/s);
  await inbox.enter("or");
  await until(async () => (await draftOf(ui)).feedback === "first of all\nmy word");
});

scenario("a large edit is saved again, and an empty one is not approved", async (world) => {
  const ui = await pendingPlan(world);
  await save(ui, { editedPlan: "" });
  const write = `#!/bin/sh\n{ echo $$; head -c $(cat ${world.path("size")}) /dev/zero | tr '\\0' x; } >"$1"\n`;
  const inbox = await openInbox(world, { env: { EDITOR: world.write("editor", write, 0o755) } });
  await inbox.step(["Enter", "a"], "The edit is empty");
  for (const size of [4_300_000, 4_400_000]) {
    world.write("size", `${size}`);
    await inbox.press("e");
    await until(async () => (await draftOf(ui)).editedPlan.length > size);
  }
  await inbox.step(["f"], "Ctrl-J new line");
  await inbox.enter("a note");
  await until(async () => (await draftOf(ui)).feedback === "a note");
});

scenario("a message that does not fit ends in a mark", async (world) => {
  const message = "line\n".repeat(60);
  await world.connect().call("session.report", { ...FROM, state: "idle", message });
  await (await openInbox(world)).step(["4"], /line\n …\n/);
});
