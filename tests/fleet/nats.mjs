// Real NATS servers, links to them that can be cut, and a bare client. The ports are fixed, so this
// needs tests/support/offline.
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { connect as secure } from "node:tls";
import { until } from "../support/until.mjs";
import { releaseBuild, root } from "../support/world.mjs";

const NATS = join(releaseBuild, "nats/usr/sbin/nats-server");
const SHIPPED = readFileSync(join(root, "docs/examples/nats-server.conf"), "utf8");
export const PASSWORDS = { LAPTOP_PASSWORD: "of-laptop", BOX1_PASSWORD: "of-box1" };
let lastPort = 14000;

export class Server {
  port = ++lastPort;
  monitor = ++lastPort;
  url = `nats://127.0.0.1:${this.port}`;

  constructor(world, args = ["-js", "-sd", "store"]) {
    Object.assign(this, { world, args, dir: world.path(`nats-${this.port}`) });
    mkdirSync(this.dir);
    world.defer(() => this.kill());
  }

  write(name, text) {
    return this.world.write(`nats-${this.port}/${name}`, text);
  }

  async start() {
    const argv = [
      NATS,
      "-a",
      "127.0.0.1",
      "-p",
      `${this.port}`,
      "-m",
      `${this.monitor}`,
      ...this.args,
    ];
    const child = (this.child = this.world.start(argv, { cwd: this.dir, env: PASSWORDS }));
    await until(
      () => child.err.includes("Server is ready"),
      () => child.err,
    );
    return this;
  }

  /** Waits until it has caught up with its cluster, which can then spare another. */
  isHealthy() {
    return until(async () => (await fetch(`http://127.0.0.1:${this.monitor}/healthz`)).ok);
  }

  async kill() {
    this.child?.kill("SIGKILL");
    await this.child?.done;
    this.child = undefined;
  }
}

/** A certificate for localhost, made as the manual says. Gives its path. */
export async function makeCertificate(world, folder = "tls") {
  mkdirSync(world.path(folder));
  const page = readFileSync(join(root, "docs/guides/fleet.md"), "utf8");
  const command = page.match(/^openssl req(.*\\\n)*.*/m)[0];
  await world.output(["sh", "-c", command.replaceAll("nats.example.org", "localhost")], {
    cwd: world.path(folder),
  });
  return world.path(`${folder}/cert.pem`);
}

