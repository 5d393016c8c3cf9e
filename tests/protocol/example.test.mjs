import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root, scenario } from "../support/world.mjs";

scenario("the socat example in the protocol page works as written", async (world) => {
  const page = readFileSync(join(root, "docs/reference/protocol.md"), "utf8");
  const [agentScript, uiScript, printed] = page
    .match(/```sh\n(# the agent.*?)```/s)[1]
    .split(/^# .*\n/m)
    .slice(1);
  const env = { PLANLATCH_SOCKET: world.socket };
  const agent = world.run(["sh", "-c", agentScript], { env });
  await world.connect().onePending();
  const replies = await world.output(["sh", "-c", uiScript], { env });
  assert.match(replies, /"id":2,"result":{"success":true/);
  assert.deepEqual(await agent, { status: 0, signal: null, out: printed, err: "" });
});
