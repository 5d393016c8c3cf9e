// What the real agents send, as the page shows it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { Claude } from "../conformance/drivers/claude.mjs";
import { Codex } from "../conformance/drivers/codex.mjs";
import { OpenCode } from "../conformance/drivers/opencode.mjs";
import { inOneRun } from "../conformance/trial.mjs";
import { scenario } from "../support/world.mjs";
import { buttonNamed, see, useBrowser } from "../ui/browser.mjs";
import { commentByTouch, lineWith } from "../ui/page_work.mjs";
import { PHONE } from "../ui/phone.mjs";
import { shellHook, startClaude } from "./claude/start.mjs";
import { PLAN_MODEL, addBlockingHook, propose, startCopilot } from "./copilot/start.mjs";

const openBrowser = useBrowser();

for (const [defers, implementer] of [
  [true, "base-model"],
  [false, "plan-model"],
]) {
  scenario(`Copilot's plan is carried out by ${implementer}, as the page offers`, async (world) => {
    const { plan, model } = await propose(world, { settings: PLAN_MODEL });
    const page = await (await openBrowser(world)).openTab(`#/plan/${plan.requestId}`);
    const toggle = page.getByRole("checkbox", { name: "Defer implementation" });
    assert.equal(await toggle.isChecked(), true);
    await toggle.setChecked(defers);
    await buttonNamed(page, "Approve").click();
    assert.equal((await model.after("exit")).model, implementer);
    await see(page, "It was approved");
  });
}

const BLOCKED = {
  "claude-code": (world) => {
    const hook = shellHook(`echo '{"decision":"block","reason":"Not TODAY"}'`);
    return startClaude(world, {
      settings: { hooks: { UserPromptSubmit: hook } },
      mode: "default",
      prompt: "FORBIDDEN words",
    });
  },
  copilot: (world) => {
    addBlockingHook(world);
    return startCopilot(world, { flags: [], prompt: "FORBIDDEN words" });
  },
};

for (const [agent, start] of Object.entries(BLOCKED)) {
  scenario(`a prompt that ${agent}'s hook blocks shows with its reason`, async (world) => {
    const page = await (await openBrowser(world)).openTab();
    await start(world);
    await page.getByRole("link", { name: "Blocked 1 new" }).click();
    const row = await page.locator(".row.prompt").textContent();
    for (const part of [
      "A hook blocked",
      "will not see it",
      agent,
      "session ",
      "Not TODAY",
      "FORBIDDEN words",
    ])
      assert.ok(row.includes(part), `${part} is not in:\n${row}`);
    await buttonNamed(page, "Copy").waitFor();
  });
}

/** The agent's step that writes a line to total.js, and a wait for that which allows what it asks. */
function writing(trial, line) {
  const { agent, world } = trial;
  const path = world.path("project/total.js");
  const isDone = () => existsSync(path) && readFileSync(path, "utf8").includes(line);
  return {
    step: agent.commandStep(`echo '${line}' > total.js`),
    async allow() {
      await trial.until(async () => isDone() || (await agent.shows("permission")));
      if (!isDone()) await agent.allow();
      await trial.until(isDone);
    },
  };
}

for (const Driver of [Claude, Codex, OpenCode]) {
  class InRepository extends Driver {
    async prepare() {
      await this.world.output(["git", "init", "-q"]);
      await super.prepare();
    }
  }
  inOneRun(Driver.name, InRepository, (trying) =>
    trying("a comment from a phone reaches the model, and its fix is shown", async (trial) => {
      const { agent, model, world } = trial;
      const page = await (await openBrowser(world, PHONE)).openTab();
      const [first, fix] = [writing(trial, "gross(items)"), writing(trial, "net(items)")];
      await agent.setPlanning(true);
      model.on(agent.approved, [...(agent.stepsAfterApproval ?? []), first.step]);
      await trial.say(agent.planSteps("# Totals\n\n1. Write `total.js`\n"));
      await page.locator("a.row", { hasText: "Totals" }).tap();
      await page.getByRole("button", { name: /^Approve/ }).tap();
      await first.allow();

      await page.getByRole("link", { name: "Inbox" }).first().tap();
      await page.locator("a.row", { hasText: "1 file +1 -0" }).tap();
      await see(page, "since the plan was approved");
      assert.deepEqual(await page.locator(".file .badge").allTextContents(), ["in the plan"]);
      model.on(/Use the NET price/, [fix.step]);
      await commentByTouch(page, ["gross(items)"], "Use the NET price.");
      await buttonNamed(page, "Reply with 1 comment").tap();
      await trial.hears(/On line 1 of "total.js".*\n```\ngross\(items\)\n```\nUse the NET price/);
      await fix.allow();

      await see(page, "your last reply · lines changed");
      await lineWith(page, "net(items)").waitFor();
    }),
  );
}
