// The terminal inbox among many agents: where the cursor goes, what it finds, and how it reads.
import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { Terminal } from "../../support/terminal.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox } from "../inbox.mjs";

const plan = (requestId, planContent, more) => ({
  requestId,
  planContent,
  agent: "a",
  sessionId: requestId[0],
  ...more,
});
const columnsOf = (text) =>
  [...new Intl.Segmenter().segment(text)].reduce(
    (sum, { segment }) => sum + (/\p{RGI_Emoji}/v.test(segment) ? 2 : 1),
    0,
  );

scenario(
  "a revision takes its plan's place and the cursor, and opens on Changes",
  async (world) => {
    const ui = await world.ui();
    await ui.request(plan("a1", "# Mine\n\nslow\n"));
    await ui.request(plan("b1", "# Another's"));
    const inbox = await openInbox(world);
    await inbox.step(["Enter"], "a approve");
    await inbox.write("f", "Faster");
    await inbox.answer("r");
    await ui.request(plan("a2", "# Mine again\n\nfast\n"));
    await inbox.see(/Mine again.*\n.*Another's/);
    await inbox.step(["Enter"], /- slow.*\+ fast/s);
  },
);

scenario(
  "a wide terminal has the list beside the item, and prose of a readable width",
  async (world) => {
    await (await world.ui()).request(plan("a", `# Wide\n\n${"word ".repeat(200)}`));
    const inbox = await openInbox(world, { columns: 200, rows: 50 });
    for (const keys of [[], ["Enter"]]) {
      const screen = await inbox.step(keys, keys.length ? "a approve" : "word word");
      const runs = [...screen.matchAll(/(word )+word/g)];
      assert.ok(runs.length > 5 && runs.every(([run]) => run.length <= 100), screen);
      assert.ok(
        screen
          .split("\n")
          .every((line) => !line.includes("word word") || line.indexOf("word") > 40),
        screen,
      );
    }
  },
);

scenario("a new plan rings the bell and sets the title", async (world) => {
  const inbox = await openInbox(world);
  await inbox.tmux("new-window", "cat");
  await (await world.ui()).request({});
  const flags = () => inbox.tmux("display", "-p", "-t", ":0", "#{window_bell_flag} #{pane_title}");
  await until(async () => /^1 \(1\) planlatch/.test(await flags()), flags);
});

scenario("search finds a project, and my own comments", async (world) => {
  const ui = await world.ui();
  await ui.request(plan("a", `# First\n${"\n- step".repeat(80)}`, { cwd: "/src/shop" }));
  await ui.request(plan("b", "# Second", { cwd: "/src/blog" }));
  const draft = { comments: [{ startLine: 70, endLine: 70, text: "a needle of mine" }] };
  await ui.call("draft.save", { requestId: "a", baseVersion: 0, draft });
  const inbox = await openInbox(world);
  assert.doesNotMatch(await inbox.step(["/", "shop", "Enter"], "1 of 1"), /Second/);
  await inbox.step(["Enter"], "a approve");
  await inbox.step(["/", "needle", "Enter"], "a needle of mine");
});

scenario(
  "inbox ID opens that plan, jump shows its pane, and --host narrows the list",
  async (world) => {
    const [ui, tmux] = [await world.ui(), await Terminal.open(world, ["cat"])];
    const tmuxPane = (await tmux.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "cat")).trim();
    await ui.request(plan("far-plan", "# Far", { host: "far" }));
    const actions = ["interactive", "autopilot", "exit_only"];
    await ui.request(
      plan("near-plan", "# Near", { terminal: { tmuxSocket: tmux.socket, tmuxPane }, actions }),
    );
    const inbox = await Terminal.open(world, ["planlatch", "inbox", "near"]);
    await inbox.see(/Near.*a approve.* t \w+/s);
    await inbox.press("a");
    assert.doesNotMatch(await inbox.see("don't implement yet"), /exit_only|autopilot/);

    await world.output(["planlatch", "jump", "near"]);
    assert.equal((await tmux.tmux("display", "-p", "#{pane_id}")).trim(), tmuxPane);
    assert.equal((await world.cli("jump", "far-plan")).status, 1);
    assert.deepEqual(
      (await world.json("list", "--host", "far")).map(({ summary }) => summary),
      ["Far"],
    );
    assert.doesNotMatch(
      await (await openInbox(world)).step(["/", "host:far", "Enter"], "1 of 1"),
      /Near/,
    );
  },
);

scenario("a table's columns are straight beside emoji", async (world) => {
  const cells = ["⚠️ risk", "👩‍💻 owner", "plain"];
  await (
    await world.ui()
  ).request(plan("p", `| a | b |\n|-|-|\n${cells.map((cell) => `| ${cell} | END |\n`).join("")}`));
  const shown = await Terminal.open(world, [
    "sh",
    "-c",
    "script -qc 'PAGER=cat planlatch show p' out.txt; echo shown",
  ]);
  await shown.see("shown");
  const rows = stripVTControlCharacters(world.read("project/out.txt")).match(/^.*END/gm);
  assert.equal(rows.length, 3);
  assert.equal(new Set(rows.map(columnsOf)).size, 1, rows.join("\n"));
});
