// The terminal inbox approves only the text on its screen, and loses no edit.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { detachedEditor, heldEditor } from "../editors.mjs";
import { openInbox, pause } from "../inbox.mjs";

const PLAN = { requestId: "deploy", planContent: "# Deploy\n\nto staging\n", canEdit: true };
const savedDraft = (ui) => ui.call("draft.get", { requestId: "deploy" });

async function saveEdit(ui, editedPlan, baseVersion) {
  baseVersion ??= (await savedDraft(ui)).version;
  await ui.call("draft.save", { requestId: "deploy", baseVersion, draft: { editedPlan } });
}

async function reuseId(world, ui) {
  await ui.call("plan.cancel", { requestId: "deploy" });
  await world.output(["planlatch", "delete", "deploy"]);
  await ui.request({ ...PLAN, planContent: "# Deploy\n\nto production\n" });
}

async function openPlan(world, options) {
  const ui = await world.ui();
  const { result } = await ui.request(PLAN);
  const inbox = await openInbox(world, options);
  await inbox.step(["Enter"], "a approve");
  return { ui, inbox, result };
}

/** Presses keys as a person who means each, and waits until all have been handled. */
async function pressEach(inbox, ...keys) {
  for (const key of keys) await pause().then(() => inbox.press(key));
  await inbox.settle();
}

scenario("an id that is reused while the editor is open gets no answer or draft", async (world) => {
  const editor = heldEditor(world);
  const argv = ["sh", "-c", "planlatch; cat"];
  const { ui, inbox } = await openPlan(world, { argv, env: editor.env });
  await inbox.press("e");
  await editor.opened();
  await reuseId(world, ui);
  editor.close();
  await inbox.see("+ edited");
  await pressEach(inbox, "a", "Enter");
  assert.equal((await ui.get("deploy")).state, "pending");
  await inbox.see(/has been deleted.*to staging/s);
  await inbox.step(["q"], "q quit");
  await inbox.step(["q"], /could not save your draft.*to staging\nedited/s);
  assert.deepEqual((await savedDraft(ui)).draft, {});
});

/** A way to the daemon on which, while `lagging`, notifications never arrive but replies do. */
function laggingSocket(world) {
  const link = { path: world.path("lagging.sock"), lagging: false };
  const server = createServer((client) => {
    const daemon = connect(world.socket).on("error", () => client.destroy());
    client.on("error", () => daemon.destroy()).pipe(daemon);
    createInterface({ input: daemon }).on("line", (line) => {
      if (!link.lagging || !JSON.parse(line).method) client.write(`${line}\n`);
    });
  }).listen(link.path);
  world.defer(() => void server.close());
  return link;
}

scenario(
  "an id that is reused before the inbox hears of it gets no answer or draft",
  async (world) => {
    const link = laggingSocket(world);
    const { ui, inbox } = await openPlan(world, { env: { PLANLATCH_SOCKET: link.path } });
    link.lagging = true;
    await reuseId(world, ui);
    await inbox.write("f", "About staging");
    await inbox.step(["a"], "Enter approve");
    const screen = await inbox.act("Enter", /now names another plan|was approved/);
    assert.equal((await ui.get("deploy")).state, "pending");
    assert.match(screen, /has been deleted/);
    await inbox.step(["q"], "q quit");
    await inbox.close();
    assert.deepEqual((await savedDraft(ui)).draft, {});
  },
);

scenario("a panel opened during an outage closes for another window's edit", async (world) => {
  const { inbox } = await openPlan(world);
  await world.stopDaemon("SIGKILL");
  await inbox.see("daemon is away");
  await inbox.write("f", "Typed offline");
  await inbox.step(["a"], "Enter approve");
  // The edit is there before the inbox is back, so it arrives by a merge, with no notification.
  const socket = world.path("elsewhere/control.sock");
  await world.startDaemon(["--socket", socket]);
  await saveEdit(await world.ui(world.connect(socket)), "# Deploy\n\nto production\n");
  await world.stopDaemon();
  await world.startDaemon();
  const ui = await world.ui();
  const { result } = await ui.request(PLAN);
  await inbox.see("Approving sends your text");
  await pressEach(inbox, "Enter");
  assert.equal((await ui.get("deploy")).state, "pending");

  await inbox.step(["a"], /\+ to production.*Read it, then press a again/s);
  await inbox.answer("a");
  assert.equal((await result).editedPlan, "# Deploy\n\nto production\n");
});

