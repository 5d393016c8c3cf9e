// The shipped configuration, and other kinds of server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { root } from "../support/world.mjs";
import { operatorSetup } from "./credentials.mjs";
import { Member, addMachine, addReviewer, alone, joinShipped, roundTrip } from "./fleet.mjs";
import { Server, bareClient, makeCertificate, startLink, startShipped, wrap } from "./nats.mjs";

const account = (world, ...args) =>
  world.output(["planlatch", "fleet", "account", "--name", ...args]);

describe("servers", { concurrency: 2 }, () => {
  alone("the shipped users are those that `fleet account` prints", async (world) => {
    const bare = (text) => text.replace(/^ *#.*|password: \S+/gm, "").replace(/\s+/g, "");
    const shipped = bare(readFileSync(join(root, "docs/examples/nats-server.conf"), "utf8"));
    for (const args of [["box1"], ["laptop", "--reviewer"]])
      assert.ok(shipped.includes(bare(await account(world, ...args))), args);
  });

  alone("the shipped permissions are enough, and keep machines apart", async (world) => {
    const entry = await account(world, "box2");
    const pass = entry.match(/password: "(\w+)"/)[1];
    const shipped = await startShipped(world, 1, entry);
    const { laptop, box } = await joinShipped(world, shipped);
    await roundTrip(laptop, box, `# Large enough for flow control\n${"x".repeat(3 << 20)}`);
    assert.doesNotMatch(box.share.err + (await box.cli("doctor")).out, /of-box1/);

    const other = await bareClient(world, shipped.servers[0], {
      user: "box2",
      pass,
      ca: shipped.ca,
    });
    const forbidden = [
      "planlatch.from.box1.item-9.0",
      "planlatch.to.box1.answer-0.0",
      "$JS.API.CONSUMER.CREATE.PLANLATCH_TO.x.planlatch.to.box1.>",
      "$JS.API.CONSUMER.CREATE.PLANLATCH_FROM.x.planlatch.from.box1.>",
      "$JS.API.STREAM.PURGE.PLANLATCH_FROM",
    ];
    for (const subject of forbidden) await other.publish(subject, wrap({}));
    for (const subject of ["planlatch.from.>", "planlatch.inbox.>"]) await other.subscribe(subject);
    assert.equal(other.errors.length, forbidden.length + 2, other.errors.join("\n"));

    const impostor = await Member.join(world);
    const login = ["--server", shipped.urls(`box2:${pass}`), "--ca", shipped.ca];
    impostor.launch("share", [...login, "--name", "box1", "--trust", laptop.key]);
    await impostor.connect().request({});
    await impostor.logs("share", "Permissions Violation");
    await roundTrip(laptop, box);
  });

  alone(
    "a server that is not what it should be is not used, and the log says why",
    async (world) => {
      const { servers, urls, ca } = await startShipped(world, 1);
      const plain = await new Server(world).start();
      const noJetStream = await new Server(world, []).start();
      const member = await Member.join(world);
      const good = urls("laptop:of-laptop");
      for (const [args, cause] of [
        [[good], "SSL"],
        [[good, "--ca", await makeCertificate(world, "other")], "SSL"],
        [[`tls://laptop:of-laptop@127.0.0.1:${servers[0].port}`, "--ca", ca], "SSL"],
        [[urls("laptop:wrong"), "--ca", ca], "Authorization Violation"],
        [[plain.url.replace("nats:", "tls:")], "Secure Connection"],
        [[noJetStream.url], "start it with -js"],
      ]) {
        member.launch("review", ["--server", ...args]);
        await member.logs("review", cause);
        assert.match(
          (await member.cli("doctor")).out,
          new RegExp(`broken +fleet review: .*${cause}`),
        );
        await member.stop("review");
      }
    },
  );

  // Debian's server lacks js_ack_fc_v2. With it, these two subjects gain a domain and an account.
  alone("the shipped users may answer flow control in both of its forms", async (world) => {
    const { servers, ca } = await startShipped(world, 1);
    for (const [user, own, other] of [
      ["laptop", "PLANLATCH_FROM", "PLANLATCH_TO"],
      ["box1", "PLANLATCH_TO", "PLANLATCH_FROM"],
    ]) {
      const client = await bareClient(world, servers[0], { user, pass: `of-${user}`, ca });
      const subjects = (stream) => ["", "_.hash."].map((v2) => `$JS.FC.${v2}${stream}.name.abcd`);
      for (const subject of [own, other].flatMap(subjects)) await client.publish(subject, "");
      assert.deepEqual(
        client.errors.map((error) => error.match(/"(.*)"/)[1]),
        subjects(other),
      );
    }
  });

  alone("messages numbered in the form of js_ack_fc_v2 are read", async (world) => {
    let altered = 0;
    const link = await startLink(world, await new Server(world).start(), (bytes) => {
      const text = bytes.toString("latin1");
      return Buffer.from(
        text.replaceAll(" $JS.ACK.", (start) => (altered++, `${start}_.hash.`)),
        "latin1",
      );
    });
    const laptop = await addReviewer(world, link);
    await roundTrip(laptop, await addMachine(world, link, "box1", [laptop]));
    assert.ok(altered);
  });

  alone("a machine past the limit of consumers says so, and gets the next place", async (world) => {
    const server = new Server(world, ["-js", "-sd", "store", "-c", "nats.conf"]);
    server.write(
      "nats.conf",
      `accounts { A { jetstream { max_consumers: 1 }, users: [{ user: a, password: a }] } }
       no_auth_user: a`,
    );
    await server.start();
    const laptop = await addReviewer(world, server);
    const first = await addMachine(world, server, "box1", [laptop]);
    const second = await Member.join(world);
    second.launch("share", ["--server", server.url, "--name", "box2", "--trust", laptop.key]);
    const cause = "PLANLATCH_TO is at its limit of consumers, and each machine takes one";
    await second.logs("share", cause);
    assert.match(
      (await second.cli("doctor")).out,
      new RegExp(`broken +fleet share: .*${cause}.*account's max_consumers`),
    );
    await first.stop("share");
    await second.logs("share", ": connected");
    await roundTrip(laptop, second);
  });

  alone("credentials files work, also as saved on Windows", async (world) => {
    const { config, credentials } = operatorSetup();
    const server = new Server(world, ["-js", "-sd", "store", "-c", "nats.conf"]);
    server.write("nats.conf", config);
    await server.start();
    const unix = world.write("unix.creds", credentials());
    const windows = world.write("windows.creds", `\ufeff${credentials().replaceAll("\n", "\r\n")}`);
    const laptop = await addReviewer(world, server, "--creds", unix);
    await roundTrip(laptop, await addMachine(world, server, "box1", [laptop], "--creds", windows));
  });
});
