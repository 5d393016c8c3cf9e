// Who gets in through the user's proxy, and who does not.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { scenario } from "../../support/world.mjs";
import { buttonNamed, see, startWeb, useChromium } from "../browser.mjs";
import {
  PUBLIC,
  authorityOf,
  newPhone,
  pairedPhone,
  pairingLink,
  serveToDevices,
  startCaddy,
  viaProxy,
} from "../phone.mjs";
import { approvalOf, statusOf } from "../http.mjs";

const browser = useChromium();
const SECRET_PLAN = { requestId: "p", planContent: "# CONFIDENTIAL" };
const codeOf = (link) => link.split("/").at(-1);
const pairWith = (world, code) => viaProxy(world, "/pair", { body: { code } });

async function pairedCookie(world, ...name) {
  const reply = await pairWith(world, codeOf(await pairingLink(world, ...name)));
  assert.equal(reply.statusCode, 200, reply.text);
  return reply.headers["set-cookie"][0].split(";")[0];
}

/** A pending plan, and a way to show that a caller can neither read it nor answer it. */
async function guardPlan(world) {
  const ui = await world.ui();
  await ui.request(SECRET_PLAN);
  const approval = await approvalOf(ui, "p");
  const getsNothing = async (headers, base = "/paired/") => {
    for (const [path, body] of [
      ["events"],
      ["api/open", { requestId: "p" }],
      ["api/answer", approval],
    ]) {
      const { statusCode, text = "" } = await viaProxy(world, base + path, { body, headers });
      // Caddy itself gives an empty reply for a host that it does not serve.
      assert.ok(statusCode >= 400 || (headers.Host && !text), `${path}: ${statusCode}`);
      assert.doesNotMatch(text, /CONFIDENTIAL/);
    }
    assert.equal((await ui.get("p")).state, "pending");
  };
  return { ui, approval, getsNothing };
}

function backdate(world, list, field, minutes) {
  const path = `${world.stateDir}/web/devices.json`;
  const registry = JSON.parse(readFileSync(path, "utf8"));
  for (const entry of registry[list]) entry[field] = new Date(Date.now() - minutes * 60_000);
  writeFileSync(path, JSON.stringify(registry));
}

scenario("an unpaired device, a foreign Origin and forged headers get nothing", async (world) => {
  const { web } = await serveToDevices(world);
  const { ui, approval, getsNothing } = await guardPlan(world);
  const Cookie = await pairedCookie(world);
  const local = new URL(web.url);
  await getsNothing({});
  await getsNothing({ Cookie: Cookie.replace(/.$/, "x") });
  for (const Origin of ["https://evil.invalid", "https://inbox.localhost", local.origin, "null"])
    await getsNothing({ Cookie, Origin });
  const forged = {
    "X-Forwarded-Host": local.host,
    "X-Forwarded-For": "127.0.0.1",
    "X-Forwarded-Proto": "http",
  };
  await getsNothing(forged);
  for (const headers of [{}, { Cookie }, forged, { Host: local.host, Origin: local.origin }])
    await getsNothing(headers, local.pathname);

  // Nor does another local program, by calling itself the proxy.
  const asProxy = { Host: new URL(PUBLIC).host, "X-Forwarded-Proto": "https" };
  for (const url of [`${web.origin}/paired/events`, `${web.url}events`])
    assert.equal(await statusOf(url, { headers: asProxy }), 403);
  assert.equal(await statusOf(`${web.origin}/paired/events`, { headers: { Cookie } }), 403);

  const answer = await viaProxy(world, "/paired/api/answer", {
    body: approval,
    headers: { Cookie },
  });
  assert.equal(answer.statusCode, 200);
  assert.equal((await ui.get("p")).answeredBy.name, "planlatch-web on phone");
});

