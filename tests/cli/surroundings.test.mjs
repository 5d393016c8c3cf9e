// The commands in odd surroundings.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { scenario } from "../support/world.mjs";

const EVENT = '{"hook_event_name":"Stop"}';

scenario("a bare planlatch that is run as a hook prints nothing", async (world) => {
  await world.connect().request({ summary: "Another project's SECRET" });
  const file = world.write("event.json", EVENT);
  assert.equal(await world.output(["planlatch"], { input: EVENT }), "");
  for (const script of [`planlatch <${file}`, `(sleep 0.1; cat ${file}) | planlatch`])
    assert.equal(await world.output(["sh", "-c", script]), "");
  const loop = "printf 'a\\nb\\n' | while read -r line; do planlatch; done";
  assert.equal((await world.output(["sh", "-c", loop])).match(/SECRET/g).length, 2);
});

scenario(
  "with no XDG_RUNTIME_DIR, the daemon in the user's standard folder is found",
  async (world) => {
    // As a user who has no folder in /tmp from before.
    const script = `mount -t tmpfs none /run && mkdir -p /run/user/54321 &&
      mount --bind ${world.path("run")} /run/user/54321 &&
      env -u XDG_RUNTIME_DIR unshare --map-user=54321 planlatch status`;
    world.defer(() => rmSync("/tmp/planlatch-54321", { recursive: true, force: true }));
    const out = await world.output(["unshare", "-rm", "sh", "-c", script]);
    assert.match(out, /running at \/run\/user\/54321\/planlatch\/control\.sock/);
  },
);

scenario("PLANLATCH_HOST names this machine, so its plans are local", async (world) => {
  const env = { PLANLATCH_HOST: "desk" };
  const terminal = { tmuxSocket: world.path("no-tmux"), tmuxPane: "%1" };
  await world.connect().request({ requestId: "here", host: "desk", terminal });
  const jump = async (env) => (await world.run(["planlatch", "jump", "here"], { env })).err;
  assert.match(await jump(env), /tmux could not go/);
  assert.match(await jump(), /not in a tmux pane on this machine/);
});

scenario(
  "status --count with no daemon fits a status bar",
  async (world) => {
    const { status, out, err } = await world.cli("status", "--count");
    assert.deepEqual([status, out, err], [4, "?\n", ""]);
  },
  { daemon: false },
);

scenario(
  "the pager passes colour whatever LESS says, and a missing one is done without",
  async (world) => {
    await world.connect().request({ requestId: "paged", planContent: "The TEXT" });
    const show = (env) =>
      world.output(["script", "-qc", "planlatch show paged", "/dev/null"], { env });
    assert.match(await show({ PAGER: 'echo "[$LESS]"', LESS: "-i" }), /\[-R -i\]/);
    assert.match(await show({ PAGER: "no-such-pager" }), /The TEXT/);
  },
);

scenario("a reply has the id as it was sent", async (world) => {
  const call = (id, params = "{}") =>
    `{"jsonrpc":"2.0","params":${params},"id":${id},"method":"daemon.status"}\n`;
  const ids = ["123456789012345678901234567890", "-18446744073709551616", "1.1", "1e3", "2.50"];
  const input = ids.map((id) => call(id, '{"id":1.5}')).join("") + call(7, "5");
  const out = await world.output(["socat", "-t", "9", "-", `UNIX-CONNECT:${world.socket}`], {
    input,
  });
  const lines = out.trim().split("\n");
  assert.equal(JSON.parse(lines.pop()).error.code, -32600);
  assert.deepEqual(
    lines.map((line) => line.match(/"id":(.*?),"result"/)[1]),
    ids,
  );
});

scenario("edits cannot be auto-approved for an agent that says so", async (world) => {
  await world.connect().request({ requestId: "plain", canAutoApproveEdits: false });
  const ui = await world.ui();
  const response = { approved: true, selectedAction: "interactive", autoApproveEdits: true };
  await assert.rejects(ui.respond("plain", response), { code: -32602 });
  assert.doesNotMatch(await world.output(["planlatch", "show", "plain"]), /auto-approve/i);
  assert.ok((await ui.respond("plain", { approved: true })).success);
});