/** Servers with the shipped configuration; with more than one, the manual's cluster. */
export async function startShipped(world, count, moreUsers = "") {
  const ca = await makeCertificate(world);
  const [cluster] = readFileSync(join(root, "docs/guides/fleet.md"), "utf8").match(
    /^server_name:[^`]*/m,
  );
  const routes = ++lastPort;
  lastPort += count;
  const servers = Array.from({ length: count }, (_, i) => {
    const server = new Server(world, ["-c", "nats.conf"]);
    const own = cluster
      .replace(/server_name: \S+/, `server_name: nats${i}`)
      .replace("port: 6222", `port: ${routes + i}`)
      .replace(/nats(\d)\.example\.org:6222/g, (_, n) => `localhost:${routes + Number(n) - 1}`);
    server.write(
      "nats.conf",
      SHIPPED.replace("users: [", () => `users: [\n${moreUsers}`) + (count > 1 ? own : ""),
    );
    for (const name of ["cert.pem", "key.pem"]) server.write(name, world.read(`tls/${name}`));
    return server;
  });
  await Promise.all(servers.map((server) => server.start()));
  const urls = (login, ports = servers.map(({ port }) => port)) =>
    ports.map((port) => `tls://${login}@localhost:${port}`).join(",");
  return { servers, ca, urls };
}

/**
 * A relay to a server. `cut` closes it, and `freeze` lets nothing through without a word.
 * `mute` does that only to what the client sends, and `dropped` is what it has sent since.
 * `clog` stops reading. `alter` may change what the server sends. `carried` is all that went either way
 * since `record`.
 */
export async function startLink(world, server, alter = (bytes) => bytes) {
  const sockets = new Set();
  let [state, dropped] = ["open", ""];
  let carried;
  const listener = createServer({ noDelay: true }, (near) => {
    if (state === "cut") return near.destroy();
    const far = connect({ port: server.port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => {
        if (state === "muted" && from === near) dropped += bytes;
        else if (state !== "frozen") to.write(from === far ? alter(bytes) : bytes);
        carried?.push(bytes);
      });
      from.on("error", () => {});
      from.on("close", () => sockets.delete(from) && to.destroy());
    }
  });
  const port = ++lastPort;
  await once(listener.listen(port, "127.0.0.1"), "listening");
  const become = (next) => {
    if (["cut", "open"].includes(next) && next !== state)
      for (const socket of sockets) socket.destroy();
    state = next;
  };
  world.defer(() => (become("cut"), listener.close()));
  return {
    port,
    url: `nats://127.0.0.1:${port}`,
    cut: () => become("cut"),
    freeze: () => become("frozen"),
    mute: () => become("muted"),
    clog: () => sockets.forEach((socket) => socket.pause()),
    dropped: () => dropped,
    record: () => (carried = []),
    carried: () => Buffer.concat(carried).toString("latin1"),
    mend: () => become("open"),
  };
}

/** Plays whoever holds the server, or an account on it. */
export async function bareClient(world, { port }, { user, pass, ca } = {}) {
  let socket = connect(port, "127.0.0.1");
  await once(socket, "data");
  if (ca) socket = secure({ socket, servername: "localhost", ca: readFileSync(ca) });
  world.defer(() => socket.destroy());
  const client = { messages: [], errors: [] };
  let [input, pongs, requests] = ["", 0, 0];
  socket.setEncoding("latin1").on("error", () => {});
  socket.on("data", (bytes) => {
    input += bytes;
    for (let end; (end = input.indexOf("\r\n")) >= 0;) {
      const [verb, ...words] = input.slice(0, end).split(" ");
      const size = verb === "MSG" ? Number(words.at(-1)) + 2 : 0;
      if (input.length < end + 2 + size) return;
      if (size) client.messages.push({ subject: words[0], data: input.slice(end + 2, end + size) });
      if (verb === "-ERR") client.errors.push(words.join(" "));
      if (verb === "PING") socket.write("PONG\r\n");
      pongs += verb === "PONG";
      input = input.slice(end + 2 + size);
    }
  });
  const send = (text) => {
    const wanted = pongs + 1;
    socket.write(`${text}\r\nPING\r\n`, "latin1");
    return until(() => pongs >= wanted);
  };
  client.subscribe = (subject) => send(`SUB ${subject} s${++requests}`);
  client.publish = (subject, data, reply = "") =>
    send(`PUB ${subject} ${reply} ${data.length}\r\n${data}`);
  client.next = (pattern) =>
    until(() => client.messages.find(({ subject, data }) => data && pattern.test(subject)));
  client.request = async (subject, data = "") => {
    const reply = `reply.r${++requests}x`;
    await client.subscribe(reply);
    await client.publish(subject, data, reply);
    return JSON.parse((await client.next(new RegExp(reply))).data);
  };
  /** The subjects under which the server holds something. */
  client.held = async () => {
    const held = [];
    for (const stream of ["PLANLATCH_FROM", "PLANLATCH_TO"]) {
      const ask = (verb, body) =>
        client.request(`$JS.API.STREAM.${verb}.${stream}`, JSON.stringify(body));
      const { state } = await ask("INFO", { subjects_filter: ">" });
      for (const subject in state.subjects)
        if ((await ask("MSG.GET", { last_by_subj: subject })).message?.data) held.push(subject);
    }
    return held;
  };
  await send(`CONNECT ${JSON.stringify({ verbose: false, pedantic: false, user, pass })}`);
  return client;
}

/** A message that holds a whole document, neither sealed nor signed. */
export const wrap = (document) => `planlatch/2 1 0 1\n${JSON.stringify(document)}`;
