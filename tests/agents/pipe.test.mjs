// `planlatch run` and `tap` as pipes, with small programs in the agent's place.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { describe } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { isRunning } from "../support/processes.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { sample } from "./hook_events.mjs";

const request = sample("stream-can-use-tool");
const requestLine = `${JSON.stringify(request)}\n`;
const outcomes = ["block", "stop", "timeout-block-2.1.358"]
  .map((name) => `${JSON.stringify(sample(`stream-outcome-${name}`))}\r\n`)
  .join("");

/** An agent that asks once, and then copies what it is sent to stderr. */
const asker = (world, flags = [], line = requestLine) => {
  const file = world.write(`request-${randomBytes(4).toString("hex")}`, line);
  return world.start([
    "planlatch",
    "run",
    ...flags,
    "--",
    "sh",
    "-c",
    'cat "$0"; cat >&2; true',
    file,
  ]);
};
const ASK_HOST = ["--ask-host"];

async function assertRefused(child, reason, seconds) {
  const reply = await until(
    () => child.err.match(/^\{.*\n/m)?.[0],
    () => child.out.slice(0, 200),
    seconds,
  );
  const { request_id, response } = JSON.parse(reply).response;
  assert.deepEqual([request_id, response.behavior, child.out], [request.request_id, "deny", ""]);
  assert.match(response.message, reason);
  assert.match(child.err.match(/^planlatch: .*/m)[0], reason);
}

function quickCases() {
  for (const argv of [["tap"], ["run", "--", "cat"]]) {
    scenario(`${argv[0]} passes every byte unchanged, a 50 MB frame included`, async (world) => {
      const input = Buffer.concat([
        Buffer.from(
          `\uFEFF{"n":0.10,"big":123456789012345678901234567890}\n\n{"type":"control_request","request":{"tool_name":"Write","input":"${"x".repeat(50e6)}"}}\n`,
        ),
        randomBytes(100_000),
        Buffer.from(`\n${outcomes}${outcomes}{"type":"control_ unfinished`),
      ]);
      const child = world.start(["planlatch", ...argv], { input, collect: false });
      assert.ok((await buffer(child.stdout)).equals(input));
      assert.equal((await child.done).status, 0);
      const records = await until(async () =>
        [await world.json("prompts")].find((list) => list.length >= 3),
      );
      assert.deepEqual(records.map(({ outcome }) => outcome.kind).sort(), [
        "blocked_by_hook",
        "no_verdict",
        "stopped_by_hook",
      ]);
      assert.match(records.find(({ detail }) => detail).detail, /timed out/);
    });

    scenario(
      `${argv[0]} passes half a frame on at once, and does not wait for a frozen daemon`,
      async (world) => {
        world.daemon.kill("SIGSTOP");
        const child = world.start(["planlatch", ...argv]);
        const sent = `${outcomes.repeat(500)}{"type":"assist`;
        child.stdin.write(sent);
        await until(() => child.out === sent);
      },
    );
  }

  scenario("the exit status and signals pass", async (world) => {
    const run = (script) => world.start(["planlatch", "run", "--", "sh", "-c", script]);
    assert.equal((await run("exit 42").done).status, 42);
    assert.equal((await run("kill -USR2 $$").done).signal, "SIGUSR2");
    assert.equal((await world.cli("run", "--", "no-such-agent")).status, 127);
    const trapping = run("trap 'echo bye; exit 7' TERM; echo ready; while :; do sleep 0.05; done");
    await until(() => trapping.out);
    trapping.kill("SIGTERM");
    assert.deepEqual(await trapping.done, {
      status: 7,
      signal: null,
      out: "ready\nbye\n",
      err: "",
    });
    const doomed = run("echo $$; exec sleep 600");
    const pid = Number(await until(() => doomed.out));
    doomed.kill("SIGKILL");
    await until(() => !isRunning(pid));
  });

  scenario(
    "an answer waits for the end of a frame that the host is still writing",
    async (world) => {
      const [child, ui] = [asker(world), await world.ui()];
      const { requestId } = await ui.onePending();
      child.stdin.write('{"half":');
      await until(() => child.err);
      await ui.respond(requestId, { approved: false, feedback: "no" });
      await ui.sync();
      await delay(300);
      assert.equal(child.err, '{"half":');
      child.stdin.write("1}\n");
      await until(() => child.err.split("\n").length === 3);
      const [first, second] = child.err.split("\n", 2).map((line) => JSON.parse(line));
      assert.deepEqual(
        [first, second.response.request_id, child.out],
        [{ half: 1 }, request.request_id, ""],
      );
    },
  );

  scenario("an answer counts as applied only once the tool's result shows it", async (world) => {
    const ui = await world.ui();
    // `cat` stands for an agent that says whatever the test makes it say.
    const child = world.start(["planlatch", "run", "--", "cat"]);
    child.stdin.write(requestLine);
    const { requestId } = await ui.onePending();
    await ui.respond(requestId, { approved: false, feedback: "no" });
    await until(() => child.out.includes('"deny"'));
    assert.equal((await ui.get(requestId)).applied, undefined);
    const content = [
      { type: "tool_result", tool_use_id: request.request.tool_use_id, is_error: true },
    ];
    child.stdin.write(`${JSON.stringify({ type: "user", message: { content } })}\n`);
    await ui.recordWhen(requestId, ({ applied }) => applied === true);
  });

  const withPlan = (plan) =>
    `${JSON.stringify({ ...request, request: { ...request.request, input: { plan } } })}\n`;

  for (const [failure, reason, line, before] of [
    ["no daemon", /daemon/, requestLine, (world) => world.stopDaemon()],
    ["a slow daemon", /does not answer/, requestLine, (world) => world.daemon.kill("SIGSTOP")],
    ["no text", /no text/, withPlan(" ")],
    ["a text over the protocol's limit", /limit is 8 MiB/, withPlan("x".repeat(9 << 20))],
    ["a line over the pipe's limit", /too long/, withPlan("x".repeat(21 << 20))],
    ["a request that cannot be parsed", /cannot be read/, requestLine.replace(/\}\n/, "\n")],
  ]) {
    scenario(`with ${failure}, a plan is refused, or goes to a host that asks`, async (world) => {
      await before?.(world);
      await assertRefused(asker(world, [], line), reason);
      const child = asker(world, ASK_HOST, line);
      await until(() => child.out === line);
    });
  }

  scenario("a second plan is refused while the first waits", async (world) => {
    await assertRefused(asker(world, [], requestLine.repeat(2)), /still waits/);
  });

  scenario(
    "a plan that ends with no answer is refused, or goes to a host that asks",
    async (world) => {
      const ui = await world.ui();
      const cancel = async () =>
        ui.call("plan.cancel", { requestId: (await ui.onePending()).requestId });
      const refused = asker(world);
      await cancel();
      await assertRefused(refused, /cancelled/);
      const child = asker(world, ASK_HOST);
      await cancel();
      await until(() => child.out === requestLine);
    },
  );
}

