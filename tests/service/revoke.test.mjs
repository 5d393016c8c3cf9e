import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { send, statusOf } from "../ui/http.mjs";
import { fillDisk, mountSmallDisk } from "./small_disk.mjs";

const URL = "https://inbox.localhost";
const THROUGH_PROXY = { Host: "inbox.localhost", Origin: URL };

async function serve(world) {
  const web = world.start(["planlatch", "web", "--port", "0", "--url", URL]);
  web.origin = await until(() => web.out.match(/^http:\/\/[^/]+/)?.[0]);
  return web;
}

const invite = async (world, name) =>
  (await world.output(["planlatch", "pair", name])).match(/#\/pair\/(\w+)/)[1];

const pair = (web, code) =>
  send(`${web.origin}/pair`, {
    method: "POST",
    headers: THROUGH_PROXY,
    body: JSON.stringify({ code }),
  });

scenario(
  "a lost phone is cut off on a full disk, at once and after a restart",
  async (world) => {
    await mountSmallDisk(world, 4);
    await world.startDaemon();
    let web = await serve(world);
    const phones = {};
    for (const name of ["lost", "kept"]) {
      const [cookie] = (await pair(web, await invite(world, name))).resume().headers["set-cookie"];
      phones[name] = { headers: { ...THROUGH_PROXY, Cookie: cookie.split(";")[0] } };
    }
    const leaked = await invite(world, "invited");
    const stream = (await send(`${web.origin}/paired/events`, phones.lost)).resume();
    assert.equal(stream.statusCode, 200);
    await fillDisk(world);

    for (const name of ["lost", "invited"])
      await world.output(["planlatch", "devices", "--revoke", name]);
    await until(() => stream.closed);
    async function check() {
      assert.equal(await statusOf(`${web.origin}/paired/events`, phones.lost), 403);
      assert.equal(await statusOf(`${web.origin}/paired/events`, phones.kept), 200);
      assert.equal((await pair(web, leaked)).resume().statusCode, 403);
      assert.deepEqual(
        (await world.json("devices")).map(({ name }) => name),
        ["kept"],
      );
    }
    await check();
    web.kill("SIGKILL");
    await web.done;
    web = await serve(world);
    await check();
    rmSync(`${world.stateDir}/filler`);
    await invite(world, "lost");
    await check();
  },
  { daemon: false },
);
