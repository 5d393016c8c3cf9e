// Servers, links, clients and daemons that go away, one at a time.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { wrongClock } from "../support/preload.mjs";
import { until } from "../support/until.mjs";
import { see, useBrowser } from "../ui/browser.mjs";
import { Member, addMachine, alone, withFleet } from "./fleet.mjs";
import { Server, bareClient, startLink } from "./nats.mjs";

const openBrowser = useBrowser();

const OUTAGES = {
  "the server is down": ({ server }) => [() => server.kill(), () => server.start()],
  "the server is down, and loses its store": ({ server }) => [
    () => server.kill().then(() => rmSync(`${server.dir}/store`, { recursive: true })),
    () => server.start(),
  ],
  "share is dead": ({ box }) => [() => box.stop("share", "SIGKILL"), () => box.connected("share")],
  "review is frozen, and then killed with its daemon": ({ laptop }) => [
    () => laptop.review.kill("SIGSTOP"),
    async () => {
      await laptop.stop("review", "SIGKILL");
      await laptop.restartDaemon("SIGKILL");
      await laptop.connected("review");
    },
  ],
};

for (const [outage, make] of Object.entries(OUTAGES)) {
  withFleet(`an answer given while ${outage} arrives later`, async (fleet) => {
    const { laptop, agent } = fleet;
    const [begin, end] = make(fleet);
    const { result } = await agent.request({ summary: "answered" });
    await agent.request({ summary: "withdrawn", requestId: "w" });
    await agent.request({ summary: "stays" });
    const [item, , stays] = await laptop.inbox(3);
    await begin();
    await laptop.approve(item);
    await agent.call("plan.cancel", { requestId: "w" });
    await agent.request({ summary: "new" });
    assert.match((await laptop.cli("show", item.requestId)).out, /on its way to box1/);
    await end();
    assert.equal((await result).response.approved, true);
    assert.equal((await laptop.fate(item)).applied, true);
    const left = await laptop.inbox((all) => all.map((it) => it.summary).join() === "stays,new");
    assert.equal(left[0].requestId, stays.requestId);
  });
}

withFleet("an answer given while the home daemon is down reaches its agent", async (fleet) => {
  const { laptop, box, agent } = fleet;
  await agent.request({ requestId: "p" });
  const [item] = await laptop.inbox(1);
  await box.stopDaemon("SIGKILL");
  await laptop.item(item, ({ unreachable }) => unreachable);
  await laptop.approve(item);
  await box.startDaemon();
  box.peer = await box.ui();
  await box.item({ requestId: "p" }, ({ state }) => state === "answered");
  assert.equal((await laptop.item(item)).applied, undefined);
  const { result } = await box.connect().request({ requestId: "p" });
  assert.equal((await result).response.approved, true);
  assert.equal((await laptop.fate(item)).applied, true);
});

withFleet("an answer that won is known as such under the reviewer's new name", async (fleet) => {
  const { server, laptop, box, agent } = fleet;
  const { result } = await agent.request({});
  const [item] = await laptop.inbox(1);
  const holder = await bareClient(fleet.world, server);
  await holder.subscribe("planlatch.to.>");
  box.share.kill("SIGSTOP");
  await laptop.approve(item, { feedback: "x".repeat(2000) });
  await until(() => holder.messages.some(({ data }) => data.length > 2000));
  await laptop.stop("review");
  box.share.kill("SIGCONT");
  await result;
  await laptop.connected("review", ["--server", server.url, "--name", "renamed"]);
  assert.equal((await laptop.fate(item)).applied, true);
});

withFleet("an item that has ended here many times is back at once", async ({ laptop, agent }) => {
  await agent.request({});
  for (let i = 0; i < 8; i++)
    await laptop.peer.call("item.cancel", { requestId: (await laptop.inbox(1))[0].requestId });
  await laptop.stop("review");
  await laptop.inbox(0);
  await laptop.connected("review");
  await laptop.inbox(1);
});

withFleet("a late reviewer gets what waits now, oldest first, and nothing else", async (fleet) => {
  const { world, server, laptop } = fleet;
  const late = await Member.join(world);
  const [gone, ...others] = await Promise.all(
    ["box2", "box3", "box4"].map((name) => addMachine(world, server, name, [laptop, late])),
  );
  const agents = others.map((machine) => machine.connect());
  for (let i = 0; i < 12; i++) {
    await agents[i % 2].request({ requestId: `${i}`, summary: `${i}` });
    await laptop.inbox((items) => items.at(-1)?.summary === `${i}`);
    if (i % 3) await agents[i % 2].call("plan.cancel", { requestId: `${i}` });
  }
  await gone.connect().request({ summary: "of a machine that has left" });
  await laptop.inbox(5);
  await gone.stop("share");
  await late.connected("review", ["--server", server.url]);
  await late.inbox(4);
  assert.deepEqual(
    (await late.items({ state: "all" })).map(({ summary }) => summary),
    ["9", "6", "3", "0"],
  );
});

alone("a silent machine is marked within a minute, and its items return with it", async (world) => {
  const server = await new Server(world).start();
  const link = await startLink(world, server);
  const [laptop, clock] = [await Member.join(world), wrongClock(world)];
  await laptop.connected("review", ["--server", server.url], clock.wrapper);
  const box = await addMachine(world, link, "box1", [laptop]);
  const agent = box.connect();
  const { result } = await agent.request({ agent: "a", sessionId: "s" });
  await agent.call("session.report", { agent: "a", sessionId: "other", state: "working" });
  await until(async () => (await laptop.sessions()).length === 2);
  const [item] = await laptop.inbox(1);
  const page = await (await openBrowser(laptop)).openTab(`#/plan/${item.requestId}`);
  link.freeze();
  await box.logs("share", "lost the connection");
  assert.ok(!(await laptop.item(item)).unreachable);
  clock.skipHalfAMinute();
  await laptop.inbox(([{ unreachable }]) => unreachable, 20);
  await see(page, "box1 cannot be reached");
  assert.match((await laptop.cli("list")).out, /unreachable/);
  assert.match((await box.cli("doctor")).out, /broken +fleet share: nats:.*\n +fix:/);
  await until(async () => (await laptop.sessions()).length === 1);

  link.mend();
  await laptop.item(item, ({ unreachable }) => !unreachable);
  await page.getByText("cannot be reached").waitFor({ state: "hidden" });
  await laptop.approve(item);
  assert.equal((await result).response.approved, true);
  await see(page, "was applied on box1");
  assert.match((await box.cli("doctor")).out, /ok +fleet share: connected/);
  await box.stop("share", "SIGKILL");
  assert.match((await box.cli("doctor")).out, /broken +fleet share: it has died/);
});