// Two cases sit out the 20 s for which a daemon may be away, and the others run meanwhile.
describe("pipes", { concurrency: true }, () => {
  describe("one at a time", { concurrency: 1 }, quickCases);

  scenario("a daemon that freezes with the plan stored does not hold the agent", async (world) => {
    const [refused, handedOver] = [asker(world), asker(world, ASK_HOST)];
    await until(async () => (await world.json("status")).pending === 2);
    world.daemon.kill("SIGSTOP");
    await assertRefused(refused, /went away/, 40);
    await until(() => handedOver.out === requestLine);
  });

  scenario(
    "once the daemon has been away for a while a host that asks is asked too, and the first answer wins",
    async (world) => {
      const [hostWins, personWins] = [asker(world, ASK_HOST), asker(world, ASK_HOST)];
      await until(async () => (await world.json("status")).pending === 2);
      await world.stopDaemon();
      await until(
        () => hostWins.out === requestLine && personWins.out === requestLine,
        undefined,
        60,
      );
      await world.startDaemon(["--grace", "0"]);
      const ui = await world.ui();
      await until(async () => (await world.json("status")).pending === 2);

      const response = {
        subtype: "success",
        request_id: request.request_id,
        response: { behavior: "deny", message: "mine" },
      };
      hostWins.stdin.write(`${JSON.stringify({ type: "control_response", response })}\n`);
      await ui.respond((await ui.onePending()).requestId, { approved: true });
      await until(
        () =>
          personWins.out.includes("control_cancel_request") && personWins.err.includes('"allow"'),
      );
      assert.deepEqual((await world.json("list", "--state", "cancelled"))[0].answeredElsewhere, {
        approved: false,
        feedback: "mine",
      });
    },
  );
});
