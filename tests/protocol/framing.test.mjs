import assert from "node:assert/strict";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

const MiB = 1 << 20;
const line = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
const status = (id) => line({ id, method: "daemon.status" });

async function exchange(world, input) {
  const argv = ["socat", "-t", "600", "-", `UNIX-CONNECT:${world.socket}`];
  return (await world.output(argv, { input }))
    .trim()
    .split("\n")
    .map((reply) => JSON.parse(reply));
}

scenario("a BOM, CRLF, blank lines and no last newline are all fine", async (world) => {
  const replies = await exchange(world, `\uFEFF${status(1)}\r\n\r\n  \n${status("two")}`);
  assert.deepEqual(
    replies.map(({ id, result }) => [id, result.protocol]),
    [
      [1, 1],
      ["two", 1],
    ],
  );
});

scenario(
  "a bad line gets one error that names the cause, and the next is served",
  async (world) => {
    const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
    const cases = [
      ["{not json", null, -32700, /not valid JSON/],
      [Buffer.from([0x22, 0xff, 0x22]), null, -32700, /decode/],
      ['{"id":1,"id":2}', null, -32700, /duplicate/],
      [`[${status(1)}]`, null, -32600, /batch/],
      ["7", null, -32600, /object/],
      ['{"id":3,"method":"daemon.status"}', 3, -32600, /jsonrpc/],
      [line({ id: 4, method: 7 }), 4, -32600, /method/],
      [line({ id: {}, method: "daemon.status" }), null, -32600, /id must/],
      [line({ id: 5, method: "plan.nonsense" }), 5, -32601, /plan\.nonsense/],
      [line({ id: 6, method: "plan.get", params: ["p1"] }), 6, -32602, /params must be an object/],
      [
        line({ id: 7, method: "plan.request", params: { planContent: 1 } }),
        7,
        -32602,
        /planContent/,
      ],
      [line({ id: 8, method: "plan.list", params: { limit: 1001 } }), 8, -32602, /limit/],
      [nested(65), null, -32004, /nested/],
      [nested(100_000), null, -32004, /nested/],
      ["x".repeat(8 * MiB + 1), null, -32004, /8 MiB/],
    ];
    const peer = world.socat();
    for (const [bad, id, code, cause] of cases) {
      peer.send(bad);
      peer.send("\n");
      await peer.sync();
      const [reply, ...others] = peer.strays.splice(0);
      assert.deepEqual([reply.id, reply.error.code, others], [id, code, []]);
      assert.match(reply.error.message, cause);
    }
  },
);

scenario("a line past the limit is refused before it ends", async (world) => {
  const peer = world.socat();
  peer.send("x".repeat(9 * MiB));
  assert.equal((await peer.nextStray()).error.code, -32004);
  peer.send("the rest\n");
  await peer.sync();
  assert.deepEqual(peer.strays, []);
});

scenario("a line of exactly 8 MiB is stored, and comes back in a longer reply", async (world) => {
  const request = (planContent) =>
    line({ id: 1, method: "plan.request", params: { requestId: "big", planContent } });
  const planContent = "x".repeat(8 * MiB - request("").length);
  const peer = world.socat();
  peer.send(`${request(planContent)}\r\n`);
  const copies = await Promise.all(Array.from({ length: 6 }, () => peer.get("big")));
  assert.ok(copies.every((plan) => plan.planContent === planContent));
});

scenario("notifications are carried out with no reply, but for plan.request", async (world) => {
  const replies = await exchange(
    world,
    [
      line({ method: "prompt.report", params: { outcome: { prompt_kept: true } } }),
      line({ method: "plan.request", params: { planContent: "dropped" } }),
      line({ method: "plan.nonsense" }),
      line({ id: 1, method: "prompt.list" }),
      line({ id: 2, method: "plan.list", params: { state: "all" } }),
    ].join("\n"),
  );
  assert.equal(replies.length, 2);
  assert.equal(replies[0].result.outcomes.length, 1);
  assert.deepEqual(replies[1].result.plans, []);
});

scenario("NUL and half a surrogate pair are accepted and shown whole", async (world) => {
  const peer = world.socat();
  await peer.request({ requestId: "odd", planContent: "a\0b \ud83d c 😀" });
  assert.equal((await peer.get("odd")).planContent, "a\0b \uFFFD c 😀");
});

scenario("a half-closed agent waits on, and a half-closed UI keeps watching", async (world) => {
  const watcher = await world.ui(world.socat());
  watcher.output.end();
  const agent = world.socat();
  const { result } = await agent.request({ requestId: "half" });
  agent.output.end();
  const ui = await world.ui(world.socat());
  await ui.respond("half", { approved: true });
  assert.equal((await result).state, "answered");
  await until(() => agent.closed && watcher.notifications.length === 2);
  assert.equal(watcher.closed, false);
  watcher.hangUp();
  await until(async () => (await ui.sync()).uiClients === 1);
});

scenario("an agent that half-closes and then goes is noticed", async (world) => {
  const input = line({
    id: 1,
    method: "plan.request",
    params: { requestId: "gone", planContent: "x" },
  });
  await world.output(["socat", "-t", "0.3", "-", `UNIX-CONNECT:${world.socket}`], { input });
  await world.socat().recordWhen("gone", ({ state }) => state === "abandoned");
});

scenario("with eofIsHangup a half close is a hang-up", async (world) => {
  const agent = world.socat();
  await agent.request({ requestId: "tunnelled", eofIsHangup: true });
  agent.output.end();
  await world.socat().recordWhen("tunnelled", ({ state }) => state === "abandoned");
});
