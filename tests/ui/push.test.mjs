// planlatch watch --ntfy, against a real ntfy server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe } from "node:test";
import { FAILURE, TurnAgent } from "../cli/turn_agent.mjs";
import { permission, question } from "../support/asks.mjs";
import { newTopic, pushIsNoted, startNtfy } from "../support/ntfy.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { see, startWeb, useChromium } from "./browser.mjs";
import { openInbox } from "./inbox.mjs";

const browser = useChromium();

const FROM = { agent: "claude-code", cwd: "/src/shop" };
const PLAN = { ...FROM, requestId: "p/1", planContent: "# CONFIDENTIAL title" };
const LINE = "Plan to review in shop, from claude-code";
const textsOf = (pushes) => pushes.map(({ message }) => message);
const watch = (world, ...flags) =>
  world.start(["planlatch", "watch", "--quiet", "--ntfy", ...flags]);

async function doctorSays(world, pattern) {
  let out;
  await until(
    async () => pattern.test((out = (await world.cli("doctor")).out)),
    () => out,
  );
}

/** A server that is not today's ntfy. `answer` gives the status and the body for a request. */
async function playServer(world, answer) {
  const topic = newTopic();
  const requests = [];
  const server = createServer(({ method, url }, response) => {
    requests.push(`${method} ${url}`);
    const [status, body = {}] = answer(method);
    response.writeHead(status).end(JSON.stringify(body));
  }).listen(new URL(topic).port, "127.0.0.1");
  world.defer(() => server.close().closeAllConnections());
  await once(server, "listening");
  return { topic, requests };
}

