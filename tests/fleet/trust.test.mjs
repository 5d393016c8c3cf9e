// Only the home daemon decides, whatever the server carries.
import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { Member, addMachine, addReviewer, alone, withFleet } from "./fleet.mjs";
import { bareClient, unwrap, wrap } from "./nats.mjs";

const stillWaits = async (box) =>
  assert.equal((await box.item({ requestId: "p" })).state, "pending");

withFleet("an answer from a key that is not trusted is refused, and says so", async (fleet) => {
  const { world, server, box, agent } = fleet;
  const stranger = await addReviewer(world, server);
  await agent.request({ requestId: "p" });
  const [item] = await stranger.inbox(1);
  assert.match(item.notice, /does not trust your key/);
  assert.match((await stranger.cli("doctor")).out, /broken +fleet review: box1 does not trust/);
  await stranger.approve(item);
  assert.match((await stranger.fate(item)).appliedReason, /box1 does not trust the key/);
  assert.notEqual((await stranger.inbox(1))[0].requestId, item.requestId);
  await stillWaits(box);
});

withFleet("the server can neither change an answer nor use it again", async (fleet) => {
  const { world, server, laptop, box, agent } = fleet;
  const holder = await bareClient(world, server);
  await holder.subscribe("planlatch.>");
  await agent.request({ requestId: "p" });
  const [item] = await laptop.inbox(1);
  await box.stop("share", "SIGKILL");
  await laptop.approve(item, { feedback: "Only the first step" });
  const seen = await holder.next(/^planlatch.to.box1.answer/);
  await laptop.stop("review");

  const changed = unwrap(seen);
  delete changed.statement.response.feedback;
  await holder.publish(seen.subject, wrap(changed));
  await box.connected("share");
  await box.logs("share", "its signature is wrong");
  await stillWaits(box);

  // The same text under the same id, but a later asking.
  agent.hangUp();
  await box.inbox(0);
  await box.connect().request({ requestId: "p" });
  await holder.publish(seen.subject, seen.data);
  await box.logs("share", "no longer knows of this asking");
  await stillWaits(box);

  const twin = await addMachine(world, server, "box2", [laptop]);
  await twin.connect().request({ requestId: "p" });
  await holder.publish(seen.subject.replace("box1", "box2"), seen.data);
  await twin.logs("share", "refused an answer");
  await stillWaits(twin);
});

withFleet("approving a text that the server has changed approves nothing", async (fleet) => {
  const { world, server, laptop, box, agent } = fleet;
  const holder = await bareClient(world, server);
  await holder.subscribe("planlatch.from.>");
  await laptop.stop("review");
  await agent.request({ requestId: "p", planContent: "# Plan\nDrop the database" });
  const seen = await holder.next(/item-/);
  await box.stop("share", "SIGKILL");
  await holder.publish(seen.subject, seen.data.replace("Drop the database", "Add a comment"));
  await holder.publish("planlatch.from.box1.manifest.0", "");
  await laptop.connected("review");
  const item = await laptop.item((await laptop.inbox(1))[0]);
  assert.match(item.planContent, /Add a comment/);
  await laptop.approve(item);
  await box.connected("share");
  assert.equal((await laptop.fate(item)).applied, false);
  await stillWaits(box);
  assert.match((await laptop.item((await laptop.inbox(1))[0])).planContent, /Drop the database/);
});

