// Servers and links that stall. The benchmark measures how long each step takes to give up.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { preloading } from "../support/preload.mjs";
import { until } from "../support/until.mjs";
import { Member, alone } from "./fleet.mjs";
import { Server, startLink } from "./nats.mjs";
import {
  STALLS,
  TLS_GREETING,
  attemptsOf,
  launchShare,
  startStalling,
  startStallingUnderTls,
} from "./stalls.mjs";

describe("stalls", { concurrency: 4 }, () => {
  for (const [step, { logged, reach }] of Object.entries(STALLS)) {
    alone(`a stall in ${step} is logged, and a new attempt follows`, async (world) => {
      const box = await Member.join(world);
      await reach(world, box);
      await box.logs("share", logged);
      await until(() => box.share.err.split(logged)[1].includes("looking up"));
    });

    alone(`SIGTERM ends a stall in ${step}`, async (world) => {
      const box = await Member.join(world);
      await reach(world, box);
      await box.stop("share");
      assert.doesNotMatch((await box.cli("doctor")).out, /fleet share/);
    });
  }

  alone("a reply that is read as its request times out does no harm", async (world) => {
    const [server, laptop] = [await new Server(world).start(), await Member.join(world)];
    await laptop.connected("review", ["--server", server.url], preloading("held_reader"));
    assert.match(laptop.review.err, /holding the reader\n.*cannot read the stream: Timeout/);
  });

  alone("a TLS stream that breaks in the login is given up", async (world) => {
    const [server, box] = [await startStallingUnderTls(world), await Member.join(world)];
    const link = await startLink(world, server, (bytes) =>
      server.heard[0] ? "-ERR 'not TLS'\r\n" : bytes,
    );
    launchShare(box, `tls://localhost:${link.port}`, "--ca", server.ca);
    await until(() => server.heard[0]?.includes("PING"));
    server.sockets[0].write("PONG\r\n");
    await box.logs("share", "cannot connect: Expected 'PONG'");
    await until(() => attemptsOf(box) > 1);
  });

  alone("the TLS handshake names the server, but not by its address", async (world) => {
    const box = await Member.join(world);
    for (const host of ["localhost", "127.0.0.1"]) {
      const { port, heard } = await startStalling(world, TLS_GREETING);
      launchShare(box, `tls://${host}:${port}`);
      assert.equal((await until(() => heard[0])).includes(host), host === "localhost");
      await box.stop("share");
    }
  });

  alone("addresses that stall or refuse are passed over", async (world) => {
    const [stalling, refusing] = [await startStalling(world, ""), new Server(world)];
    const [server, box] = [new Server(world), await Member.join(world)];
    const secret = stalling.url.replace("//", "//box1:secret@");
    launchShare(box, [secret, refusing.url, server.url].join());
    await until(() => attemptsOf(box) > 3);
    assert.match(box.share.err, RegExp(`did not answer within . s \\(${stalling.url}\\)`));
    await server.start();
    await box.logs("share", ": connected");
    assert.doesNotMatch(box.share.err, /secret/);
  });
});