scenario("another window's edit is shown before a panel opens for it", async (world) => {
  const { ui, inbox } = await openPlan(world);
  await saveEdit(ui, "# Deploy\n\nto production\n");
  await inbox.see("Approving sends your text");
  await pressEach(inbox, "a", "Enter");
  assert.equal((await ui.get("deploy")).state, "pending");
  await inbox.see("+ to production");
});

scenario(
  "an editor that returns at once keeps its file, and a later save counts",
  async (world) => {
    const editor = detachedEditor(world);
    const { ui, inbox, result } = await openPlan(world, { env: editor.env });
    await inbox.press("e");
    const file = await editor.file();
    await inbox.see("The editor saved no change");
    assert.equal(readFileSync(file, "utf8"), PLAN.planContent);
    await saveEdit(ui, "from the page\n");
    await inbox.see("Approving sends your text");
    writeFileSync(file, "saved later\n");
    await inbox.see(/1 displaced edit.*\+ saved later/s);
    await inbox.answer("a");
    assert.equal((await result).editedPlan, "saved later\n");
  },
);

scenario("an edit that lost to another window's is shown, and can be taken back", async (world) => {
  const editor = heldEditor(world);
  const { ui, inbox, result } = await openPlan(world, { env: editor.env });
  await inbox.press("e");
  await editor.opened();
  await saveEdit(ui, "from the page\n");
  editor.close();
  await inbox.see(/1 displaced edit is kept.*\+ edited/s);
  await inbox.step(["w"], /Approving does not send it.*\+ from the page/s);
  await inbox.step(["W"], /Approving sends your text.*\+ from the page/s);
  await until(async () => (await savedDraft(ui)).draft.editedPlan === "from the page\n");
  await inbox.see("1 displaced edit is kept");
  await inbox.step(["w"], /Approving does not send it.*\+ edited/s);
  assert.match(await inbox.step(["a"], "Approve your edited plan"), /\+ from the page/);
  await inbox.act("Enter", "was approved");
  assert.equal((await result).editedPlan, "from the page\n");
});

scenario("displaced edits can be dropped", async (world) => {
  const { ui, inbox } = await openPlan(world);
  for (const text of ["one\n", "two\n", "three\n"]) await saveEdit(ui, text, 0);
  await inbox.see("2 displaced edits are kept");
  await inbox.step(["w"], "+ one");
  await inbox.step(["w"], "+ two");
  assert.doesNotMatch(await inbox.step(["X"], "+ three"), /displaced/);
  const { draft, displacedEdits } = await savedDraft(ui);
  assert.deepEqual([draft, displacedEdits], [{ editedPlan: "three\n" }, undefined]);
});

scenario(
  "keys that are typed in the inbox never reach an agent's pane or the shell",
  async (world) => {
    const argv = ["sh", "-c", 'planlatch; echo left; read line; echo "got $line."; cat'];
    const inbox = await openInbox(world, { argv });
    const reader = `cat >${world.path("typed")}`;
    const tmuxPane = (
      await inbox.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", reader)
    ).trim();
    const terminal = { tmuxSocket: inbox.socket, tmuxPane };
    const agent = world.connect();
    for (const name of ["claude", "codex"])
      await agent.call("session.report", {
        agent: name,
        sessionId: "s",
        state: "waiting",
        terminal,
      });
    // Each key goes to the pane that is in front by then, as a keyboard's does.
    const type = async (text) => {
      await pause();
      await inbox.tmux(
        ...[...text].flatMap((key) => ["send-keys", "-l", key, ";", "run", "sleep 0.05", ";"]),
      );
    };
    await inbox.step(["4"], "1 of 2");
    await type("/agent:claude\r");
    assert.doesNotMatch(await inbox.see("1 of 1"), /codex/);
    for (const text of ["that is fine\r", "quite so\r"]) {
      await type(text);
      await inbox.see("Text is ignored");
    }
    await inbox.act("t", /^\s*$/);
    await inbox.enter("meant");
    await until(() => world.read("typed"));
    assert.equal(world.read("typed"), "meant\n");
    await inbox.tmux("last-window");
    await inbox.step(["q", "q"], "left");
    await inbox.step(["Enter"], "got .");
  },
);
