// Turns, their work, replies and stops, from another machine.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { TurnAgent } from "../cli/turn_agent.mjs";
import { WorkAgent, numbered } from "../cli/work_agent.mjs";
import { until } from "../support/until.mjs";
import { see, useBrowser } from "../ui/browser.mjs";
import { openInbox } from "../ui/inbox.mjs";
import { withFleet } from "./fleet.mjs";
import { bareClient } from "./nats.mjs";

const openBrowser = useBrowser();

describe("turns", { concurrency: 2 }, () => {
  withFleet("a reply is applied only on the agent's proof", async ({ laptop, box }) => {
    const bot = new TurnAgent(box, "s");
    bot.confirmation = null;
    const requestId = await bot.end();
    const [turn] = await laptop.inbox(1);
    assert.deepEqual([turn.host, turn.ask.message], ["box1", "Done. Shall I push?"]);
    await laptop.answer(turn, { reply: "Push it" });
    await until(() => bot.replies.length);
    assert.deepEqual(bot.replies, ["Push it"]);
    const next = await bot.end({ message: "Still here" });
    const [after] = await laptop.inbox(1);
    assert.equal((await laptop.item(turn)).applied, undefined);
    await bot.peer.call("item.confirm", { requestId, applied: false, reason: "it was busy" });
    assert.equal((await laptop.fate(turn)).appliedReason, "it was busy");

    bot.confirmation = { applied: true };
    await laptop.answer(after, { reply: "Again" });
    assert.equal((await laptop.fate(after)).applied, true);
    assert.match((await box.item({ requestId: next })).answeredBy.name, /^ana/);
  });

  withFleet("a draft moves on, and a dismissal outlasts a restart", async ({ laptop, box }) => {
    const bot = new TurnAgent(box, "s");
    await bot.end();
    const [{ requestId }] = await laptop.inbox(1);
    await laptop.peer.call("draft.save", {
      requestId,
      baseVersion: 0,
      draft: { feedback: "Half" },
    });
    await bot.work();
    await laptop.inbox(0);
    await bot.end();
    const [second] = await laptop.inbox(1);
    const { draft } = await laptop.peer.call("draft.get", { requestId: second.requestId });
    assert.deepEqual(draft, { feedback: "Half" });
    await laptop.answer(second, { dismissed: true });
    await box.inbox(0);

    await bot.end();
    const [third] = await laptop.inbox(1);
    laptop.review.kill("SIGSTOP");
    await laptop.answer(third, { dismissed: true });
    laptop.review.kill("SIGKILL");
    await laptop.stop("review", "SIGKILL");
    await laptop.connected("review");
    await box.inbox(0);
    assert.deepEqual(await laptop.items(), []);
  });

  withFleet("a late stop does not end the next turn", async ({ laptop, box }) => {
    const bot = new TurnAgent(box, "s");
    let stops = 0;
    bot.onStop = () => stops++;
    await bot.work({ turnId: "first" });
    const { ref } = await laptop.session(({ turnId }) => turnId === "first");
    box.share.kill("SIGSTOP");
    await laptop.peer.call("session.stop", { ref });
    await bot.work({ turnId: "second" });
    box.share.kill("SIGCONT");
    await box.logs("share", "that turn is over already");
    assert.equal(stops, 0);
    await laptop.session(({ turnId }) => turnId === "second");
    await laptop.peer.call("session.stop", { ref, turnId: "second" });
    await until(() => stops === 1);
  });

  withFleet("the files cross with a turn, and its diff when that is opened", async (fleet) => {
    const { world, server, laptop, box } = fleet;
    const holder = await bareClient(world, server);
    await holder.subscribe("planlatch.from.>");
    const bot = new WorkAgent(box, "s", { "cart.js": "one\n" });
    const planned = await bot.peer.request({ requestId: "p", ...bot.origin });
    const [plan] = await laptop.inbox(1);
    await laptop.approve(plan);
    await planned.result;
    await laptop.fate(plan);
    const work = bot.edit({ "cart.js": numbered(30_000) }, ["cart.js"]);
    const requestId = await bot.endWith({ ...work, planRequestId: "p", untouched: ["tax.js"] });
    const turn = await laptop.item((await laptop.inbox(1))[0], ({ files }) => files);
    assert.deepEqual(
      [turn.files, turn.untouched, turn.planRequestId],
      [(await box.item({ requestId })).files, ["tax.js"], plan.requestId],
    );
    assert.ok(holder.messages.every(({ data }) => data.length < 10_000));

    const shown = await laptop.output(["planlatch", "show", turn.requestId, "--diff"]);
    assert.ok(shown === work.task.files[0].patch);
    const comments = [{ path: "cart.js", startLine: 2, endLine: 2, text: "Why?" }];
    await laptop.answer(turn, { reply: "Nearly", comments });
    const { answer, applied } = await laptop.fate(turn);
    assert.deepEqual([applied, bot.replies], [true, [answer.reply]]);
    assert.match(answer.reply, /^Nearly[^]*line 2\n[^]*Why\?$/);
    assert.deepEqual((await box.item({ requestId })).answer, answer);

    await bot.endWith({ whyNoDiff: "No repository." }, {}, { prompt: answer.reply });
    const next = await laptop.item((await laptop.inbox(1))[0], ({ work }) => work?.whyNoDiff);
    assert.equal(next.commentedRequestId, turn.requestId);
  });

  withFleet("both UIs show a diff that comes after its turn was opened", async (fleet) => {
    const { laptop, box } = fleet;
    const bot = new WorkAgent(box, "s", { "cart.js": "one\n" });
    const leaveTurn = async (text) => {
      await bot.endWith(bot.edit({ "cart.js": `${text}\n` }), { message: `Wrote ${text[0]}` });
      const [turn] = await laptop.inbox(([it]) => it?.summary === `Wrote ${text[0]}` && it.files);
      box.share.kill("SIGSTOP");
      return turn;
    };
    const [inbox, browser] = [await openInbox(laptop), await openBrowser(laptop)];
    await leaveTurn("for the terminal");
    await inbox.step([], "Wrote f");
    await inbox.step(["Enter", "3"], "still on its way");
    box.share.kill("SIGCONT");
    await inbox.step([], "+ for the terminal");

    const { requestId } = await leaveTurn("on the page");
    const page = await browser.openTab(`#/item/${requestId}`);
    await see(page, "still on its way");
    box.share.kill("SIGCONT");
    await see(page, "on the page");
  });
});
