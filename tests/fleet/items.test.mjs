// What crosses, and how each kind of ending comes back.
import assert from "node:assert/strict";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { huge } from "../support/world.mjs";
import { openInbox } from "../ui/inbox.mjs";
import { addMachine, addReviewer, withFleet } from "./fleet.mjs";
import { bareClient } from "./nats.mjs";

withFleet("a plan crosses whole, and so does every part of its answer", async (fleet) => {
  const { laptop, box, agent } = fleet;
  const shown = {
    planContent: "# Add a cache\r\n\r\n1. nul \0 and \u202e\n2. two\n",
    agent: "claude-code",
    sessionId: "s",
    cwd: "/src/shop",
    repo: "shop",
    branch: "main",
    prompt: "Make it fast",
    canEdit: true,
    canDefer: true,
    priorMode: "auto",
    actions: ["interactive", "autopilot"],
    actionNotes: { autopilot: "Edits go through" },
  };
  const terminal = { tmuxSocket: "/tmp/tmux", tmuxPane: "%1" };
  const { result } = await agent.request({ requestId: "p", terminal, ...shown });
  const item = await laptop.item((await laptop.inbox(1))[0]);
  const atHome = await box.item({ requestId: "p" });
  for (const name of [...Object.keys(shown), "createdAt"])
    assert.deepEqual(item[name], atHome[name], name);
  assert.deepEqual([item.host, item.terminal], ["box1", undefined]);

  const more = {
    comments: [{ startLine: 4, endLine: 4, text: "Why two?" }],
    editedPlan: `${shown.planContent}3. three\n`,
    keepMode: true,
  };
  await laptop.approve(item, { feedback: "Notes", deferImplementation: true }, more);
  const here = await laptop.fate(item);
  assert.equal(here.applied, true);
  assert.deepEqual(await result, {
    requestId: "p",
    state: "answered",
    response: here.response,
    editedPlan: more.editedPlan,
    keepMode: true,
  });
  assert.match((await box.cli("show", "p")).out, /from ana \(key [0-9a-f]{8}\)/);
  assert.match((await laptop.cli("show", item.requestId)).out, /was applied on box1/);

  await box.stop("share");
  await box.connected("share");
  await agent.call("plan.confirm", { requestId: "p", applied: false, reason: "it had moved on" });
  await laptop.item(item, ({ appliedReason }) => appliedReason === "it had moved on");
});

withFleet("the terminal inbox and the commands answer every kind", async ({ laptop, agent }) => {
  const asked = await agent.ask(question({ agent: "codex", cwd: "/src/shop" }));
  const [item] = await laptop.inbox(1);
  assert.match((await laptop.cli("list")).out, /box1/);
  assert.match((await laptop.cli("answer", item.requestId, "Redis")).out, /on its way/);
  assert.deepEqual((await asked.result).answer, { answers: [{ selected: ["Redis"] }] });

  const prompted = await agent.ask(permission());
  await laptop.cli("approve", (await laptop.inbox(1))[0].requestId, "--option", "always");
  assert.deepEqual((await prompted.result).answer, { allowed: true, optionId: "always" });

  const planned = await agent.request({ planContent: "# From afar", agent: "codex" });
  await laptop.inbox(1);
  const inbox = await openInbox(laptop);
  await inbox.step(["Enter"], /box1[^]*a approve/);
  await inbox.answer("a");
  assert.equal((await planned.result).response.approved, true);
});

withFleet("each way of ending at home shows as such", async ({ laptop, box, agent }) => {
  const endings = {
    "It was rejected, from test on box1": (requestId) =>
      box.peer.respond(requestId, { approved: false }),
    "in the agent's own dialog": (requestId) =>
      agent.call("plan.cancel", { requestId, answeredElsewhere: { approved: true } }),
    cancelled: (requestId) => agent.call("plan.cancel", { requestId }),
    superseded: () => agent.request({ agent: "a", sessionId: "s", planContent: "# Plan\nAgain" }),
  };
  for (const [words, end] of Object.entries(endings)) {
    await agent.request({ requestId: words, agent: "a", sessionId: "s" });
    const [item] = await laptop.inbox(1);
    await end(words);
    await laptop.item(item, ({ state }) => state !== "pending");
    assert.ok((await laptop.cli("show", item.requestId)).out.includes(words), words);
  }
  assert.ok((await laptop.inbox(1))[0].previousRequestId);
  agent.hangUp();
  await laptop.inbox(0);
});