scenario("the local secret is worth nothing behind a proxy that rewrites Host", async (world) => {
  const web = await startWeb(world, "--url", PUBLIC);
  await startCaddy(world, "reverse_proxy 127.0.0.1:7420 {\nheader_up Host 127.0.0.1:7420\n}");
  const { getsNothing } = await guardPlan(world);
  await getsNothing({ Origin: web.origin }, new URL(web.url).pathname);
});

scenario("a link works once, for five minutes, and only a hash is stored", async (world) => {
  await serveToDevices(world);
  const code = codeOf(await pairingLink(world));
  backdate(world, "invitations", "madeAt", 4);
  const replies = await Promise.all([1, 2, 3].map(() => pairWith(world, code)));
  assert.deepEqual(replies.map(({ statusCode }) => statusCode).sort(), [200, 403, 403]);
  const cookies = replies.flatMap(({ headers }) => headers["set-cookie"] ?? []);
  assert.equal(cookies.length, 1);
  for (const part of [/^__Host-/, /; Secure/, /; HttpOnly/, /; SameSite=Strict/])
    assert.match(cookies[0], part);

  const late = codeOf(await pairingLink(world));
  const [secret] = cookies[0].match(/[0-9a-f]{64}/);
  for (const name of readdirSync(`${world.stateDir}/web`)) {
    const path = `${world.stateDir}/web/${name}`;
    assert.doesNotMatch(readFileSync(path, "utf8"), new RegExp([code, late, secret].join("|")));
    assert.equal(statSync(path).mode & 0o077, 0, name);
  }
  backdate(world, "invitations", "madeAt", 6);
  assert.match((await pairWith(world, late)).text, /has been used, or has expired/);
  assert.deepEqual(
    (await world.json("devices")).map(({ name }) => name),
    ["phone"],
  );
});

scenario("guesses are limited, whoever they claim to come from", async (world) => {
  await serveToDevices(world);
  const Cookie = await pairedCookie(world);
  const statuses = [];
  for (let guess = 0; guess < 12; guess++) {
    const headers = { "X-Forwarded-For": `10.0.0.${guess}` };
    statuses.push(
      (await viaProxy(world, "/pair", { body: { code: `${guess}` }, headers })).statusCode,
    );
  }
  assert.deepEqual(statuses, [...Array(10).fill(403), 429, 429]);
  assert.equal((await viaProxy(world, "/paired/events", { headers: { Cookie } })).statusCode, 200);
});

