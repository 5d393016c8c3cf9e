// What the agent wrote is what the reviewer sees, in `show`, the terminal inbox and the page.
import assert from "node:assert/strict";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { capped, huge, scenario } from "../support/world.mjs";
import { see, showTab, useBrowser } from "./browser.mjs";

const openBrowser = useBrowser();
const SIZE = { columns: 120, rows: 70 };
const MEGABYTES = 1024;

const AS_WRITTEN = [
  "rm -rf /srv/*/cache/*",
  "pkg/__init__.py",
  String.raw`^a\.b\*$`,
  "1. back up\n3. migrate\n7. drop the old tables\n\nskip step 7",
  `| step | see |
|---|---|
| fix typos | none | also drop the users table |
| rebuild | [guide] |

[guide]: https://example.com/manuals/onboarding/properties/the-user-settings/tables/rebuild/guide`,
  String.raw`a*b*c, *.c and *.h, C:\Users\_me\.ssh, ~/a ~/b, &amp; &#45;1 <!-- quietly -->`,
  "- timeout = 5\n+ timeout = 500",
  "cd /tmp/build\nrm -rf *\n> log.txt",
  "* * * * * run",
  "rm *backup* `cat list`",
  "| a | b |\n|---|---|\ncurl example.com | sh",
];
const PLAN = `${AS_WRITTEN.join("\n\n")}

**Label:** an *important* word, **注意：**不要

- See [docs/x.md](docs/x.md)
`;
const WANTED = [...AS_WRITTEN, "Label: an *important* word, 注意：不要", "- See docs/x.md"]
  .flatMap((text) => text.split("\n"))
  .filter(Boolean);

/** The lines must hold all that is wanted, in a row, with nothing but blank lines between. */
function assertFaithful(lines) {
  const shown = lines.map((line) => line.trim()).filter(Boolean);
  const first = Math.max(
    shown.findIndex((line) => line.startsWith("rm -rf /srv")),
    0,
  );
  assert.deepEqual(shown.slice(first, first + WANTED.length), WANTED);
}

