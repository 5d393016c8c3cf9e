// The page's main flows, in the other two browser engines.
import assert from "node:assert/strict";
import { question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import { becomes, startWeb } from "../browser.mjs";
import { engineNames, startEngine } from "../webdriver.mjs";

const planWith = (step) => ({
  agent: "a",
  sessionId: "s",
  canEdit: true,
  planContent: `# Add a cache\n\n- ${step}\n\n\`\`\`js\nconst hits = 0;\n\`\`\`\n`,
});

for (const name of engineNames) {
  scenario(
    `${name}: comment, outage, reject, changes, edit, approve, answer, search`,
    async (world) => {
      const [ui, web, page] = [
        await world.ui(),
        await startWeb(world),
        await startEngine(world, name),
      ];
      await page.goTo(web.url);
      await page.see("Nothing is waiting");
      const first = await ui.request(planWith("keep it forever"));
      await page.click("a.row", "Add a cache");
      await page.click('.gutter[data-number="3"]');
      await page.type(".card textarea", "Too long");
      await page.click("button", "Done");
      await page.see("Draft saved");
      await becomes(() => page.run("CSS.highlights.get('keyword').size"), 1);

      await web.stop();
      await page.type(".answer-form textarea", "Nearly");
      await page.see("Draft kept in this browser");
      await startWeb(world);
      await page.see("Draft saved");
      assert.equal(await page.run("location.pathname"), "/");
      await page.reload();
      await page.click("button", "Request changes");
      assert.match((await first.result).response.feedback, /^Nearly.*keep it forever.*Too long$/s);

      const second = await ui.request(planWith("keep it briefly"));
      await page.click("button", "Open revision 2");
      await page.see("Changes since revision 1");
      await page.click("[role=tab]", "Edit");
      await page.type(".editor textarea", "MINE");
      await page.click("button", "Approve edited plan");
      assert.equal(
        (await second.result).editedPlan.replace("MINE", ""),
        planWith("keep it briefly").planContent,
      );

      const asked = await ui.ask(question());
      await page.click("button", "Next item");
      await page.click("label", "Redis");
      await page.click("button.good");
      assert.deepEqual((await asked.result).answer, { answers: [{ selected: ["Redis"] }] });
      await page.click("nav a", "History");
      await page.type("input[type=search]", "forever");
      await becomes(
        () =>
          page.run(
            "[...document.querySelectorAll('a.row')].map((row) => /rejected/.test(row.textContent))",
          ),
        [true],
      );
    },
  );
}
