// What the real agents send, as the page shows it.
import assert from "node:assert/strict";
import { scenario } from "../support/world.mjs";
import { buttonNamed, see, useBrowser } from "../ui/browser.mjs";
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
