// Texts that only the daemon's memory has: a blocked prompt's, and a permission prompt's preview.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { permission } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { buttonNamed, see, useBrowser } from "./browser.mjs";
import { openInbox } from "./inbox.mjs";

const openBrowser = useBrowser();
const LONG = `${"word ".repeat(1000)}needle`;
const block = (peer, prompt) =>
  peer.call("prompt.report", { agent: "a", prompt, outcome: { prompt_kept: false } });

scenario("the page lists a prompt's start, and copies, finds and shows all", async (world) => {
  await block(world.connect(), LONG);
  const { context, openTab } = await openBrowser(world);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const page = await openTab("#/prompts?q=needle");
  await buttonNamed(page, "Copy").click();
  await see(page, "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), LONG);
  assert.ok((await page.locator("blockquote").textContent()).length <= 2048);
  await buttonNamed(page, "… Show all of it").click();
  await see(page, "needle");
});

scenario("the terminal inbox holds little of large prompts, and copies all", async (world) => {
  const agent = world.connect();
  const resident = async (inbox) =>
    Number(readFileSync(`/proc/${await inbox.pid()}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]);
  const before = await resident(await openInbox(world));
  for (let count = 0; count < 30; count++) await block(agent, "x".repeat(1e6));
  await block(agent, LONG);
  const inbox = await openInbox(world);
  await inbox.tmux("set", "-s", "set-clipboard", "on");
  await inbox.step(["3", "y"], "clipboard");
  assert.equal(await inbox.tmux("show-buffer"), LONG);
  assert.ok((await resident(inbox)) - before < 15_000);
});

scenario("watch gives a script the whole of a prompt that it had missed", async (world) => {
  const watch = world.start(["planlatch", "watch", "--json"]);
  await world.connect().request({ requestId: "p" });
  await until(() => watch.out);
  watch.kill("SIGSTOP");
  await world.stopDaemon();
  await world.startDaemon();
  await block(world.connect(), LONG);
  watch.kill("SIGCONT");
  await until(() => watch.out.includes(LONG));
  watch.kill();
});

scenario("every view says when a prompt's text has gone, and gives its id", async (world) => {
  const { id } = await block(world.connect(), "secret");
  await world.stopDaemon();
  await world.startDaemon();
  const gone = `Prompt ${id}. Its text is no longer kept.`;
  assert.ok((await world.output(["planlatch", "prompts"])).includes(gone));
  await (await openInbox(world)).step(["3"], gone);
  await see(await (await openBrowser(world)).openTab("#/prompts"), gone);
});

scenario("every view shows a preview for as long as its item waits", async (world) => {
  const ui = await world.ui();
  const preview = "@@ -1 +1 @@\n-OLD\n+new\n";
  await ui.ask(permission({ requestId: "p", preview }, { format: "text", detail: "sent" }));
  assert.match(await world.output(["planlatch", "show", "p"]), /│ -OLD\n +│ \+new/);
  const inbox = await openInbox(world);
  await inbox.see("│ -OLD");
  await inbox.step(["Enter"], /│ -OLD.*f deny with feedback/s);
  const page = await (await openBrowser(world)).openTab("#/item/p");
  assert.equal(await page.locator(".detail .removed").textContent(), "-OLD");
  await ui.call("item.answer", { requestId: "p", answer: { allowed: false } });
  await inbox.see("│ sent");
  await page.locator(".detail", { hasText: /^sent$/ }).waitFor();
});
