// What the server sees, what it keeps, and what a hostile one can do with that.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { describe } from "node:test";
import { TurnAgent } from "../cli/turn_agent.mjs";
import { permission, question } from "../support/asks.mjs";
import { until } from "../support/until.mjs";
import { addMachine, addReviewer, alone, roundTrip, withFleet } from "./fleet.mjs";
import { Server, bareClient, startLink, wrap } from "./nats.mjs";

const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason: "secret reason" };
const work = {
  since: "prompt",
  task: { files: [{ path: "secret.c", status: "added", patch: "@@ -0,0 +1 @@\n+secret code\n" }] },
};

/** Every kind of thing crosses, in each direction. All texts have the word "secret". */
async function useEverything(laptop, box) {
  const origin = { agent: "secret-agent", cwd: "/secret/path", repo: "secret", branch: "secret" };
  const agent = box.connect();
  for (const [params, answer] of [
    [
      { kind: "plan", planContent: `# secret plan\n${"secret ".repeat(40_000)}`, canEdit: true },
      { response: { approved: true, feedback: "secret notes" }, editedPlan: "secret edit" },
    ],
    [question({}, { text: "secret?", freeText: true }), { answers: [{ text: "secret answer" }] }],
    [permission({}, { detail: "cat secret" }), { allowed: true, feedback: "secret feedback" }],
  ]) {
    const { result } = await agent.ask({
      ...params,
      ...origin,
      requestId: `secret-${params.kind}`,
    });
    const [item] = await laptop.inbox(1);
    await laptop.answer(item, answer);
    assert.equal((await result).state, "answered");
    await laptop.fate(item);
  }

  const bot = new TurnAgent(box, "secret-session", origin);
  await bot.work({ turnId: "secret-turn", activity: "secret activity", prompt: "secret prompt" });
  const { ref } = await laptop.session(({ canStop }) => canStop);
  const stopped = new Promise((resolve) => (bot.onStop = resolve));
  await laptop.peer.call("session.stop", { ref });
  await stopped;
  await bot.end({ message: "secret message" });
  await laptop.answer((await laptop.inbox(1))[0], { dismissed: true });
  await box.inbox(0);
  await laptop.session(({ state }) => state === "idle");
  await laptop.peer.call("session.reopen", { ref });
  const [turn] = await laptop.inbox(1);
  await bot.peer.call("item.attach", { requestId: bot.turnId, work });
  await laptop.item(turn, ({ files }) => files);
  assert.match((await laptop.cli("show", turn.requestId, "--diff")).out, /secret code/);
  const comments = [{ path: "secret.c", startLine: 1, endLine: 1, text: "secret comment" }];
  await laptop.answer(turn, { reply: "secret reply", comments });
  assert.equal((await laptop.fate(turn)).applied, true);

  await agent.call("prompt.report", { ...origin, outcome, hook: "secret hook" });
  await until(async () => (await laptop.prompts()).length);
  return bot;
}

async function deletePrompt(member) {
  await member.peer.call("history.delete", { promptId: (await member.prompts())[0].id });
}

/** Waits until each side has read all that the server was sent before. */
async function drain(laptop, box) {
  const { result } = await box.connect().request({ summary: "marker" });
  const isMarker = ({ summary }) => summary === "marker";
  const marker = (await laptop.inbox((items) => items.some(isMarker))).find(isMarker);
  await laptop.approve(marker);
  await result;
  await laptop.fate(marker);
}