// Each mostly waits for a delay to pass, so they do that at the same time.
describe("pushes", { concurrency: true }, () => {
  scenario(
    "a push has a link and no title, and what is answered at once never rings",
    async (world) => {
      const topic = newTopic();
      const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
      await startWeb(world, "--url", "https://inbox.example");
      const watcher = world.start(["planlatch", "watch", "--ntfy", topic]);
      await ui.request({ requestId: "quick", planContent: "# Quick" });
      await until(() => watcher.out.includes("Quick"));
      await ui.respond("quick", { approved: true });
      const sentAt = Math.floor(Date.now() / 1000);
      await ui.request(PLAN);
      const [push, ...others] = await pushes(1);
      assert.deepEqual(
        [push.title, push.message, push.click, others],
        ["planlatch", LINE, "https://inbox.example/#/plan/p%2F1", []],
      );
      assert.ok(push.time >= sentAt + 5, "it did not wait");
    },
  );

  scenario("with no address there is no link, and a burst is one message", async (world) => {
    const topic = newTopic();
    const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
    await ui.ask(question(FROM));
    await ui.ask(permission({ ...FROM, agent: "evil\r\nClick: https://evil.invalid" }));
    for (let count = 0; count < 10; count++)
      await ui.request({ ...FROM, planContent: `# Step ${count}` });
    watch(world, topic, "--delay", "0", "--titles");
    const [{ message, click }] = await pushes(1);
    const lines = message.split("\n");
    assert.deepEqual([lines.length, lines.at(-1), click], [9, "and 4 more", undefined]);
    assert.ok(lines.includes("Question in shop, from claude-code: Which backend?"), message);
    assert.ok(lines.includes(`${LINE}: Step 0`), message);
  });

  scenario("a push is retried, and no restart of either program repeats it", async (world) => {
    const topic = newTopic();
    const ui = await world.ui();
    await ui.request(PLAN);
    const first = watch(world, topic, "--delay", "0");
    await until(() => first.err.includes("a push failed, and will be tried again"));
    await doctorSays(world, /broken +pushes: they fail, and are being tried again: .*connect/);
    const { pushes } = await startNtfy(world, { topic });
    await pushes(1);
    await pushIsNoted(world);
    first.kill("SIGKILL");
    watch(world, topic, "--delay", "0");
    await ui.ask(question(FROM));
    await pushes(2);
    await world.stopDaemon();
    await world.startDaemon();
    const again = await world.ui();
    await again.request(PLAN);
    await again.ask(permission(FROM));
    assert.deepEqual(textsOf(await pushes(3)), [
      LINE,
      "Question in shop, from claude-code",
      "Permission to give in shop, from claude-code",
    ]);
    assert.doesNotMatch(first.err, /hidden-topic/);
  });

  scenario("--remind pushes again what still waits, and only that", async (world) => {
    const topic = newTopic();
    const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
    await ui.request(PLAN);
    await ui.call("prompt.report", { ...FROM, outcome: { prompt_kept: false } });
    watch(world, topic, "--delay", "0", "--remind", "2");
    assert.deepEqual(textsOf(await pushes(2)).slice(0, 2), [LINE, `Still waiting: ${LINE}`]);
  });

  scenario("failures are pushed once, without their words, and by worktree", async (world) => {
    const topic = newTopic();
    const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
    await new TurnAgent(world, "a", { repo: "shop", branch: "fix-cart" }).end(FAILURE);
    await new TurnAgent(world, "b", { repo: "shop", branch: "main" }).ask({ outcome: "died" });
    await new TurnAgent(world, "c").end();
    await new TurnAgent(world, "d").end({ outcome: "stopped" });
    const first = watch(world, topic, "--delay", "0");
    await pushes(1);
    await pushIsNoted(world);
    first.kill("SIGKILL");
    watch(world, topic, "--delay", "0");
    await ui.request(PLAN);
    await pushes(2);
    await world.stopDaemon();
    await world.startDaemon();
    await world.connect().ask(question(FROM));
    assert.deepEqual(textsOf(await pushes(3)), [
      "Failed in shop (fix-cart), from bot\nAgent died in shop (main), from bot",
      LINE,
      "Question in shop, from claude-code",
    ]);
  });

  scenario("a quiet turn rings only for one whose push it has cut short", async (world) => {
    const topic = newTopic();
    const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
    const flags = ["--ntfy", topic, "--delay", "3", "--finished", "--titles"];
    world.start(["planlatch", "watch", ...flags]);
    await until(async () => (await ui.sync()).uiClients === 2);
    const [cut, dismissed] = [new TurnAgent(world, "a"), new TurnAgent(world, "b")];
    const requestId = await dismissed.end({ message: "Seen" });
    await ui.call("item.answer", { requestId, answer: { dismissed: true } });
    await dismissed.ask({ message: "Seen", quiet: true });
    await cut.end({ message: "Started the build" });
    await cut.work();
    await cut.end({ message: "Built", quiet: true });
    await pushes(1);
    await pushIsNoted(world);
    await cut.ask({ message: "Built again", quiet: true });
    await ui.ask(question(FROM));
    assert.deepEqual(textsOf(await pushes(2)), [
      "Finished in shop, from bot: Built",
      "Question in shop, from claude-code: Which backend?",
    ]);
  });

  scenario(
    "a reply that nobody collects is pushed, though its turn was",
    async (world) => {
      await world.startDaemon(["--grace", "0.3"]);
      const topic = newTopic();
      const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
      const agent = new TurnAgent(world, "s");
      const requestId = await agent.end(FAILURE);
      agent.peer.hangUp();
      watch(world, topic, "--delay", "0");
      await pushIsNoted(world);
      await ui.call("item.answer", { requestId, answer: { reply: "CONFIDENTIAL" } });
      assert.deepEqual(textsOf(await pushes(2)), [
        "Failed in shop, from bot",
        "Reply did not arrive in shop, from bot",
      ]);
    },
    { daemon: false },
  );

  scenario("a file gives the topic and its token, and neither is shown", async (world) => {
    const topic = newTopic();
    const [ui, { pushes, token }] = [
      await world.ui(),
      await startNtfy(world, { isPrivate: true, topic }),
    ];
    await ui.request(PLAN);
    const wrong = watch(world, `@${world.write("wrong", `${topic}\ntk_wrong\n`)}`, "--delay", "0");
    await until(() => wrong.err.includes("check the token"));
    assert.match(wrong.err, /tried again in 15 minutes/);
    await doctorSays(world, /broken +pushes: they are refused: .*check the token/);
    const file = world.write("topic", `\uFEFF# mine\r\n\r\n ${topic} \r\n${token}\r\n\r\n`);
    watch(world, `@${file}`, "--delay", "0");
    assert.deepEqual(textsOf(await pushes(1)), [LINE]);
    const { status, err } = await watch(
      world,
      `@${world.write("long", `${topic}\n${token}\nmore`)}`,
    ).done;
    assert.equal(status, 2);
    assert.match(err, /line 3: the file takes only the topic's URL/);
    assert.doesNotMatch(err + wrong.err, /hidden-topic|tk_/);
  });

  scenario("what is not a topic, and settings with no topic, are refused", async (world) => {
    for (const topic of ["mine", "https://ntfy.example", "file:///etc/passwd"])
      assert.match((await watch(world, topic).done).err, /needs a topic's URL/);
    assert.match((await world.cli("watch", "--remind", "60")).err, /need --ntfy/);
  });
});

describe("withdrawals, the quota and failures", { concurrency: true }, () => {
  scenario("a push is withdrawn once all that it told of has ended", async (world) => {
    const topic = newTopic();
    const [ui, { pushes, shown }] = [await world.ui(), await startNtfy(world, { topic })];
    const phoneShows = (...texts) => until(async () => `${await shown()}` === `${texts}`, shown);
    for (const requestId of ["a", "b"]) await ui.request({ ...PLAN, requestId });
    const first = watch(world, topic, "--delay", "0");
    await pushes(1);
    await ui.respond("a", { approved: true });
    await ui.request({ ...PLAN, requestId: "c" });
    await phoneShows(`${LINE}\n${LINE}`, LINE);
    await ui.respond("c", { approved: true });
    await phoneShows(`${LINE}\n${LINE}`);
    first.kill();
    await first.done;
    assert.doesNotMatch((await world.cli("doctor")).out, /pushes/);
    await ui.respond("b", { approved: true });
    watch(world, topic, "--delay", "0");
    await phoneShows();
  });

  scenario("a batch of long names still fits in one of ntfy's messages", async (world) => {
    const topic = newTopic();
    const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic })];
    const long = "𝐀".repeat(100);
    for (let count = 0; count < 8; count++)
      await ui.request({ agent: long, cwd: `/${long}`, summary: long, planContent: `${count}` });
    watch(world, topic, "--delay", "0", "--titles");
    assert.match((await pushes(1))[0].message, /^Plan to review[^]*\nand \d more$/);
  });

  scenario("a short quota is not spent on withdrawals", async (world) => {
    const topic = newTopic();
    const [ui, { pushes }] = [await world.ui(), await startNtfy(world, { topic, quota: 40 })];
    await ui.request(PLAN);
    const watcher = world.start(["planlatch", "watch", "--ntfy", topic, "--delay", "0"]);
    await pushes(1);
    await pushIsNoted(world);
    await ui.respond(PLAN.requestId, { approved: true });
    await until(() => watcher.out.includes("approved"));
    await doctorSays(world, /pushes: .*(quota: 39|only 39 left)/);
    watcher.kill();
    await watcher.done;
    const { stats } = await (await fetch(new URL("/v1/account", topic))).json();
    assert.equal(stats.messages, 1);
  });

  scenario("an older server is asked for no withdrawal", async (world) => {
    const { topic, requests } = await playServer(world, (method) => [
      method === "POST" ? 200 : 404,
    ]);
    const ui = await world.ui();
    await ui.request(PLAN);
    watch(world, `${topic}?auth=x`, "--delay", "0");
    await pushIsNoted(world);
    await ui.respond(PLAN.requestId, { approved: true });
    await ui.ask(question(FROM));
    await doctorSays(world, /ok +pushes: .*quota: 248/);
    const push = ["POST /hidden-topic?auth=x", "GET /v1/account?auth=x"];
    assert.deepEqual(requests, [...push, ...push]);
  });

  scenario("what may pass is tried again soon, and a refusal is not", async (world) => {
    const answers = [[503], [429, { code: 42901 }], [404]];
    const { topic } = await playServer(world, () => answers.shift());
    await (await world.ui()).request(PLAN);
    const watcher = watch(world, topic, "--delay", "0");
    await doctorSays(world, /broken +pushes: they are refused: .*404; check the topic's URL/);
    watcher.kill("SIGKILL");
    assert.deepEqual((await watcher.done).err.match(/(?<=tried again).*/g), [
      ": the server answered 503",
      ": the server answered 429, since it gets too many requests",
      " in 15 minutes: the server answered 404; check the topic's URL",
    ]);
    await doctorSays(world, /broken +pushes: it has died/);
  });
});

scenario("both inboxes and doctor say that the quota is used up", async (world) => {
  const topic = newTopic();
  await startNtfy(world, { topic, quota: 1 });
  await fetch(topic, { method: "POST", body: "from another program" });
  await (await world.ui()).request(PLAN);
  const [inbox, web] = [await openInbox(world), await startWeb(world)];
  const page = await (await browser()).newPage({ viewport: { width: 390, height: 600 } });
  world.defer(() => page.close());
  await page.goto(web.url);
  const watcher = watch(world, topic, "--delay", "0");
  const problem = "pushes: they have stopped, since the server's daily quota is used up";
  await inbox.see(problem);
  await see(page, problem);
  await page.reload();
  await see(page, problem);
  await doctorSays(world, new RegExp(`broken +${problem}`));
  watcher.kill();
  await inbox.see(/^(?![^]*pushes:)/);
  await page.getByText(problem).waitFor({ state: "detached" });
});