withFleet("handing back reaches the agent", async ({ laptop, box, agent }) => {
  const { result } = await agent.ask(permission({ requestId: "p", canHandBack: true }));
  const [{ requestId }] = await laptop.inbox(1);
  await laptop.peer.call("item.cancel", { requestId, handedBack: true });
  assert.equal((await result).state, "cancelled");
  assert.equal((await box.item({ requestId: "p" })).handedBack, true);
  assert.deepEqual(await laptop.items(), []);
});

withFleet("sessions and prompt outcomes cross, once", async ({ laptop, box, agent }) => {
  const session = { agent: "codex", sessionId: "s", cwd: "/src/shop" };
  const becomes = (expected) =>
    until(
      async () =>
        (await laptop.sessions())
          .map(({ host, state, message, unseen }) => [host, state, message, unseen].join())
          .join() === expected,
      async () => JSON.stringify(await laptop.sessions()),
    );
  await agent.call("session.report", { ...session, state: "waiting", message: "Trust it?" });
  await becomes("box1,waiting,Trust it?,");
  await agent.call("session.report", { ...session, state: "idle", message: "Done" });
  await becomes("box1,idle,Done,true");
  await agent.call("session.report", { ...session, state: "ended" });
  await becomes("");

  const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason: "Not today" };
  await agent.call("prompt.report", { ...session, outcome, hook: "first", prompt: "a key" });
  await until(async () => (await laptop.prompts()).length);
  await box.stop("share");
  await agent.call("prompt.report", { ...session, outcome, hook: "second", prompt: "a key" });
  await laptop.stop("review");
  await Promise.all([box.connected("share"), laptop.connected("review")]);
  await until(async () => (await laptop.prompts()).length > 1);
  assert.deepEqual(
    (await laptop.prompts()).map((record) => [
      record.host,
      record.hook,
      record.prompt,
      record.outcome,
    ]),
    ["second", "first"].map((hook) => ["box1", hook, undefined, outcome]),
  );
});

withFleet(
  "a flood of long sessions keeps neither items nor a wait from crossing",
  async (fleet) => {
    const { laptop, box, agent } = fleet;
    const [sandbox, text] = [box.connect(box.agentSocket), "\x01".repeat(2048)];
    const long = { cwd: text, repo: text, branch: text, model: text, prompt: text, message: text };
    for (let i = 0; i < 300; i++)
      await sandbox.call("session.report", {
        agent: "a",
        sessionId: `${i}`,
        state: "working",
        ...long,
      });
    await agent.call("session.report", { agent: "a", sessionId: "last", state: "waiting" });
    await until(async () => (await laptop.sessions()).some(({ state }) => state === "waiting"));
    assert.doesNotMatch(laptop.review.err, /skipped/);
  },
);

withFleet(
  "watch tells of an answer on its way, and then of its verdict",
  async ({ laptop, agent }) => {
    await agent.request({});
    const [item] = await laptop.inbox(1);
    const watch = laptop.start(["planlatch", "watch"]);
    await until(() => watch.out.includes("pending"));
    await laptop.approve(item);
    await until(
      () => /on its way.*\n.*approved/.test(watch.out),
      () => watch.out,
    );
  },
);

withFleet("a sandbox's plan neither supersedes nor passes as the machine's own", async (fleet) => {
  const { laptop, box, agent } = fleet;
  const session = { agent: "a", sessionId: "s" };
  await agent.request(session);
  await box.connect(box.agentSocket).request({ ...session, imported: { machine: "other" } });
  const [own, sandboxed] = await laptop.inbox(2);
  assert.doesNotMatch((await laptop.cli("show", own.requestId)).out, /agent socket/);
  assert.match((await laptop.cli("show", sandboxed.requestId)).out, /agent socket/);
});

