// Keys, and bad input from the server or the command line.
import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { Member, alone, withFleet } from "./fleet.mjs";
import { bareClient, wrap } from "./nats.mjs";

withFleet("bad messages are logged and skipped, live and in a replay", async (fleet) => {
  const { world, server, laptop, box, agent } = fleet;
  const holder = await bareClient(world, server);
  const bad = [
    ["junk", "it is not planlatch's"],
    ["planlatch/2 1 0 9999\n{", "larger than the limit"],
    [wrap({}), "it is not sealed"],
  ];
  await holder.subscribe("planlatch.from.box1.>");
  await agent.call("session.report", { agent: "a", sessionId: "s", state: "idle" });
  const [boot] = (await holder.next(/-0\.0$/)).subject.match(/\w{16}/);
  for (const [i, [data]] of bad.entries())
    for (const start of ["from.evil", "to.box1"])
      await holder.publish(`planlatch.${start}.${boot}-${i}.0`, data);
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
    [[...share, "0".repeat(64)], /is not a key/],
    [[...share, ...Array(100).fill(member.key)], /at most 100 keys/],
    [["accept", member.key], /needs --name NAME and one key/],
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