describe("a sealed fleet", { concurrency: 2 }, () => {
  alone("no word is on the wire or in the server's files", async (world) => {
    const server = await new Server(world).start();
    const link = await startLink(world, server);
    link.record();
    const laptop = await addReviewer(world, link, "--name", "secret-person");
    const box = await addMachine(world, link, "box1", [laptop]);
    await useEverything(laptop, box);
    const machineKey = await box.machineKey();
    server.child.kill("SIGTERM");
    await server.child.done;
    const stored = readdirSync(server.dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, "latin1"));
    const keys = [laptop.key, machineKey];
    const words = ["secret", "answer", "approved", "offer", "prompt", "permission", "requestId"];
    for (const seen of [link.carried(), stored.join()]) {
      assert.match(seen, /planlatch\/2 /);
      for (const word of [...words, ...keys, ...keys.map((key) => Buffer.from(key, "hex"))])
        assert.ok(!seen.includes(word.toString("latin1")), word);
    }
  });

  withFleet("what has ended or been deleted leaves the server, and stays away", async (fleet) => {
    const { world, server, laptop, box, agent } = fleet;
    const client = await bareClient(world, server);
    const holdsOnlyManifests = () =>
      until(
        async () => (await client.held()).every((subject) => /(-0|manifest)\.0$/.test(subject)),
        async () => (await client.held()).join("\n"),
      );
    await useEverything(laptop, box);
    await deletePrompt(laptop);
    await laptop.stop("review");
    await laptop.connected("review");
    await drain(laptop, box);
    assert.deepEqual(await laptop.prompts(), []);
    await deletePrompt(box);
    await holdsOnlyManifests();

    // It ends while nothing shares, and the next run is after a reboot.
    await agent.request({ planContent: "x".repeat(300_000) });
    await laptop.inbox(1);
    await box.stop("share");
    agent.hangUp();
    await box.inbox(0);
    await box.reboot();
    await laptop.inbox(0);
    await holdsOnlyManifests();
  });

  withFleet("a server that alters, replays, swaps and invents achieves nothing", async (fleet) => {
    const { world, server, laptop, box, agent } = fleet;
    const other = await addMachine(world, server, "box2", [laptop]);
    const holder = await bareClient(world, server);
    for (const way of ["from", "to"]) await holder.subscribe(`planlatch.${way}.box1.>`);
    const bot = await useEverything(laptop, box);
    const recorded = holder.messages.filter(({ data }) => data);
    await Promise.all([deletePrompt(laptop), deletePrompt(box)]);
    for (const { requestId } of await box.items({ state: "answered" }))
      await box.peer.call("history.delete", { requestId });

    // The same things wait again, under the same ids.
    const again = permission({ requestId: "secret-permission" }, { detail: "cat secret" });
    await agent.ask(again);
    await other.connect().ask(again);
    await bot.work({ turnId: "a later turn" });
    let stops = 0;
    bot.onStop = () => stops++;
    const waiting = await laptop.inbox(2);

    // From now on the server keeps and delivers every message, and not only a subject's latest.
    for (const stream of ["PLANLATCH_FROM", "PLANLATCH_TO"]) {
      const { config } = await holder.request(`$JS.API.STREAM.INFO.${stream}`);
      const changed = JSON.stringify({ ...config, max_msgs_per_subject: -1 });
      assert.ifError((await holder.request(`$JS.API.STREAM.UPDATE.${stream}`, changed)).error);
    }
    const attack = async () => {
      for (const [i, { subject, data }] of recorded.entries()) {
        const at = data.length - 1 - ((i * 37) % (data.length - 40));
        const flipped = String.fromCharCode(data.charCodeAt(at) ^ 1);
        const offer = { kind: "plan", planContent: "# Invented" };
        for (const message of [
          [subject, data.slice(0, at) + flipped + data.slice(at + 1)],
          [subject, wrap({ serial: 2 ** 52, offer, statement: { answer: { allowed: true } } })],
          [subject.replace(/-\w+\./, "-2."), data],
          [subject.replace("box1", "box2"), data],
          [subject.replace(/from|to/, (way) => (way === "to" ? "from" : "to")), data],
        ])
          holder.publish(...message);
      }
      await Promise.all(recorded.map(({ subject, data }) => holder.publish(subject, data)));
    };
    const achievedNothing = async () => {
      await drain(laptop, box);
      await drain(laptop, other);
      for (const machine of [box, other])
        assert.deepEqual(
          (await machine.items()).map(({ requestId }) => requestId),
          ["secret-permission"],
        );
      assert.deepEqual([stops, bot.replies.length, await laptop.prompts()], [0, 1, []]);
      const idsOf = (items) => items.map(({ requestId }) => requestId).sort();
      assert.deepEqual(idsOf(await laptop.inbox(2)), idsOf(waiting));
      const asked = laptop.peer.notifications.filter(({ method }) => method === "item.asked");
      for (const { params } of asked)
        assert.ok(params.summary === "marker" || idsOf(waiting).includes(params.requestId));
    };
    await laptop.peer.call("ui.register", { turns: true });
    await attack();
    await achievedNothing();
    for (const member of [laptop.review, box.share])
      for (const logged of [/signature is wrong/, /been altered/]) assert.match(member.err, logged);

    // Neither side remembers anything now, and the old messages are the latest on the server.
    await Promise.all([laptop.stop("review"), box.stop("share", "SIGKILL")]);
    await attack();
    await laptop.connected("review");
    await box.connected("share");
    await attack();
    await achievedNothing();

    // It can make a machine of its own, which is marked.
    const invented = await addMachine(world, server, "BOX1", [laptop]);
    await invented.connect().request({ summary: "invented" });
    assert.match((await laptop.inbox(3)).at(-1).host, /^new key \w{8} as BOX1$/);
  });

  withFleet("a key that is removed reads nothing more, and answers nothing", async (fleet) => {
    const { world, server, laptop, box, agent } = fleet;
    await agent.request({ requestId: "p", summary: "before" });
    const [item] = await laptop.inbox(1);
    const desk = await addReviewer(world, server);
    await desk.doctorSays(/broken +fleet review: box1 does not trust this reviewer's key/);
    assert.deepEqual([await desk.items({ state: "all" }), await desk.sessions()], [[], []]);

    await box.stop("share");
    await box.connected("share", ["--server", server.url, "--name", "box1", "--trust", desk.key]);
    await laptop.approve(item);
    await box.logs("share", `${laptop.key}, which is not trusted`);
    assert.equal((await box.item({ requestId: "p" })).state, "pending");
    await agent.call("plan.cancel", { requestId: "p" });
    await desk.inbox(0);
    await roundTrip(desk, box);
    await laptop.doctorSays(/box1 does not trust/);
    assert.equal((await laptop.items({ state: "all" })).length, 1);
    await until(async () => !(await desk.cli("doctor")).out.includes("does not trust"));
  });
});
