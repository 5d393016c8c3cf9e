// A real ntfy server. Needs tests/support/offline, since its port is fixed.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { until } from "./until.mjs";
import { releaseBuild } from "./world.mjs";

const NTFY = join(releaseBuild, "conda/bin/ntfy");
let nextPort = 8480;

/** A topic on a port of its own, for tests that run at the same time. */
export const newTopic = () => `http://127.0.0.1:${nextPort++}/hidden-topic`;
export const TOPIC = newTopic();

/** With `isPrivate`, only its `token` can publish or read. A `quota` is of messages a day. */
export async function startNtfy(world, { isPrivate = false, topic = TOPIC, quota } = {}) {
  const address = new URL(topic).host;
  const settings = [
    `listen-http: "${address}"`,
    `cache-file: ${world.path("ntfy.db")}`,
    ...(quota
      ? [`visitor-message-daily-limit: ${quota}`, "visitor-request-limit-burst: 100000"]
      : ["visitor-request-limit-exempt-hosts: 127.0.0.1"]),
  ];
  if (isPrivate)
    settings.push(`auth-file: ${world.path("ntfy-users.db")}`, "auth-default-access: deny-all");
  const env = {
    NTFY_CONFIG_FILE: world.write("ntfy.yml", settings.join("\n")),
    NTFY_PASSWORD: "x",
  };
  const server = world.start([NTFY, "serve"], { env });
  const stop = () => (server.kill(), server.done);
  world.defer(stop);
  await until(
    () =>
      fetch(`http://${address}/v1/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    () => server.err,
  );
  let token;
  if (isPrivate) {
    await world.output([NTFY, "user", "add", "--role=admin", "me"], { env });
    const { out, err } = await world.run([NTFY, "token", "add", "me"], { env });
    [token] = (out + err).match(/tk_\w+/);
  }
  const events = async () => {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const lines = (await (await fetch(`${topic}/json?poll=1`, { headers })).text()).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  };
  const messages = async () => (await events()).filter(({ event }) => event === "message");
  /** The texts that a phone would show now. */
  const shown = async () => {
    const all = await events();
    const newest = new Map(all.map((one) => [one.sequence_id ?? one.id, one.message]));
    return [...newest.values()].filter(Boolean);
  };
  /** Waits until the topic has so many messages, and gives them. */
  const pushes = (count) =>
    until(
      async () => [await messages()].find(({ length }) => length >= count),
      async () => JSON.stringify(await messages()),
    );
  return { token, pushes, shown, stop };
}

/** Waits until the watcher has noted its first push, so that a restart will not repeat it. */
export function pushIsNoted(world) {
  const folder = join(world.stateDir, "pushed");
  return until(
    () => existsSync(folder) && readdirSync(folder).some((name) => name.endsWith(".json")),
  );
}