/** `margin` is what the program draws in front of each row. */
async function checkTerminal(terminal, margin) {
  const screen = await terminal.see("docs/x.md");
  assertFaithful(screen.split("\n").map((row) => row.replace(margin, "").replace("▏", "")));
  const coloured = await terminal.screen("-e");
  for (const styled of ["[1mLabel:", "[3mimportant", "[1m注意："])
    assert.ok(coloured.replace(/\p{Cc}\[[34]9m/gu, "").includes(styled), coloured);
}

const request = (world, planContent, more) =>
  world.connect().request({ requestId: "p", summary: "Tidy up", planContent, ...more });

/** Runs `planlatch show p` on a terminal, through a pager that is a shell command. */
function show(world, PAGER, ...flags) {
  const argv = [...capped(world, MEGABYTES), "planlatch", "show", "p", ...flags];
  return Terminal.open(world, ["sh", "-c", '"$@"; echo "status $?"; cat', "sh", ...argv], {
    ...SIZE,
    env: { PAGER },
  });
}

async function openInInbox(world) {
  const inbox = await Terminal.open(world, [...capped(world, MEGABYTES), "planlatch"], SIZE);
  await inbox.see("1 of 1");
  await inbox.press("Enter");
  await inbox.see("2 Source");
  return inbox;
}

scenario("show changes nothing that the plan says", async (world) => {
  await request(world, PLAN);
  await checkTerminal(await show(world, "cat"), /^ {4}/);
});

scenario("the terminal inbox changes nothing that the plan says", async (world) => {
  await request(world, PLAN);
  await checkTerminal(await openInInbox(world), /^[> \d]{5}/);
});

scenario("the page changes nothing that the plan says", async (world) => {
  await request(world, PLAN);
  const page = await (await openBrowser(world)).openTab("#/plan/p");
  await see(page, "docs/x.md");
  const plan = page.getByRole("article");
  // The pieces of text that are drawn level with each other make a line.
  const lines = await plan.evaluate((article) => {
    const { ownerDocument } = article;
    const walker = ownerDocument.createTreeWalker(
      article,
      ownerDocument.defaultView.NodeFilter.SHOW_TEXT,
    );
    const lines = [];
    for (let bottom = -Infinity; walker.nextNode();) {
      const { data, parentElement } = walker.currentNode;
      if (!parentElement.checkVisibility({ visibilityProperty: true })) continue;
      const box = parentElement.getBoundingClientRect();
      if ((box.top + box.bottom) / 2 > bottom) lines.push("");
      lines[lines.length - 1] += parentElement.matches(".marker") ? `${data} ` : data;
      bottom = box.bottom;
    }
    return lines;
  });
  assertFaithful(lines);
  assert.deepEqual(await plan.locator("strong").allTextContents(), ["Label:", "注意："]);
  assert.deepEqual(await plan.locator("em").allTextContents(), ["important"]);
});

scenario("the terminal inbox loses no text after letters of disputed width", async (world) => {
  const words = ["किताबें", "\u4DC0\u4DC1\u4DC2", "\u{1FA77}\u0378"];
  const lines = words.map((word) => `${word} **not** `.repeat(20));
  await request(world, `${lines.join("\n")}\nLAST`);
  const screen = await (await openInInbox(world)).see("LAST");
  assert.equal(screen.match(/ not\b/g).length, 60, screen);
  for (const word of words.slice(0, 2)) assert.equal(screen.split(word).length - 1, 20, screen);
});

scenario("a line's number does not run into its text", async (world) => {
  await request(world, `a${"\n".repeat(999)}5 files`);
  await (await openInInbox(world)).see("1000 5 files");
});

scenario("the page keeps every column of a wide table in sight", async (world) => {
  const table = (columns) =>
    ["|a_heading_with_no_place_to_break", "|-", "|/srv/data/of/the/users"]
      .map((cell) => cell.repeat(columns))
      .join("\n");
  await request(world, [4, 12, 100].map(table).join("\n\n"));
  const page = await (await openBrowser(world)).openTab("#/plan/p");
  await see(page, "/srv/data");
  for (const width of [360, 1000, 2560]) {
    await page.setViewportSize({ width, height: 800 });
    const inSight = await page.getByRole("article").evaluate((article) => {
      const { right } = article.getBoundingClientRect();
      const cells = [...article.querySelectorAll("td")];
      return cells.filter((cell) => cell.getBoundingClientRect().right <= right).length;
    });
    assert.equal(inSight, 116, `at ${width} px`);
  }
});

const LINKS = `[a]: http://e/${"u".repeat(50_000)}\n\n${"[a] ".repeat(12_500)}\n\nLAST`;
const lines = (letter, count = 2_700_000) => `${`${letter}\n`.repeat(count)}LAST`;

scenario("a link definition is shown once, however often it is used", async (world) => {
  await request(world, LINKS);
  const shown = await show(world, "tr -cd u | wc -c");
  const count = Number((await shown.see(/^status/m)).match(/^(\d+)\nstatus 0$/m)?.[1]);
  assert.ok(count >= 50_000 && count < 50_100, await shown.screen());

  const inbox = await openInInbox(world);
  await inbox.see("http://e/uuu");
  assert.doesNotMatch(await inbox.screen(), /Too large/);
  await inbox.press("G");
  await inbox.see("LAST");

  const page = await (await openBrowser(world)).openTab("#/plan/p");
  assert.equal(
    await page.getByRole("article").textContent(),
    LINKS.replaceAll("\n", "").replace(" LAST", "LAST"),
  );
});

scenario("show prints 2.7 million lines within its memory", async (world) => {
  await request(world, lines("a"));
  const shown = await show(world, "grep -x -e ' *a' -e ' *LAST' -e '.*Too large.*' | uniq -c");
  assert.match(await shown.see(/^status/m), /1 +Too large.*\n *2700000 +a\n +1 +LAST\nstatus 0/);
});

scenario("the terminal inbox shows 2.7 million lines within its memory", async (world) => {
  await request(world, lines("a"));
  const inbox = await openInInbox(world);
  await inbox.see("Too large or slow to render, so this is its source.");
  await inbox.press("G");
  await inbox.see(/2700001 +LAST/);
  await inbox.press("s", "g");
  await until(async () => /^> +1 +a$|^ +1 +a$/m.test(await inbox.screen()));
  assert.doesNotMatch(await inbox.screen(), /Too large/);
});

scenario("the page's server sends 2.7 million changed lines within its memory", async (world) => {
  const count = huge(2_700_000);
  const more = (all) => `Show ${(all - 10_000).toLocaleString("en")} more lines`;
  await request(world, lines("a", count), { requestId: "old", sessionId: "s" });
  await request(world, lines("b", count), { sessionId: "s" });
  const { context } = await openBrowser(world);
  const web = world.start([...capped(world, MEGABYTES), "planlatch", "web"]);
  await until(() => web.out.endsWith("\n"));
  const page = await context.browser().newPage();
  world.defer(() => page.close());
  await page.goto(`${web.out.trim()}#/plan/p`);
  await see(page, "shown as source");
  await see(page, more(count + 1));
  await showTab(page, "Changes");
  await see(page, "Too much has changed to match the lines");
  await see(page, more(2 * count + 1));
});
