// doctor says ok only when an item would arrive.
import assert from "node:assert/strict";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { scenario } from "../support/world.mjs";

const setup = (world, agent) => world.output(["planlatch", "setup", "--no-service", agent]);

for (const [agent, file, settings, cause] of [
  ["claude", "project/.claude/settings.local.json", { disableAllHooks: true }, /disableAllHooks/],
  ["claude", "project/.claude/settings.json", { disableAllHooks: true }, /disableAllHooks/],
  ["copilot", "home/.copilot/settings.json", { extensions: { mode: "disabled" } }, /mode/],
  ["gemini", "project/.gemini/settings.json", { hooksConfig: { enabled: false } }, /enabled/],
  ["gemini", "home/.gemini/settings.json", { hooksConfig: { disabled: ["planlatch"] } }, /lists/],
  ["gemini", "home/.gemini/settings.json", "\uFEFF{}", /byte order mark/],
  ["qwen", "home/.qwen/settings.json", '{"a": 1,}', /trailing comma/],
  ["qwen", "project/.qwen/settings.json", { disableAllHooks: true }, /disableAllHooks/],
]) {
  scenario(`${agent} is broken by ${JSON.stringify(settings)} in ${file}`, async (world) => {
    world.write(file, settings);
    await setup(world, agent);
    const { status, out } = await world.cli("doctor");
    assert.equal(status, 1);
    assert.match(out.match(/^broken.*/m)[0], cause);
  });
}

scenario("a stronger file of settings overrules a weaker one", async (world) => {
  world.write("home/.claude/settings.json", { disableAllHooks: true });
  world.write("project/.claude/settings.local.json", { disableAllHooks: false });
  await setup(world, "claude");
  assert.match(await world.output(["planlatch", "doctor"]), /^ok +claude-code/m);
});

scenario("an organisation that allows only its own hooks breaks Claude", async (world) => {
  await setup(world, "claude");
  world.write("etc/claude-code/managed-settings.d/a.json", { allowManagedHooksOnly: true });
  const script = `mount --bind ${world.path("etc")} /etc && planlatch doctor`;
  const { out } = await world.run(["unshare", "-rm", "sh", "-c", script]);
  assert.match(out, /^broken +claude-code: allowManagedHooksOnly is true/m);
});

scenario("a folder that Gemini distrusts is broken", async (world) => {
  await setup(world, "gemini");
  world.write("home/.gemini/trustedFolders.json", { [world.dir]: "DO_NOT_TRUST" });
  assert.match((await world.cli("doctor")).out, /^broken +gemini: .*distrusts/m);
});

scenario("OpenCode is ok only with its flag", async (world) => {
  await setup(world, "opencode");
  const doctor = (env) => world.output(["planlatch", "doctor"], { env });
  assert.match(await doctor(), /^note +opencode: plans arrive only/m);
  assert.doesNotMatch(await doctor(), /^ok +opencode/m);
  assert.match(await doctor({ OPENCODE_EXPERIMENTAL_PLAN_MODE: "1" }), /^ok +opencode/m);
});

scenario("a version that was not tested gets a note, and no refusal", async (world) => {
  world.write("bin/qwen", "#!/bin/sh\necho 'Qwen 9.8.7.'", 0o755);
  world.env.PATH += `:${world.path("bin")}`;
  await setup(world, "qwen");
  const out = await world.output(["planlatch", "doctor"]);
  assert.match(out, /^ok +qwen.*\nnote +qwen: this is version 9\.8\.7, .* tested with \d/m);
});

scenario("the trial leaves nothing behind, and starts no script for plans", async (world) => {
  const ui = await world.ui();
  assert.match(await world.output(["planlatch", "doctor"]), /^ok +store/m);
  assert.deepEqual((await ui.call("item.list", { state: "all" })).items, []);
  assert.ok(!(await ui.announced()).some((line) => line.startsWith("plan.")));
});

scenario("a store with a zeroed page is broken", async (world) => {
  await world.stopDaemon();
  const store = join(world.stateDir, "planlatch.db");
  const query = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size";
  const offset = await world.output(["sqlite3", store, `${query} WHERE name = 'item_texts'`]);
  const file = openSync(store, "r+");
  writeSync(file, Buffer.alloc(512), 0, 512, Number(offset));
  closeSync(file);
  await world.startDaemon();
  const { status, out } = await world.cli("doctor");
  assert.equal(status, 1);
  assert.match(out, /^broken +store: .*malformed/m);
});
