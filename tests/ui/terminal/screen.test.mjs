import assert from "node:assert/strict";
import { hostname } from "node:os";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox } from "../inbox.mjs";

const HIDING = [
  "# T\x1b]0;owned\x07 \u202egnp",
  "",
  "Vec<T> <!-- COMMENT --> &#x202e;",
  "",
  '[words](javascript:TARGET "TITLE") ![](http://x/IMAGE)',
  "",
  "[unused]: http://DEFINITION",
  "",
  "| a |",
  "|---|",
  "| b | SURPLUS |",
  "",
  "```c INFO",
  "```",
  "",
  "<script>SCRIPT</script>",
].join("\n");
const NEVER_HIDDEN = [
  "␛]0;owned␇ <U+202E>gnp",
  "Vec<T>",
  "COMMENT",
  "TARGET",
  "TITLE",
  "IMAGE",
  "DEFINITION",
  "SURPLUS",
  "INFO",
  "<script>SCRIPT",
];

scenario(
  "nothing that the agent wrote is hidden or acts, in the inbox or in show",
  async (world) => {
    await world.connect().request({ requestId: "evil", planContent: HIDING });
    const inbox = await openInbox(world, { rows: 40 });
    const shown = await Terminal.open(world, ["sh", "-c", "planlatch show evil; cat"], {
      env: { PAGER: "" },
    });
    for (const [terminal, screen] of [
      [inbox, await inbox.step(["Enter"], "a approve")],
      [shown, await shown.see("To answer")],
    ]) {
      for (const text of NEVER_HIDDEN) assert.ok(screen.includes(text), `${text} in\n${screen}`);
      assert.doesNotMatch(await terminal.tmux("display", "-p", "#{pane_title}"), /owned/);
    }
  },
);

scenario(
  "show --diff puts the last revision's comments beside the changes, under any title",
  async (world) => {
    const ui = await world.ui();
    await ui.request({
      requestId: "old",
      sessionId: "s",
      planContent: `# Old\r\n${"same\r\n".repeat(10)}tail\r\n`,
    });
    await ui.respond(
      "old",
      { approved: false },
      { comments: [{ startLine: 12, endLine: 12, text: "WHY" }] },
    );
    await ui.request({
      requestId: "next",
      sessionId: "s",
      planContent: `# New\n${"same\n".repeat(10)}tail\n`,
    });
    assert.match(
      await world.output(["planlatch", "show", "next", "--diff"]),
      /- # Old\n\+ # New\n( {2}same\n){3}⋯ 7 unchanged lines\n {2}tail\n.*on line 12\n┃ WHY\n/,
    );
  },
);