scenario("a device outlasts a restart, and expires after 90 days unused", async (world) => {
  const { web } = await serveToDevices(world);
  const Cookie = await pairedCookie(world, "Ada's tablet");
  await web.stop();
  await world.stopDaemon();
  await world.startDaemon();
  await startWeb(world, "--url", "HTTPS://Inbox.localhost:8443/");
  const { getsNothing } = await guardPlan(world);
  backdate(world, "devices", "usedAt", 89 * 24 * 60);
  assert.equal((await viaProxy(world, "/paired/events", { headers: { Cookie } })).statusCode, 200);
  assert.match((await world.cli("devices")).out, /^NAME.*\nAda's tablet /);
  backdate(world, "devices", "usedAt", 91 * 24 * 60);
  await getsNothing({ Cookie });
  assert.deepEqual(await world.json("devices"), []);
});

scenario("a damaged entry is named, and the file is not written over", async (world) => {
  await serveToDevices(world);
  await pairedCookie(world);
  const path = `${world.stateDir}/web/devices.json`;
  const registry = JSON.parse(readFileSync(path, "utf8"));
  for (const damage of [{ usedAt: "2026/01/31" }, { name: null }, { hash: undefined }]) {
    const text = JSON.stringify({ ...registry, devices: [{ ...registry.devices[0], ...damage }] });
    writeFileSync(path, text);
    for (const command of ["devices", "pair"])
      assert.match((await world.cli(command)).err, /an entry of .*devices.json lacks a name/);
    assert.equal(readFileSync(path, "utf8"), text);
  }
});

scenario("revoking cuts off that device's open page, and no other", async (world) => {
  await serveToDevices(world);
  const { ui, getsNothing } = await guardPlan(world);
  const [lost, kept] = [
    await pairedPhone(world, await browser()),
    await pairedPhone(world, await browser()),
  ];
  await lost.getByRole("link", { name: "CONFIDENTIAL" }).tap();
  await buttonNamed(lost, "Approve").waitFor();
  const [{ name, value }] = await lost.context().cookies();
  await world.output(["planlatch", "devices", "--revoke", "PHONE"]);
  await see(lost, "This device is not paired");
  await getsNothing({ Cookie: `${name}=${value}` });
  await ui.request({ planContent: "# CONFIDENTIAL too" });
  await see(kept, "CONFIDENTIAL too");
  assert.doesNotMatch(await lost.content(), /CONFIDENTIAL/);
  assert.deepEqual(
    (await world.json("devices")).map(({ name }) => name),
    ["phone-2"],
  );
  assert.match((await world.cli("devices", "--revoke", "phone")).err, /no device is called phone/);
});

scenario("the QR code holds the link, and a second phone cannot use it", async (world) => {
  assert.match((await world.cli("pair")).err, /start 'planlatch web --url URL' first/);
  await serveToDevices(world);
  const printed = await world.output(["planlatch", "pair"]);
  // Each character is two squares, one above the other. This draws them as a terminal would.
  const lines = stripVTControlCharacters(printed).match(/^[ ▀▄█]{20,}$/gm);
  const rows = lines.flatMap((line) =>
    ["▀█", "▄█"].map((inked) => [...line].map((square) => +inked.includes(square))),
  );
  const wide = rows.flatMap((row) =>
    Array(4).fill(row.flatMap((bit) => [bit, bit, bit, bit]).join(" ")),
  );
  const image = world.write(
    "code.pbm",
    `P1 ${rows[0].length * 4} ${wide.length}\n${wide.join("\n")}\n`,
  );
  const link = (await world.output(["zbarimg", "-q", "--raw", "--nodbus", image])).trim();
  assert.ok(printed.includes(`\n${link}\n`));

  const [first, second] = [
    await newPhone(world, await browser()),
    await newPhone(world, await browser()),
  ];
  await first.goto(link);
  await see(first, "Nothing is waiting");
  assert.equal(first.url(), `${PUBLIC}/#/`);
  await second.goto(link);
  await see(second, "Pairing failed: this link has been used, or has expired.");
  // A page on the home screen has no camera, and may have cookies of its own.
  await second.getByLabel("Pairing link").fill(` ${await pairingLink(world)} `);
  await buttonNamed(second, "Pair").tap();
  await see(second, "Nothing is waiting");
});

scenario("doctor follows the way through the proxy", async (world) => {
  const finding = async () => {
    const { out } = await world.run(["planlatch", "doctor"], {
      env: { SSL_CERT_FILE: authorityOf(world) },
    });
    return out.slice(out.indexOf(`page at ${PUBLIC}`));
  };
  const { web, caddy } = await serveToDevices(world);
  assert.match(await finding(), /reached through the proxy/);
  assert.match((await world.cli("doctor")).out, /trusted certificate/);
  await caddy.stop();
  assert.match(await finding(), /check that the proxy runs/);
  await startCaddy(world, 'respond "another site"');
  assert.match(await finding(), /does not lead to this planlatch web/);
  await web.stop();
  assert.match(await finding(), /planlatch web is not running/);
});

scenario("--url takes an HTTPS origin and nothing else", async (world) => {
  for (const [url, cause] of [
    ["http://inbox.example", /must start with https/],
    ["https://example.org/inbox", /no path/],
  ]) {
    const { status, err } = await world.cli("web", "--url", url);
    assert.equal(status, 2);
    assert.match(err, cause);
  }
});
