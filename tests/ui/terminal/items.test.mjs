// Questions, permission prompts, sessions and blocked prompts in the terminal inbox.
import assert from "node:assert/strict";
import { hostname } from "node:os";
import { permission, question } from "../../support/asks.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox, pause } from "../inbox.mjs";

const stateOf = async (peer, requestId) => (await peer.call("item.get", { requestId })).state;

async function openOn(world, asks, options) {
  const agent = world.connect();
  const results = [];
  for (const params of asks) results.push((await agent.ask(params)).result);
  const inbox = await openInbox(world, options);
  return { agent, inbox, results };
}

scenario("a permission prompt and a question are each sent by Enter", async (world) => {
  const { inbox, results } = await openOn(world, [permission(), question()]);
  await inbox.step(["a"], "Allow once ─");
  await inbox.act("Enter", "was allowed once");
  assert.deepEqual((await results[0]).answer, { allowed: true });
  await inbox.step(["g", "Enter"], "1-9 pick");
  await inbox.step(["2"], "(*) 2");
  await inbox.act("Enter", "was answered");
  assert.deepEqual((await results[1]).answer, { answers: [{ selected: ["In-process"] }] });
});

scenario("doubled keys, and keys typed ahead of the screen, allow nothing", async (world) => {
  const { agent, inbox } = await openOn(world, [permission({ requestId: "p" })]);
  await inbox.step(["Enter", "Enter", "Enter"], "a allow");
  await inbox.step(["a", "a", "2"], "with the wider grant");
  await inbox.step(["Escape"], "a allow");
  await inbox.step(["a"], "Allow once ─");
  await inbox.step(["q"], "1 of 1");
  await inbox.type("a\r");
  await inbox.see("Allow once ─");
  assert.equal(await stateOf(agent, "p"), "pending");
});

scenario("what leaves or arrives cannot come under the key that allows", async (world) => {
  const { agent, inbox } = await openOn(world, [permission({ requestId: "read" })]);
  await inbox.step(["a"], "Allow once ─");
  await agent.call("item.cancel", { requestId: "read", answeredElsewhere: { allowed: false } });
  await agent.ask(permission({ requestId: "unread" }, { detail: "rm -rf /" }));
  await inbox.see("in the agent's own dialog");
  await pause();
  await inbox.step(["Enter", "q"], /denied in agent.*rm -rf/s);
  await pause();
  await inbox.step(["a", "Enter"], "in the agent's own dialog");
  assert.equal(await stateOf(agent, "unread"), "pending");
});

scenario("a long command must be scrolled to its end, and stays text", async (world) => {
  const detail = `echo \x1b[2J\n${"true\n".repeat(60)}rm -rf /srv/*/cache/*`;
  const { agent, inbox } = await openOn(world, [permission({ requestId: "p" }, { detail })]);
  await inbox.step(["a"], /more.*echo ␛\[2J/s);
  await inbox.act("Enter", "more to read");
  assert.equal(await stateOf(agent, "p"), "pending");
  await inbox.step(["G"], "rm -rf /srv/*/cache/*");
  await inbox.act("Enter", /was\sallowed/);
});

scenario(
  "options past the ninth are picked with the cursor, and words outlast closing",
  async (world) => {
    const options = [..."abcdefghijk"].map((label) => ({ label }));
    const { inbox, results } = await openOn(world, [
      question({}, { options, multiple: true, freeText: true }),
    ]);
    await inbox.step(["Enter"], "1-9 pick");
    await inbox.step([..."jjjjjjjjjjjjx"], /\[x\] +k/);
    await inbox.step(["e"], "Ctrl-J");
    await inbox.enter("and more");
    await inbox.step(["q"], "1 of 1");
    await inbox.step(["Enter", "a"], /and more.*Enter answer/s);
    await inbox.act("Enter", "was answered");
    assert.deepEqual((await results[0]).answer, {
      answers: [{ selected: ["k"], text: "and more" }],
    });
  },
);

scenario("! opens a shell in the item's folder, and only on this machine", async (world) => {
  const cwd = world.path("home");
  const asks = [question({ cwd, host: hostname() }), question({ cwd, host: "far" })];
  const { inbox } = await openOn(world, asks, { env: { SHELL: "/bin/sh" } });
  await inbox.act("!", "A shell in");
  await inbox.enter("pwd >where; exit");
  await inbox.see("1 of 2");
  assert.equal(world.read("home/where"), `${cwd}\n`);
  await inbox.step(["j"], "2 of 2");
  await inbox.act("!", "not on this machine");
});

scenario("a blocked prompt is copied and jumped to, and a finished turn is seen", async (world) => {
  const agent = world.connect();
  const inbox = await openInbox(world);
  await inbox.tmux("set", "-s", "set-clipboard", "on");
  const tmuxPane = (await inbox.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "cat")).trim();
  const from = { agent: "a", sessionId: "s", terminal: { tmuxSocket: inbox.socket, tmuxPane } };
  const prompt = "Fix it\n\twith care";
  await agent.call("prompt.report", {
    ...from,
    prompt,
    hook: "guard.sh",
    outcome: { prompt_kept: false },
  });
  await agent.call("session.report", { ...from, state: "idle", message: "All done" });
  await inbox.see(/1 new.*1 done/);
  await inbox.step(["4"], /finished.*All done/s);
  await inbox.step(["d", "3"], /4 Sessions +─.*guard\.sh.*Fix it/s);
  await inbox.step(["y"], "clipboard");
  assert.equal(await inbox.tmux("show-buffer"), prompt);
  await inbox.act("t", /^\s*$/);
  assert.equal((await inbox.tmux("display", "-p", "#{pane_id}")).trim(), tmuxPane);
});

scenario("H hands an item of any kind back, if its agent offers that", async (world) => {
  const offer = { notice: "No dialog is up.", canHandBack: true };
  const agent = world.connect();
  await agent.request({ requestId: "plan", ...offer });
  const { inbox } = await openOn(world, [
    permission({ requestId: "kept" }),
    question({ requestId: "asked", ...offer }),
  ]);
  for (const move of ["g", "G"]) {
    await inbox.step([move, "Enter"], "No dialog is up. H hands it back.");
    await inbox.act("H", "now asks in its own terminal");
    await inbox.step(["q"], "Tab next list");
  }
  await inbox.press("g").then(inbox.settle);
  await inbox.press("H");
  await pause();
  await inbox.step(["Enter"], "a allow");
  const states = await Promise.all(["plan", "kept", "asked"].map((id) => stateOf(agent, id)));
  assert.deepEqual(states, ["cancelled", "pending", "cancelled"]);
});