scenario("wide text wraps whole on a resize, with no colour and no locale", async (world) => {
  await world.connect().request({
    planContent: `# 🚀 Launch\n\n${"漢".repeat(70)}\n\n| 名前 | n |\n|---|--:|\n| é | 10 |`,
  });
  const inbox = await openInbox(world, { env: { NO_COLOR: "1", LANG: "" } });
  await inbox.step(["Enter"], /名前 │ {2}n\n.*\n.*é {4}│ 10/);
  assert.doesNotMatch(await inbox.screen("-e"), /\[(3[0-8]|9[0-7])/);
  await inbox.tmux("resize-window", "-x", "45", "-y", "20");
  await until(async () => (await inbox.screen()).match(/漢+/g).length === 4);
  assert.equal((await inbox.screen()).match(/漢/g).length, 70);
  await inbox.tmux("resize-window", "-x", "10", "-y", "3");
  await inbox.see("Needs");
  await inbox.tmux("resize-window", "-x", "80", "-y", "24");
  await inbox.step(["?"], "The keys here");
});

scenario(
  "history can be searched, and new prompt outcomes are marked until they are seen",
  async (world) => {
    const ui = await world.ui();
    for (const [requestId, planContent] of [
      ["a", "# Alpha\nwalrus"],
      ["b", "# Beta"],
    ])
      await ui.request({ requestId, planContent });
    await ui.respond("a", { approved: true });
    await ui.call("prompt.report", {
      outcome: { kind: "blocked_by_hook", prompt_kept: false, reason: "REASON" },
    });
    // Through a shell, because tmux now and then misses that its own child has exited.
    const inbox = await openInbox(world, { argv: ["sh", "-c", 'planlatch; echo "exit $?"; cat'] });
    const beside = await openInbox(world);
    await inbox.see("(1 new)");
    await beside.see("(1 new)");
    assert.doesNotMatch(
      await inbox.step(["2", "/", "walrus", "Enter"], /approved .* Alpha.*1 of 1/s),
      /Beta/,
    );
    await inbox.step(["3"], /new .*A hook blocked.*will not see it.*REASON/s);
    await inbox.step(["Tab", "BTab"], /\(1 new\).*REASON/s);
    await inbox.press("d");
    await beside.see(/3 Blocked +4/);
    await inbox.step(["q"], "exit 0");
    const again = await openInbox(world);
    assert.doesNotMatch(await again.step(["3"], "REASON"), /new/);
  },
);

scenario("deleted plans and prompt outcomes leave the lists", async (world) => {
  const ui = await world.ui();
  for (const requestId of ["first", "second"]) {
    await ui.request({ requestId, planContent: `# The ${requestId}` });
    await ui.respond(requestId, { approved: true });
  }
  await ui.call("prompt.report", { outcome: { prompt_kept: true } });
  const inbox = await openInbox(world);
  await inbox.step(["2"], /\(1 new\).*1 of 2.*The second/s);
  await world.output(["planlatch", "delete", "second"]);
  assert.doesNotMatch(await inbox.see(/1 of 1.*The first/s), /The second/);
  await world.output(["planlatch", "delete", "--before", "2100-01-01"]);
  await inbox.see(/3 Blocked +4.*Nothing has come yet/s);
});

scenario("the inbox can be suspended, and a signal ends it with its draft saved", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "p" });
  const shell = await Terminal.open(world, ["bash", "--norc"], { columns: 80, rows: 24 });
  await shell.enter("planlatch");
  await shell.see("1 of 1");
  await shell.press("C-z");
  await shell.see("Stopped");
  await shell.enter('fg; echo "exit $?"');
  await shell.see("1 of 1");
  await shell.press("Enter", "f", "Half typed");
  await shell.see("Half typed");
  await shell.press("C-c");
  await shell.see("exit 0");
  assert.deepEqual((await ui.call("draft.get", { requestId: "p" })).draft, {
    feedback: "Half typed",
  });
});

scenario("t goes to the agent's tmux pane", async (world) => {
  const inbox = await openInbox(world);
  const pane = (
    await inbox.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "echo plan | planlatch request")
  ).trim();
  await inbox.see("Inbox (1)");
  await inbox.act("t", /^/);
  await until(async () => (await inbox.tmux("display", "-p", "#{pane_id}")).trim() === pane);

  await inbox.tmux("last-window");
  await world
    .connect(world.agentSocket)
    .request({ host: hostname(), terminal: { tmuxSocket: inbox.socket, tmuxPane: pane } });
  await inbox.see("Inbox (2)");
  await inbox.step(["j"], "2 of 2");
  await inbox.act("t", "not in a tmux pane on this machine");
});

scenario("1,000 pending plans, a 5,000-line plan and one that is slow to render", async (world) => {
  const agent = world.connect();
  await agent.request({
    planContent: Array.from({ length: 5000 }, (_, i) => `- step **${i + 1}**\n`).join(""),
  });
  for (let i = 2; i < 1000; i++) agent.call("plan.request", { summary: `Plan ${i}` });
  await agent.request({ summary: "Huge", planContent: `${"word ".repeat(250_000)}\nLAST` });
  const inbox = await openInbox(world);
  await inbox.see("1 of 1000");
  await inbox.step(["Enter", "G"], "5000 - step 5000");
  await inbox.step(["/", "step 2500", "Enter"], ">2500");
  await inbox.step(["q", "G"], "1000 of 1000");
  await inbox.step(["Enter"], "Too large or slow");
  await inbox.step(["G"], "LAST");
});
