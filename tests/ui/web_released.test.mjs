// `planlatch web` beside the released version.
import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../support/until.mjs";
import { releasedBin, requireReleasedBuild, scenario } from "../support/world.mjs";
import { buttonNamed, feedbackField, see, startWeb, useBrowser } from "./browser.mjs";
import { promptReports } from "./sample_plans.mjs";
import { openStream, resultOf } from "./web_http.mjs";

requireReleasedBuild();

const openBrowser = useBrowser();
const PLAN = { sessionId: "s", agent: "a", canEdit: true, canDefer: true };

async function startReleasedWeb(world) {
  const web = world.start([join(releasedBin, "planlatch-web"), "web"]);
  await until(() => web.out.endsWith("\n"));
  return { url: web.out.trim() };
}

/** Members may have been added, at any depth. */
function assertHolds(now, released, path) {
  // This one sentence for people named a choice by the protocol's word.
  if (released === "As autopilot, with parallel subagents.") return assert.ok(now, path);
  if (typeof released !== "object" || released === null) return assert.equal(now, released, path);
  if (Array.isArray(released)) assert.equal(now?.length, released.length, path);
  for (const [name, value] of Object.entries(released)) {
    assertHolds(now?.[name], value, `${path}.${name}`);
  }
}

scenario("every route gives all that it gave in the released version", async (world) => {
  const ui = await world.ui();
  await ui.request({ ...PLAN, requestId: "p", planContent: "# Plan\n\n- one\n" });
  const comments = [{ startLine: 3, endLine: 3, text: "more" }];
  await ui.respond("p", { approved: false, feedback: "No." }, { comments });
  await ui.request({ ...PLAN, requestId: "q", planContent: "# Plan\n\n- one\n- **two**\n" });
  await ui.call("draft.save", { requestId: "q", baseVersion: 0, draft: { comments } });
  const { id: through } = await ui.call("prompt.report", promptReports[0]);
  await ui.call("prompt.markSeen", { through });
  const servers = [await startWeb(world), await startReleasedWeb(world)];

  for (const [name, params] of [
    ["list", { state: "all" }],
    ["prompts", {}],
    ["open", { requestId: "q" }],
    ["plan", { requestId: "p" }],
    ["compare", { requestId: "q", editedPlan: "# Mine\n" }],
    ["draft.get", { requestId: "q" }],
  ]) {
    const [now, released] = await Promise.all(servers.map((web) => resultOf(web, name, params)));
    // How Markdown is cut into spans and markers is between the server and its own page.
    if (released.text) released.text.blocks = released.text.blocks.map(({ kind }) => ({ kind }));
    assertHolds(now, released, name);
  }
  const snapshots = servers.map(async (web) => {
    const stream = await openStream(web);
    return JSON.parse(await until(() => stream.text.match(/^data: (.*)\n/m)?.[1]));
  });
  assertHolds(...(await Promise.all(snapshots)), "events");
});

scenario("changes are taken as the released page sends them, with no digest", async (world) => {
  const [ui, web] = [await world.ui(), await startWeb(world)];
  await ui.request({ ...PLAN, requestId: "p" });
  await resultOf(web, "draft.save", { requestId: "p", baseVersion: 0, draft: { feedback: "Hm." } });
  const { result } = await ui.request({ ...PLAN, requestId: "q" });
  await resultOf(web, "draft.carry", { from: "p", into: "q" });
  assert.deepEqual((await ui.call("draft.get", { requestId: "q" })).draft, { feedback: "Hm." });
  const { createdAt } = await resultOf(web, "plan", { requestId: "q" });
  const answer = { requestId: "q", createdAt, response: { approved: true } };
  assert.deepEqual(await resultOf(web, "answer", answer), { success: true });
  assert.equal((await result).response.approved, true);
});

scenario("a session's address with no host still opens its plan", async (world) => {
  const [ui, { openTab }] = [await world.ui(), await openBrowser(world)];
  await ui.request({ ...PLAN, host: "laptop", planContent: "# From the laptop" });
  await see(await openTab("#/session/control/a/s"), "From the laptop");
});

scenario(
  "the page reviews a plan of a daemon that has not been restarted since the upgrade",
  async (world) => {
    await world.startDaemon([], [], releasedBin);
    const agent = world.start(["planlatch", "request", "--id", "p"], { input: "# Plan\n" });
    const page = await (await openBrowser(world)).openTab();
    await page.getByRole("link", { name: "Plan project" }).click();
    await feedbackField(page).fill("Go on.");
    await see(page, "Draft saved");
    await buttonNamed(page, "Approve with notes").click();
    const { status, out } = await agent.done;
    assert.equal(status, 0);
    assert.match(out, /Go on\./);
  },
  { daemon: false },
);