withFleet("two machines that share and review make no loop", async (fleet) => {
  const { server, laptop, box, agent } = fleet;
  await laptop.connected("share", ["--server", server.url, "--name", "lap", "--trust", box.key]);
  await box.connected("review", ["--server", server.url]);
  await agent.request({ summary: "of box", agent: "a", sessionId: "s" });
  const { result } = await laptop.connect().request({ summary: "of laptop" });
  await laptop.inbox(2);
  await box.approve((await box.inbox(2)).find(({ host }) => host === "lap"));
  assert.equal((await result).response.approved, true);
  for (const member of [laptop, box]) {
    await member.inbox(1);
    assert.equal((await member.items({ state: "all" })).length, 2);
    assert.equal((await member.sessions()).length, 1);
  }
});

withFleet(
  "of two reviewers the first wins, and the other is told whose answer did",
  async (fleet) => {
    const { world, server, laptop } = fleet;
    const [desk, idle] = await Promise.all(
      ["ben", "cy"].map((name) => addReviewer(world, server, "--name", name)),
    );
    const box = await addMachine(world, server, "box2", [laptop, desk, idle]);
    const { result } = await box.connect().request({});
    const [[first], [second], [third]] = await Promise.all(
      [laptop, desk, idle].map((it) => it.inbox(1)),
    );
    desk.review.kill("SIGSTOP");
    await laptop.approve(first, { approved: false, feedback: "No" });
    assert.equal((await result).response.feedback, "No");
    await desk.approve(second);
    assert.match((await desk.cli("list", "--all")).out, /on its way/);
    desk.review.kill("SIGCONT");
    assert.match((await desk.fate(second)).appliedReason, /too late. It was rejected, from ana/);
    await idle.inbox(0);
    assert.match((await idle.cli("show", third.requestId)).out, /It was rejected, from ana/);
  },
);

withFleet("a plan near the limit crosses, and leaves nothing large behind", async (fleet) => {
  const { world, server, laptop, agent } = fleet;
  const planContent = `# Large\n${"é".repeat(huge(4 << 20) - 1024)}`;
  const { result } = await agent.request({ planContent, canEdit: true });
  const [item] = await laptop.inbox(1);
  assert.ok((await laptop.item(item)).planContent === planContent);
  await laptop.approve(item, {}, { editedPlan: `${planContent}!` });
  assert.ok((await result).editedPlan === `${planContent}!`);

  const client = await bareClient(world, server);
  for (const stream of ["FROM", "TO"])
    await until(
      async () =>
        (await client.request(`$JS.API.STREAM.INFO.PLANLATCH_${stream}`)).state.bytes < 20_000,
    );
});

withFleet("an item that is too large once imported still shows as a wait", async (fleet) => {
  const { laptop, agent } = fleet;
  await agent.request({ planContent: `# Full\n${"x".repeat((8 << 20) - 100)}` });
  const [session] = await until(async () => [await laptop.sessions()].find(({ length }) => length));
  assert.match(session.message, /cannot be shown here.*limit is 8 MiB/);
  agent.hangUp();
  await until(async () => !(await laptop.sessions()).length);
});

withFleet("the server holds no more after 300 items than after 50", async (fleet) => {
  const { world, server, laptop, agent } = fleet;
  const client = await bareClient(world, server);
  const held = async (count) => {
    for (let i = 0; i < count; i++) {
      await agent.request({ requestId: `${count}-${i}` });
      await agent.call("plan.cancel", { requestId: `${count}-${i}` });
    }
    await agent.request({ summary: `after ${count}` });
    await laptop.inbox((items) => items.at(-1)?.summary === `after ${count}`);
    return (await client.request("$JS.API.STREAM.INFO.PLANLATCH_FROM")).state.messages;
  };
  const [few, many] = [await held(50), await held(250)];
  assert.ok(many <= few + 2, `${few}, then ${many}`);
});
