// The manual's recipes, with a real Caddy and a real nginx before the proxy's socket.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { makeCertificate } from "../../fleet/nats.mjs";
import { until } from "../../support/until.mjs";
import { releaseBuild, releasedBin, requireReleasedBuild, scenario } from "../../support/world.mjs";
import { buttonNamed, see, startWeb, useChromium } from "../browser.mjs";
import { statusOf } from "../http.mjs";
import {
  PUBLIC,
  authorityOf,
  caddyRouteTo,
  newPhone,
  pairedPhone,
  recipe,
  startCaddy,
} from "../phone.mjs";

requireReleasedBuild();
const browser = useChromium();
const NGINX = "https://localhost:8444";

const serveOnSocket = (world, url) =>
  startWeb(world, "--url", url, "--proxy-socket", world.path("proxy.sock"));

async function doctor(world, certificate) {
  const { out } = await world.run(["planlatch", "doctor"], { env: { SSL_CERT_FILE: certificate } });
  return out;
}

/** nginx with its defaults, the manual's server block and any `more`. Only its places differ. */
async function startNginx(world, more = "") {
  const server = recipe("nginx", world.path("proxy.sock"))
    .replace("443", "127.0.0.1:8444")
    .replaceAll("/etc/ssl/inbox", world.path("tls"));
  const places = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${world.path(name)};`,
  );
  const config = world.write(
    "nginx.conf",
    `daemon off; master_process off; user root; pid ${world.path("nginx.pid")}; events {}
    http { access_log off; ${places.join(" ")} ${more} ${server} }`,
  );
  const nginx = world.start([join(releaseBuild, "nginx/usr/sbin/nginx"), "-c", config]);
  await until(
    () => existsSync(world.path("nginx.pid")),
    () => nginx.err,
  );
  return () =>
    (nginx.kill(), nginx.done).then(() => assert.ok(!existsSync(world.path("nginx.pid"))));
}

async function approveAsItComes(world, phone) {
  const ui = await world.ui();
  await see(phone, "Nothing is waiting");
  const { result } = await ui.request({ planContent: "# Comes live" });
  await phone.getByRole("link", { name: "Comes live" }).tap();
  await buttonNamed(phone, "Answer").tap();
  await buttonNamed(phone, "Approve").tap();
  assert.equal((await result).response.approved, true);
}

scenario("behind nginx, events come at once, and doctor finds it if they do not", async (world) => {
  const certificate = await makeCertificate(world);
  await serveOnSocket(world, NGINX);
  const stopBuffering = await startNginx(world, "proxy_ignore_headers X-Accel-Buffering;");
  assert.match(await doctor(world, certificate), /broken .*live events do not come through/);
  await stopBuffering();
  await startNginx(world);
  const findings = await doctor(world, certificate);
  assert.match(findings, /ok +page at .*with live events/);
  assert.doesNotMatch(findings, /--proxy-socket/);
  await approveAsItComes(world, await pairedPhone(world, await browser()));
});

scenario("a phone stays paired through an upgrade, and a move to the socket", async (world) => {
  const released = join(releasedBin, "planlatch");
  const old = world.start([released, "web", "--url", PUBLIC]);
  await until(() => old.out);
  const caddy = await startCaddy(world);
  const phone = await newPhone(world, await browser());
  await phone.goto((await world.output([released, "pair"])).match(/^https:\S+/m)[0]);
  await phone.getByRole("heading", { name: "Inbox" }).waitFor();
  old.kill();
  await old.done;

  const onPort = await startWeb(world, "--url", PUBLIC);
  await phone.reload();
  await see(phone, "Nothing is waiting");
  assert.match(await doctor(world, authorityOf(world)), /note +page at .*use --proxy-socket/);
  await onPort.stop();

  const web = await serveOnSocket(world, PUBLIC);
  assert.match(await doctor(world, authorityOf(world)), /fix: point it at the --proxy-socket/);
  await caddy.stop();
  await startCaddy(world, caddyRouteTo(world.path("proxy.sock")));
  assert.match(await doctor(world, authorityOf(world)), /ok +page at .*with live events/);
  await phone.reload();
  await approveAsItComes(world, phone);

  const socketPath = world.path("proxy.sock");
  assert.equal(await statusOf(`${web.url}events`, { socketPath }), 403);
  assert.equal(await statusOf(`${web.origin}/hello`), 200);
});

scenario("the socket outlasts a kill, and takes no unsafe or occupied place", async (world) => {
  const socket = world.path("proxy.sock");
  const refusal = async (path) => {
    const { status, err } = await world.cli("web", "--url", PUBLIC, "--proxy-socket", path);
    assert.equal(status, 2);
    return err;
  };
  const killed = world.start(["planlatch", "web"], {
    env: { PLANLATCH_URL: PUBLIC, PLANLATCH_PROXY_SOCKET: socket },
  });
  await until(() => killed.out);
  assert.match(await refusal(socket), /already listening/);
  killed.kill("SIGKILL");
  await killed.done;
  const web = await serveOnSocket(world, PUBLIC);
  assert.equal(statSync(socket).mode & 0o777, 0o666);
  await web.stop();
  assert.equal(existsSync(socket), false);

  mkdirSync(world.path("open"));
  chmodSync(world.path("open"), 0o1777);
  assert.match(await refusal(world.path("open/proxy.sock")), /another user can write in/);
  assert.match(await refusal(world.write("notes", "mine")), /is not a socket/);
  assert.equal(world.read("notes"), "mine");
  assert.match(await refusal(world.path("missing/proxy.sock")), /No such file/);
  assert.match((await world.cli("web", "--proxy-socket", socket)).err, /needs --url/);
});
