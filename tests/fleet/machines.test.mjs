// Which machine is which: clones, reboots, new keys and other versions.
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { describe } from "node:test";
import { TurnAgent } from "../cli/turn_agent.mjs";
import { until } from "../support/until.mjs";
import { openInbox } from "../ui/inbox.mjs";
import { Member, addMachine, withFleet } from "./fleet.mjs";
import { bareClient } from "./nats.mjs";

const hostsOf = (items) => items.map(({ host }) => host);

describe("machines", { concurrency: 2 }, () => {
  withFleet("a clone shows beside its original, and each gets its own answers", async (fleet) => {
    const { world, server, laptop, box, agent } = fleet;
    const same = { requestId: "p", agent: "a", sessionId: "s" };
    await agent.request(same);
    await laptop.inbox(1);
    const clone = await Member.join(world);
    cpSync(`${box.stateDir}/fleet`, `${clone.stateDir}/fleet`, { recursive: true });
    await clone.connected("share", [
      "--server",
      server.url,
      "--name",
      "box1",
      "--trust",
      laptop.key,
    ]);
    const { result } = await clone.connect().request(same);
    const items = await laptop.inbox(2);
    assert.match(hostsOf(items).join(), /^box1,box1~\w{4}$/);
    await laptop.approve(items[1]);
    assert.equal((await result).response.approved, true);
    assert.equal((await box.item(same)).state, "pending");

    // The clone has erased what it took for its own leavings.
    await laptop.stop("review");
    await laptop.inbox(0);
    await laptop.connected("review");
    await laptop.approve((await laptop.inbox(1))[0]);
    await box.item(same, ({ state }) => state === "answered");
  });

  withFleet("a reboot doubles nothing, and an answer finds the next boot", async (fleet) => {
    const { laptop, box } = fleet;
    const bots = ["answered", "stays"].map((name) => new TurnAgent(box, name));
    for (const bot of bots) await bot.end();
    const [answered, stays] = await laptop.inbox(2);
    await box.stop("share");
    await laptop.answer(answered, { reply: "Go on" });
    await box.reboot();
    assert.equal((await laptop.fate(answered)).applied, true);
    assert.deepEqual(bots[0].replies, ["Go on"]);
    const [left] = await laptop.inbox((items) => items.length === 1 && !items[0].unreachable);
    assert.equal(left.requestId, stays.requestId);
    await until(async () => hostsOf(await laptop.sessions()).join() === "box1,box1");
  });

  withFleet("a rebuilt machine is marked until its key is accepted", async (fleet) => {
    const { world, server, laptop, box, agent } = fleet;
    await agent.request({});
    await laptop.inbox(1);
    await box.stop("share", "SIGKILL");
    const rebuilt = await addMachine(world, server, "box1", [laptop]);
    const key = await rebuilt.machineKey();
    await rebuilt.connect().request({});
    const [, marked] = await laptop.inbox(2);
    assert.equal(marked.host, `new key ${key.slice(0, 8)} as box1`);
    assert.match((await laptop.cli("list")).out, /new key/);
    assert.match((await laptop.cli("show", marked.requestId)).out, /not the box1 that you know/);
    const said = await laptop.doctorSays(/broken +fleet review: a machine with a new key/);

    writeFileSync(`${laptop.stateDir}/fleet/machines/box1`, "damaged");
    await rebuilt.connect().request({});
    await laptop.doctorSays(/box1 cannot be checked: fleet\/machines\/box1 .* 64 hex digits/);
    await laptop.output(said.match(/planlatch fleet accept[^']*/)[0].split(" "));
    await rebuilt.connect().call("session.report", { agent: "a", sessionId: "s", state: "idle" });
    await laptop.session(({ host }) => host === "box1");
  });

  withFleet("other versions are named by doctor and in the inbox", async (fleet) => {
    const { world, server, laptop, box } = fleet;
    const others = await bareClient(world, server);
    await others.subscribe("planlatch.from.box1.manifest.0");
    const inbox = await openInbox(laptop);
    await others.publish("planlatch.from.old.manifest.0", 'planlatch/1 7 0 1\n{"keys":[]}');
    await others.publish("planlatch.from.next.whatever", "planlatch/3\n");
    await others.publish("planlatch.to.box1.wants-1.0", 'planlatch/1 7 0 1\n{"wants":{}}');
    await inbox.step([], /old runs an older/);
    await laptop.doctorSays(/old runs an older planlatch[^]*next runs a newer planlatch/);
    await box.doctorSays(/broken +fleet share: a reviewer of box1 runs an older planlatch/);

    const { data } = await others.next(/manifest/);
    assert.match(data, /^planlatch\/1 0 0 1\n.*"waiting".*runs a newer planlatch/);
    assert.doesNotMatch((await laptop.cli("doctor")).out, /box1/);
  });
});
