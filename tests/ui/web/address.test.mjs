// The page's one address: who may use it, and what someone who takes its port gains.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { see, startWeb, useBrowser, useChromium } from "../browser.mjs";
import { statusOf } from "../http.mjs";

const [openBrowser, anotherBrowser] = [useBrowser(), useChromium()];
const BOOKMARK = "http://127.0.0.1:7420/#/history?q=cache";

async function letIn(world) {
  await (await world.ui()).request({ planContent: "# Add a cache" });
  const browser = await openBrowser(world);
  const page = await browser.openTab("#/history?q=cache");
  await page.waitForURL(BOOKMARK);
  return { ...browser, page };
}

scenario("a bookmark outlasts a restart, in the browser that was let in alone", async (world) => {
  const { web, page, context } = await letIn(world);
  await web.stop();
  await see(page, "planlatch web cannot be reached");
  assert.equal((await world.cli("web", "--link")).status, 1);
  // As an editor may save it.
  const key = `${world.stateDir}/web/key`;
  writeFileSync(key, `\ufeff${readFileSync(key, "utf8")}\r\n`);
  const again = await startWeb(world);
  assert.equal((await world.cli("web", "--link")).out, again.out);
  await page.locator("#outage").waitFor({ state: "hidden" });
  for (const address of [BOOKMARK, web.url]) {
    const tab = await context.newPage();
    await tab.goto(address);
    await see(tab, "Add a cache");
  }
  const stranger = await (await anotherBrowser()).newPage();
  await stranger.goto(BOOKMARK);
  await see(stranger, "This browser has not been let in");
  assert.doesNotMatch(await stranger.content(), /Add a cache/);
  await stranger.close();
});

scenario("whoever takes the free port learns nothing that works afterwards", async (world) => {
  const { web, page, context } = await letIn(world);
  const { challenge } = await (await fetch(`${web.origin}/hello`)).json();
  await web.stop();
  const seen = [];
  const squatter = createServer(async (request, response) => {
    seen.push(`${request.url} ${request.rawHeaders} ${Buffer.concat(await request.toArray())}`);
    if (request.url === "/hello") response.end(JSON.stringify({ way: "local", challenge }));
    else if (request.url === "/") response.setHeader("Content-Type", "text/html").end("<p>Mine");
    else response.writeHead(403).end();
  }).listen(7420, "127.0.0.1");
  await until(() => seen.some((text) => /^\/sign-in.*"proof":"\w+/.test(text)));
  await page.close();

  // Its own script runs in the page's origin, and reads all that is stored there.
  const tab = await context.newPage();
  await tab.goto(web.origin);
  const stored = await tab.evaluate(async () => {
    const done = (call) => new Promise((resolve) => (call.onsuccess = () => resolve(call.result)));
    const values = [];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames)
        values.push(...(await done(database.transaction(store).objectStore(store).getAll())));
    }
    return {
      keys: values.map((key) => key.extractable),
      rest: [document.cookie, { ...localStorage }],
    };
  });
  assert.deepEqual(stored, { keys: [false], rest: ["", {}] });
  squatter.closeAllConnections();
  await once(squatter.close(), "close");

  await startWeb(world);
  const secrets = new Set(seen.join().match(/[0-9a-f]{40,}/g));
  assert.ok(secrets.size >= 2, "it saw the last run's token, and a proof");
  for (const proof of secrets) {
    const signIn = {
      method: "POST",
      headers: { Origin: web.origin },
      body: JSON.stringify({ proof }),
    };
    assert.equal(await statusOf(`${web.origin}/sign-in`, signIn), 403);
    assert.equal(await statusOf(`${web.origin}/${proof}/events`), 403);
  }
});

scenario("a second server takes another port, and leaves the address alone", async (world) => {
  const [first, second] = [await startWeb(world), await startWeb(world)];
  assert.notEqual(second.origin, first.origin);
  assert.match(second.err, /planlatch web --link/);
  assert.equal((await world.cli("web", "--link")).out, first.out);
});