withFleet("bad messages are logged and skipped, live and in a replay", async (fleet) => {
  const { world, server, laptop, box, agent } = fleet;
  const holder = await bareClient(world, server);
  const sender = { machine: "evil", home: "a".repeat(64) };
  const bad = [
    ["junk", "it is not planlatch's"],
    ["planlatch/2 anything\n{}", "from a newer planlatch"],
    ["planlatch/1 1 0 9999\n{", "larger than the limit"],
    ["planlatch/1 1 0 1\n{", "not valid JSON"],
    ["planlatch/1 1 0 1\n[]", "not a JSON object"],
    [`planlatch/1 1 0 1\n${"[".repeat(50_000)}`, "nested more than"],
  ];
  for (const [i, [data]] of bad.entries())
    for (const start of ["from.evil", "to.box1"])
      await holder.publish(`planlatch.${start}.item-${i}.0`, data);
  for (const [i, body] of [
    { offer: 7 },
    { offer: { kind: "plan", planContent: 7 } },
    { offer: { kind: "riddle", ask: {} } },
    { key: "b".repeat(64), ending: [] },
    { keys: {}, sessions: [null] },
    { prompt: {} },
    { machine: "box1", offer: { kind: "plan", planContent: "# Not from box1" } },
  ].entries()) {
    await holder.publish(`planlatch.from.evil.odd-${i}.0`, wrap({ ...sender, ...body }));
    await holder.publish(
      `planlatch.to.box1.odd-${i}.0`,
      wrap({ statement: body, wants: body.keys }),
    );
  }
  for (const replays of [false, true]) {
    for (const [member, role] of [
      [laptop, "review"],
      [box, "share"],
    ]) {
      if (replays) await member.stop(role).then(() => member.connected(role));
      for (const [, logged] of bad) await member.logs(role, logged);
    }
    const { result } = await agent.request({});
    await laptop.approve((await laptop.inbox(1))[0]);
    assert.equal((await result).response.approved, true);
  }
});

withFleet("a second machine under one name is ignored, and doctor says so", async (fleet) => {
  const { world, server, laptop, box, agent } = fleet;
  await agent.request({ summary: "first" });
  await laptop.inbox(1);
  const twin = await addMachine(world, server, "box1", [laptop]);
  await twin.connect().request({ summary: "second" });
  await laptop.logs("review", "two machines share under the name box1");
  assert.equal((await laptop.inbox(1))[0].summary, "first");
  await box.stop("share");
  await laptop.inbox((items) => items.map(({ summary }) => summary).join() === "second");
});

alone("the key is made once, is private, and is never written over", async (world) => {
  const keys = await Promise.all([1, 2, 3].map(() => world.output(["planlatch", "fleet", "key"])));
  assert.match(keys[0], /^[0-9a-f]{64}\n$/);
  assert.equal(new Set(keys).size, 1);
  const path = `${world.stateDir}/fleet/key`;
  assert.equal(statSync(path).mode & 0o777, 0o600);
  const seed = world.read("home/.local/state/planlatch/fleet/key").trim();
  writeFileSync(path, `\ufeff${seed.toUpperCase()}\r\n\r\n`);
  assert.equal((await world.cli("fleet", "key")).out, keys[0]);
  writeFileSync(path, "damaged");
  assert.match((await world.cli("fleet", "key")).err, /does not hold 64 hex digits/);
});

alone("bad usage names its cause", async (world) => {
  const member = await Member.join(world);
  const share = ["share", "--server", "nats://127.0.0.1:1", "--trust", member.key.toUpperCase()];
  for (const [args, cause] of [
    [["shear"], /needs share\|review/],
    [["review"], /needs --server/],
    [["review", "--server", "http://x"], /nats:\/\/ or tls:\/\//],
    [["review", "--server", "x", "--trust", member.key], /unexpected argument "--trust"/],
    [share.slice(0, 3), /needs --trust/],
    [[...share, "abc"], /"abc" is not a key/],
    [[...share, "--name", "box.example.org"], /letters, digits/],
    [[...share, "--creds", "absent"], /cannot read absent/],
    [[...share, "--ca", member.write("empty.pem", "")], /holds no certificate/],
  ]) {
    const { status, err } = await member.cli("fleet", ...args);
    assert.match(err, cause);
    assert.equal(status, 2);
  }
  member.launch("share", share.slice(1));
  await member.logs("share", "cannot connect");
  assert.match((await member.cli("fleet", ...share)).err, /running for this daemon already/);
  assert.equal((await world.cli("fleet", ...share)).status, 4);
});
