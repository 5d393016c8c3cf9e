// The fleet's units, set up as the manual says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addMachine, addReviewer, alone } from "../fleet/fleet.mjs";
import { Server } from "../fleet/nats.mjs";
import { until } from "../support/until.mjs";
import { World, root } from "../support/world.mjs";
import { pendingPlans, startService } from "./user_manager.mjs";

alone("the units share and review, and setup --remove stops them", async (outside) => {
  const server = await new Server(outside).start();
  const laptop = await addReviewer(outside, server);
  const world = new World();
  outside.defer(() => world.close());
  const { systemctl } = await startService(world);
  const key = (await world.output(["planlatch", "fleet", "key"])).trim();
  const other = await addMachine(outside, server, "box2", [{ key }]);

  const page = readFileSync(join(root, "docs/guides/fleet.md"), "utf8");
  const share = page.match(/^install .*\n.*/m)[0].replace("nats://SERVER", server.url);
  const review = share.replaceAll("fleet-share", "fleet-review").replace(/ --name.*KEY/, "");
  await world.output(["bash", "-ec", `${share.replace("KEY", laptop.key)}\n${review}`]);

  const asked = world.run(["planlatch", "request"], { input: "# From the unit" });
  await laptop.approve((await laptop.inbox(1))[0]);
  assert.equal((await asked).status, 0);
  const { result } = await other.connect().request({});
  await world.output(["planlatch", "approve", (await pendingPlans(world, 1))[0].requestId]);
  assert.equal((await result).response.approved, true);
  await until(async () => (await world.cli("doctor")).status === 0);

  await world.output(["planlatch", "setup", "--remove"]);
  assert.equal(await systemctl("list-units", "--plain", "--no-legend", "planlatch*"), "");
});
