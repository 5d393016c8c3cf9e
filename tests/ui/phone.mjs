// A real Caddy with TLS before `planlatch web`, and a phone-sized browser that is paired through it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { until } from "../support/until.mjs";
import { releaseBuild, root } from "../support/world.mjs";
import { startWeb } from "./browser.mjs";

export const PUBLIC = "https://inbox.localhost:8443";
export const PHONE = { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true };

export const authorityOf = (world) =>
  world.path("home/.local/share/caddy/pki/authorities/local/root.crt");

/** A request through the proxy, whose certificate is checked. Gives the response, with its `text`. */
export async function viaProxy(world, path, { body, headers } = {}) {
  const { host, hostname, port } = new URL(PUBLIC);
  const sent = request({
    host: "127.0.0.1",
    port,
    path,
    servername: hostname,
    ca: readFileSync(authorityOf(world)),
    agent: false,
    method: body ? "POST" : "GET",
    headers: { Host: host, ...(body && { Origin: PUBLIC }), ...headers },
  }).end(body && JSON.stringify(body));
  const [response] = await once(sent, "response");
  if (response.headers["content-type"]?.includes("event-stream")) return response.destroy();
  return Object.assign(response, { text: Buffer.concat(await response.toArray()).toString() });
}

/** The manual's block of code in that language, for this socket. */
export function recipe(language, socket) {
  const page = readFileSync(join(root, "docs/guides/phone.md"), "utf8");
  const [block] = page.match(new RegExp(`(?<=\`\`\`${language}\n)[^\`]*`));
  return block.replace("/srv/planlatch/proxy.sock", socket);
}

export const caddyRouteTo = (socket) => recipe("caddyfile", socket).match(/reverse_proxy.*/)[0];

/** `route` is the line in the site's block. */
export async function startCaddy(world, route = "reverse_proxy 127.0.0.1:7420") {
  const options = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\n}";
  const config = world.write("Caddyfile", `${options}\n${PUBLIC} {\ntls internal\n${route}\n}\n`);
  const caddy = world.start([join(releaseBuild, "caddy/usr/bin/caddy"), "run", "--config", config]);
  caddy.stop = () => (caddy.kill("SIGKILL"), caddy.done);
  world.defer(caddy.stop);
  await until(
    () => existsSync(authorityOf(world)) && viaProxy(world, "/icon.svg").catch(() => false),
    () => caddy.err,
  );
  return caddy;
}

export async function serveToDevices(world) {
  return { web: await startWeb(world, "--url", PUBLIC), caddy: await startCaddy(world) };
}

export async function pairingLink(world, ...name) {
  return (await world.output(["planlatch", "pair", ...name])).match(/^https:\S+/m)[0];
}

/** A phone that has never been paired. It does not know Caddy's own authority. */
export async function newPhone(world, browser) {
  const context = await browser.newContext({ ...PHONE, ignoreHTTPSErrors: true });
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  world.defer(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context.newPage();
}

export async function pairedPhone(world, browser, ...name) {
  const page = await newPhone(world, browser);
  await page.goto(await pairingLink(world, ...name));
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
  return page;
}

/** Nothing sticks out at the side, and a thumb can hit whatever can be pressed. */
export async function assertFitsAThumb(page) {
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
  const targets = page
    .locator("nav a, a.row, button, label.choice, select, summary")
    .filter({ visible: true });
  const small = await targets.evaluateAll((all) =>
    all.filter((one) => one.getBoundingClientRect().height < 44).map((one) => one.outerHTML),
  );
  assert.deepEqual(small, []);
}
