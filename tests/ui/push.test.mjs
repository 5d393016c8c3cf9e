// planlatch watch --ntfy, against a real ntfy server.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { FAILURE, TurnAgent } from "../cli/turn_agent.mjs";
import { permission, question } from "../support/asks.mjs";
import { newTopic, pushIsNoted, startNtfy } from "../support/ntfy.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { startWeb } from "./browser.mjs";

const FROM = { agent: "claude-code", cwd: "/src/shop" };
const PLAN = { ...FROM, requestId: "p/1", planContent: "# CONFIDENTIAL title" };
const LINE = "Plan to review in shop, from claude-code";
const textsOf = (pushes) => pushes.map(({ message }) => message);
const watch = (world, ...flags) =>
  world.start(["planlatch", "watch", "--quiet", "--ntfy", ...flags]);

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
