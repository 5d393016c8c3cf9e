// `planlatch web` as a program and as an HTTP server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { procFile } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { startWeb } from "../browser.mjs";
import { approvalOf, openStream, post, send, statusOf } from "../http.mjs";

scenario(
  "with no daemon it exits 4, and prints no address",
  async (world) => {
    const { status, out } = await world.cli("web");
    assert.deepEqual([status, out], [4, ""]);
  },
  { daemon: false },
);

scenario("it listens on loopback alone, with a new token each time", async (world) => {
  const web = await startWeb(world);
  const [, port, token] = web.out.match(/^http:\/\/127\.0\.0\.1:(\d+)\/([0-9a-f]{40})\/\n$/);
  const listening = await world.output(["ss", "-Hltn", `sport = :${port}`]);
  assert.deepEqual(listening.match(/\S+:\d+/g), [`127.0.0.1:${port}`]);
  assert.ok(!procFile(web.pid, "cmdline").includes(token));
  const taken = await world.cli("web", "--port", port);
  assert.equal(taken.status, 1);
  assert.match(taken.err, /cannot listen on port/);
  // Nobody else can be "localhost" on that port, whether or not this machine has IPv6.
  await assert.rejects(once(createServer().listen(port, "::1").unref(), "listening"));

  await send(`${web.url}events`);
  await web.stop("SIGINT");
  const again = await startWeb(world, "--port", port);
  assert.equal(new URL(again.url).port, port);
  assert.deepEqual([await statusOf(again.url), await statusOf(web.url)], [200, 403]);
});

scenario("no token, a wrong Host or a foreign Origin is refused", async (world) => {
  const [ui, web] = [await world.ui(), await startWeb(world)];
  const { origin, port } = new URL(web.url);
  const nearly = web.url.replace(/.\/$/, "x/");
  for (const path of ["", "main.js", "events"]) {
    assert.equal(await statusOf(web.url + path), 200);
    assert.equal(await statusOf(web.url + path, { headers: { Host: "localhost:9" } }), 200);
    assert.equal(await statusOf(nearly + path), 403);
    // The page's own files hold nothing of anyone's.
    assert.equal(await statusOf(`${origin}/${path}`), path === "events" ? 403 : 200);
    for (const Host of [`evil.invalid:${port}`, "localhost.evil.invalid", "127.0.0.1:1@evil"]) {
      assert.equal(await statusOf(web.url + path, { headers: { Host } }), 403);
    }
    assert.equal(
      await statusOf(web.url + path, { headers: { Origin: "http://evil.invalid" } }),
      403,
    );
  }

  await ui.request({ requestId: "p" });
  const approval = JSON.stringify(await approvalOf(ui, "p"));
  for (const Origin of ["http://evil.invalid", "http://127.0.0.1:1", "null"]) {
    assert.equal(await post(web, "answer", approval, { Origin }), 403);
  }
  assert.equal(await post(web, "answer", approval, {}), 403);
  assert.equal(await post({ url: nearly }, "answer", approval), 403);
  assert.equal(await statusOf(`${web.url}api/answer`), 404);
  assert.equal((await ui.get("p")).state, "pending");
  assert.equal(await post(web, "answer", approval), 200);
  assert.equal((await ui.get("p")).state, "answered");
});

scenario(
  "every reply forbids framing, referrers and outside content, and sets no cookie",
  async (world) => {
    const web = await startWeb(world);
    for (const url of [web.url, `${web.url}events`, `${web.url}none`, new URL(web.url).origin]) {
      const { headers } = (await send(url)).destroy();
      const policy = headers["content-security-policy"];
      assert.match(policy, /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
      assert.doesNotMatch(policy, /unsafe|\*/);
      assert.deepEqual(
        ["x-frame-options", "referrer-policy", "set-cookie"].map((name) => headers[name]),
        ["DENY", "no-referrer", undefined],
      );
    }
    const icon = Buffer.concat(await (await send(`${web.url}icon.svg`)).toArray());
    assert.deepEqual(
      icon,
      readFileSync(new URL("../../../clients/web/page/icon.svg", import.meta.url)),
    );
  },
);

scenario("a bad or oversized body is refused, and the server carries on", async (world) => {
  const web = await startWeb(world);
  const Origin = new URL(web.url).origin;
  for (const name of [
    "open",
    "item",
    "compare",
    "answer",
    "draft.get",
    "draft.save",
    "draft.move",
  ]) {
    for (const body of ["", "[]", "{", "{}", '{"requestId":7,"from":[]}']) {
      assert.equal(await post(web, name, body), 400, `${name} ${body}`);
    }
  }
  assert.equal(await post(web, "open", '{"requestId":"none"}'), 404);
  assert.equal(await post(web, "items", undefined, { Origin, "Content-Length": 9 << 20 }), 413);
  const endless = `{}${" ".repeat(9 << 20)}`;
  await assert.rejects(post(web, "items", endless, { Origin, "Transfer-Encoding": "chunked" }));
  assert.equal(await post(web, "items", "{}"), 200);
});

scenario("HEAD, [::1], no last slash, and other servers' cookies are all served", async (world) => {
  const web = await startWeb(world);
  const Cookie = Array.from({ length: 15 }, (_, i) => `c${i}=${"x".repeat(4000)}`).join("; ");
  for (const options of [
    { method: "HEAD" },
    { headers: { Host: "[::1]:7" } },
    { headers: { Cookie } },
  ])
    assert.equal(await statusOf(web.url, options), 200);
  assert.equal(await statusOf(web.url.slice(0, -1)), 200);
});

scenario("slow anonymous connections and closed streams lock nobody out", async (world) => {
  const web = await startWeb(world);
  const stream = await openStream(web);
  const slow = [];
  world.defer(() => slow.forEach((socket) => socket.destroy()));
  while (slow.length < 600) {
    const socket = connect(new URL(web.url).port, "127.0.0.1").on("error", () => {});
    slow.push(socket);
    await once(socket, "connect");
    socket.write("GET / HTTP/1.1\r\nX-Slow: ");
  }
  for (let count = 0; count < 600; count++) assert.equal(await statusOf(`${web.url}events`), 200);
  await (await world.ui()).request({ requestId: "still-live" });
  await until(() => stream.text.includes("still-live"));
});

scenario("a stream that is not read is ended, while another gets every event", async (world) => {
  const [agent, web] = [world.connect(), await startWeb(world)];
  const [slow, quick] = [await send(`${web.url}events`), await send(`${web.url}events`)];
  const countEvents = (stream) => {
    stream.events = 0;
    stream.on("data", (piece) => (stream.events += piece.filter((byte) => byte === 10).length / 2));
  };
  countEvents(quick);
  // Each of these characters is shown as three bytes, so that an event has about 12 KB. In all, that
  // is more than the kernel's buffers and the server's can hold.
  for (let sent = 1; sent <= 1500; sent++) {
    const text = `${sent}${"\x01".repeat(2000)}`;
    await agent.call("session.report", {
      agent: "a",
      sessionId: "s",
      state: "idle",
      message: text,
      prompt: text,
    });
    if (sent % 50 === 0) await until(() => quick.events >= sent);
  }
  countEvents(slow);
  await until(() => slow.closed);
  assert.ok(slow.events < quick.events);
  assert.equal(quick.closed, false);
});
