// Plans as agents really write them, and what has changed between revisions.
import assert from "node:assert/strict";
import { scenario } from "../../support/world.mjs";
import { becomes, buttonNamed, draftBecomes, see, showTab, useBrowser } from "../browser.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const revision = (requestId, planContent) => ({
  requestId,
  planContent,
  agent: "a",
  sessionId: "s",
  canEdit: true,
});
const textsOf = (page, selector) => page.locator(selector).allInnerTexts();

const UNTIDY = `---
name: keys
isProject: false
---

# Rotate the keys

**Owner:** platform
**Risk:** low

> [!WARNING]
> Old tokens stop working.

| step | note |
|---|---|
| one | first<br>second |

- [x] back up
- [ ] rotate

\`\`\`python
def rotate():
    return "new"
\`\`\`
`;

for (const [name, end] of Object.entries({ LF: "\n", CRLF: "\r\n", CR: "\r" })) {
  scenario(
    `front matter, labels, alerts, breaks, checklists and code, with ${name}`,
    async (world) => {
      const ui = await world.ui();
      await ui.request({ requestId: "p", planContent: UNTIDY.replaceAll("\n", end) });
      const page = await (await openBrowser(world)).openTab();
      await page.getByRole("link", { name: /^Rotate the keys/ }).click();
      await see(page.locator("pre.front"), "isProject: false");
      assert.deepEqual(await textsOf(page, ".rendered :is(h1, h2)"), ["Rotate the keys"]);
      const [owner, risk] = [
        await page.getByText("Owner:").boundingBox(),
        await page.getByText("Risk:").boundingBox(),
      ];
      assert.ok(risk.x === owner.x && risk.y > owner.y, "the labels share a line");
      assert.equal(await page.locator("blockquote .alert.warning").count(), 1);
      assert.deepEqual(await textsOf(page, "td"), ["one", "first\nsecond"]);
      for (const [label, isChecked] of [
        ["Done", true],
        ["To do", false],
      ])
        assert.equal(await page.getByRole("checkbox", { name: label }).isChecked(), isChecked);
      const coloured = (colour) =>
        page.evaluate(
          (colour) =>
            [...(CSS.highlights.get(colour) ?? [])].map((range) =>
              range.startContainer.data.slice(range.startOffset, range.endOffset),
            ),
          colour,
        );
      await becomes(() => coloured("keyword"), ["def", "return"]);
      assert.deepEqual(await coloured("string"), ['"new"']);
    },
  );
}

scenario(
  "a summary of bullets gives way to the heading, and a new plan starts afresh",
  async (world) => {
    const ui = await world.ui();
    await ui.request(revision("old", "# Something else"));
    await ui.respond("old", { approved: true });
    await ui.request({
      ...revision("new", "# Retry uploads\n\nText"),
      summary: "- Retry policy\n- Add tests",
    });
    const page = await (await openBrowser(world)).openTab();
    await becomes(() => textsOf(page, ".row-title, .row .badge"), ["Retry uploads", "plan"]);
    await page.locator("a.row").click();
    await see(page.locator(".summary"), "Add tests");
    assert.deepEqual(await page.getByRole("tab").allInnerTexts(), ["Plan", "Source", "Edit"]);
    assert.match((await world.cli("list")).out, /Retry uploads/);
  },
);

scenario(
  "Changes starts from the last answer, or from my edit, and marks the words",
  async (world) => {
    const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
    const keep = (time) => `# Cache\n\nKeep entries for ${time}, then evict them.\n`;
    await ui.request(revision("1", keep("ever")));
    await ui.respond("1", { approved: false, feedback: "Too long" });
    await ui.request(revision("2", keep("days")));
    await ui.request(revision("3", keep("hours")));
    const page = await openTab("#/plan/3");
    await see(page, "Changes since revision 1");
    assert.deepEqual(await textsOf(page, ".line mark"), ["ever", "hours"]);

    await showTab(page, "Edit");
    await page.getByLabel("Plan text").fill(keep("seconds"));
    await draftBecomes(ui, { editedPlan: keep("seconds") }, "3");
    await ui.request(revision("4", keep("minutes")));
    await buttonNamed(page, "Open revision 4").click();
    await see(page, "Changes since your edit");
    await page.reload();
    await see(page, "Changes since your edit of revision 3");
    assert.deepEqual(await textsOf(page, ".line mark"), ["seconds", "minutes"]);
    await see(page, "Your edit of revision 3 was never sent.");
    await buttonNamed(page, "See the edit").click();
    assert.equal(await page.getByLabel("Plan text").inputValue(), keep("seconds"));
    assert.match(await page.locator(".ending").innerText(), /Ended (just now|\d+ ?s)/);
  },
);
