// Every step at which a server or a link can stall, for the tests and the benchmark.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { TLSSocket } from "node:tls";
import { preloading } from "../support/preload.mjs";
import { until } from "../support/until.mjs";
import { Server, makeCertificate, startLink } from "./nats.mjs";

const info = (more) =>
  `INFO ${JSON.stringify({ max_payload: 1 << 20, headers: true, ...more })}\r\n`;

export function launchShare(box, url, ...more) {
  const args = ["--server", url, "--name", "box1", "--trust", box.key, ...more];
  box.launch("share", args, preloading("bad_network"));
}

/** Each attempt starts with a lookup. */
export const attemptsOf = (box) => box.share.err.split("looking up").length - 1;

/**
 * A server that sends a greeting and no more. With `letsIn` it answers the login, and with `identity`
 * the TLS handshake. `heard` has what each client sent, and `sockets` its connection.
 */
export async function startStalling(world, greeting, { letsIn, identity } = {}) {
  const [heard, sockets] = [[], []];
  const listener = createServer((plain) => {
    const index = heard.push("") - 1;
    plain.on("error", () => {}).write(greeting);
    const socket = identity ? new TLSSocket(plain, { isServer: true, ...identity }) : plain;
    sockets.push(socket);
    socket.on("error", () => {});
    socket.on("data", (bytes) => {
      heard[index] += bytes;
      if (letsIn && heard[index].endsWith("PING\r\n")) socket.write("PONG\r\n");
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  world.defer(() => (listener.close(), sockets.forEach((socket) => socket.destroy())));
  const { port } = listener.address();
  return { port, url: `nats://127.0.0.1:${port}`, heard, sockets };
}

export const TLS_GREETING = info({ tls_required: true });

/** One that shakes hands as localhost, and stalls in the login. */
export async function startStallingUnderTls(world) {
  const ca = await makeCertificate(world);
  const identity = { cert: world.read("tls/cert.pem"), key: world.read("tls/key.pem") };
  return { ca, ...(await startStalling(world, TLS_GREETING, { identity })) };
}

const afterHearing = (pattern, greeting, options) => async (world, box) => {
  const { url, heard } = await startStalling(world, greeting, options);
  launchShare(box, greeting === TLS_GREETING ? url.replace("nats:", "tls:") : url);
  await until(() => heard.some((text) => pattern.test(text)));
};

/** The kernel drops new connections to a frozen process whose queue is full. */
async function startUnreachable(world) {
  const script = `const s = net.createServer().listen({ host: "127.0.0.1", port: 0, backlog: 1 }, () => {
    fs.writeSync(1, s.address().port + "\\n");
    process.kill(process.pid, "SIGSTOP");
  })`;
  const child = world.start([process.execPath, "-e", script]);
  world.defer(() => child.kill("SIGKILL"));
  const port = await until(() => Number(child.out));
  for (let i = 0; i < 2; i++) {
    const socket = connect(port, "127.0.0.1").on("error", () => {});
    world.defer(() => socket.destroy());
    await once(socket, "connect");
  }
  return `nats://127.0.0.1:${port}`;
}

/** A client that finds its daemon later than its server connects anew, so this waits for both. */
async function connectedTo(box, { url }) {
  launchShare(box, url);
  await box.doctorSays(/connected to nats:[^]*items on offer/);
}

const linkTo = async (world) => startLink(world, await new Server(world).start());

function unsentBytesTo(port) {
  const peer = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const rows = readFileSync("/proc/net/tcp", "utf8").split("\n");
  const row = rows.map((line) => line.trim().split(/ +/)).find((it) => it[2]?.endsWith(peer));
  return parseInt(row?.[4], 16);
}

/** `reach` starts a machine's `fleet share`, and returns once that is stalled. */
export const STALLS = {
  "the name lookup": {
    logged: "cannot connect: the name lookup did not end within 7 s",
    async reach(world, box) {
      launchShare(box, "nats://stalled.invalid");
      await until(() => attemptsOf(box));
    },
  },
  connecting: {
    logged: "cannot connect: the server did not answer within 7 s",
    async reach(world, box) {
      launchShare(box, await startUnreachable(world));
      await until(() => attemptsOf(box));
    },
  },
  "the server's INFO": {
    logged: "cannot connect: the server did not answer within 7 s",
    reach: afterHearing(/^/, "INFO {"),
  },
  "the TLS handshake": {
    logged: "cannot connect: the TLS handshake did not end within 7 s",
    reach: afterHearing(/./, TLS_GREETING),
  },
  "the login": {
    logged: "cannot connect: the server did not answer within 7 s",
    reach: afterHearing(/PING/, info()),
  },
  "the login under TLS": {
    logged: "cannot connect: the server did not answer within 7 s",
    async reach(world, box) {
      const { port, ca, heard } = await startStallingUnderTls(world);
      launchShare(box, `tls://localhost:${port}`, "--ca", ca);
      await until(() => heard[0]?.includes("PING"));
    },
  },
  subscribing: {
    logged: "cannot read the stream: Timeout",
    reach: afterHearing(/CONSUMER\.CREATE/, info(), { letsIn: true }),
  },
  "a quiet connection": {
    logged: "lost the connection: Timeout",
    async reach(world, box) {
      const link = await linkTo(world);
      await connectedTo(box, link);
      link.freeze();
    },
  },
  "an acknowledgement": {
    logged: "cannot send: Timeout",
    async reach(world, box) {
      const link = await linkTo(world);
      await connectedTo(box, link);
      link.mute();
      await box.connect().request({});
      await until(link.dropped);
    },
  },
  "a write to a full socket": {
    logged: "cannot send: Timeout",
    async reach(world, box) {
      const link = await linkTo(world);
      await connectedTo(box, link);
      link.clog();
      await box.connect().request({ planContent: "x".repeat(1 << 20) });
      await until(() => unsentBytesTo(link.port) > 16384);
    },
  },
};
