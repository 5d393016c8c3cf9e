// What the manual of the released version shows, with today's programs.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pendingItems } from "../agents/waits.mjs";
import { permission, question } from "../support/asks.mjs";
import { contract } from "../support/contract.mjs";
import { World, build, releasedBin, releasedSource } from "../support/world.mjs";
import { requireReleasedBuild, scenario } from "../support/world.mjs";

requireReleasedBuild();

const released = (path) => join(releasedSource(), path);
const read = (path) => readFileSync(released(path), "utf8");

/** Today's value without what has been added: members, lines, or marks around an old line. */
function narrowed(today, old) {
  if (typeof today === "string" && typeof old === "string" && /\n./.test(old)) {
    let position = 0;
    return old.replace(/.+/g, (line) => {
      const found = today.indexOf(line, position);
      if (found < 0) return "(gone)";
      position = found + line.length;
      return line;
    });
  }
  if (!today || !old || typeof today !== "object") return today;
  if (Array.isArray(today)) return today.map((each, i) => narrowed(each, old[i]));
  return Object.fromEntries(Object.keys(old).map((key) => [key, narrowed(today[key], old[key])]));
}

scenario(
  "every command and option of the man pages is still there",
  async (world) => {
    const assertHas = async (argv, entry) => {
      const help = await world.output([...argv, "--help"]);
      for (const option of entry.match(/(?<=\*)--[a-z-]+(?=\*)/g) ?? [])
        assert.match(help, new RegExp(`${option}(?![a-z-])`), argv.join(" "));
    };
    const entries = [...read("docs/man/planlatch.1.scd").matchAll(/^\*([a-z-]+)\*.*\n\t.*/gm)];
    assert.ok(entries.length > 25);
    for (const [entry, command] of entries) await assertHas(["planlatch", command], entry);
    await assertHas(["planlatchd"], read("docs/man/planlatchd.1.scd"));
  },
  { daemon: false },
);

/** Every kind of item, a revision, a session and a blocked prompt. */
async function fill(world) {
  const agent = await world.ui();
  const from = { agent: "a", sessionId: "s", host: "laptop", cwd: "/src/shop", branch: "main" };
  const plan = (requestId, step, more) =>
    agent.request({ ...from, requestId, planContent: `# Add a cache\n\n${step}\n`, ...more });
  await plan("first", "Never evict.");
  await agent.respond("first", { approved: false, feedback: "Bound it" });
  await plan("3fa8", "Evict from the cache.", { canEdit: true, canDefer: true });
  await plan("other", "Add a queue.", { sessionId: "t", cwd: "/src/blog", branch: "fix" });
  await agent.ask(permission({ ...from, requestId: "9c01" }));
  await agent.ask(permission({ ...from, requestId: "wider" }));
  await agent.ask(question({ ...from, requestId: "7be2" }));
  // Sent raw, since the released daemon's reply lacks what today's contract requires.
  const params = { ...from, sessionId: "u", state: "idle", message: "Done" };
  agent.send(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "session.report", params })}\n`);
  const outcome = { kind: "blocked_by_hook", prompt_kept: false, reason: "Holds a password" };
  await agent.call("prompt.report", { ...from, outcome });
}

const COMMANDS = `
  status --count
  status --json
  list
  list --json
  list --json --kind all
  list --all --project shop --since 7d
  list --all --search "cach evi" --json
  list --all --branch fix --host laptop --agent a --session t --until today --json
  list --all --limit 1 --json
  show 3fa8
  show 3fa8 --diff
  show 3fa8 --source
  show 9c01
  show 7be2
  show 7be2 --json
  show none
  sessions
  sessions --seen --json
  prompts
  prompts --session s --limit 1 --json
  approve 3fa8 --digest 0000
  approve 3fa8 --action interactive --auto-approve-edits --no-defer -m "Keep the old API"
  approve 3fa8
  reject other -m "Add tests first"
  approve 9c01
  approve wider --option always
  answer 7be2 Nothing
  answer 7be2 Redis
  show 3fa8
  list --all
  export --state answered
  export --kind all
  export --prompts
  delete other
  delete --before 30d
  list --all --state answered --kind question --json
  request --summary Hurry --id late --timeout 0.05
  ask Where --id later --timeout 0.05
  status --count --socket /nowhere
  approve
`;

/** The tables for people have gained columns, and must still say the same of each row. */
function withoutNewColumns(line, text) {
  if (line === "sessions") return text.match(/waiting|finished|shop|blog|Done/g);
  if (!line.startsWith("list")) return text;
  return text.match(/\S+/g).filter((word) => !["WORKTREE", "main", "fix"].includes(word));
}

/** What each command prints and exits with, less what differs from run to run. */
async function transcript(world) {
  await fill(world);
  const results = {};
  for (const [i, line] of COMMANDS.trim().split(/\n */).entries()) {
    const { status, out } = await world.run(["sh", "-c", `planlatch ${line}`]);
    const text = out
      .replaceAll(world.dir, "")
      .replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?| *\b\d+s\b */g, " TIME")
      .replace(/("(?:nonce|version|ref|pid|clientId)": ?)("[^"]*"|\d+)/g, "$1null");
    const isJson = /--json|^export|^request/.test(line);
    const values = () => text.split(/(?<=^\S.*[\]}]|^[\]}])\n/m).filter(Boolean);
    const shown = isJson ? values().map((v) => JSON.parse(v)) : withoutNewColumns(line, text);
    results[`${i}: ${line}`] = { status, out: shown };
  }
  return results;
}

scenario("the commands print, and exit with, what the released ones do", async (world) => {
  const old = new World();
  world.defer(() => old.close());
  old.env.PATH = `${releasedBin}:${old.env.PATH}`;
  await old.startDaemon([], [], releasedBin);
  const [expected, today] = await Promise.all([old, world].map(transcript));
  assert.deepEqual(narrowed(today, expected), expected);
});

scenario("the first session", async (world) => {
  const [check, agent, person] = read("docs/first-session.md").match(/(?<=```sh\n)[^`]*/g);
  assert.match(await world.output(["sh", "-ec", check]), /^ok +daemon/);
  const asked = world.output(["sh", "-ec", agent]);
  await world.connect().onePending();
  await world.output(["sh", "-ec", person]);
  assert.equal(JSON.parse(await asked).response.feedback, "Keep the old API");
});

scenario("the protocol's example", async (world) => {
  const [example] = read("docs/protocol.md").match(/(?<=```sh\n)[^`]*/);
  const [, agent, ui, printed] = example.split(/^# .*\n/m);
  const env = { PLANLATCH_SOCKET: world.socket };
  const asked = world.output(["sh", "-c", agent], { env });
  await world.connect().onePending();
  await world.output(["sh", "-c", ui], { env });
  assert.equal(await asked, printed);
});

scenario("the example files", async (world) => {
  const agent = world.connect();
  agent.send(read("docs/examples/other-waits.jsonl"));
  await pendingItems(agent);
  assert.equal((await agent.sync()).waiting, 2);
  const { result } = await agent.request({ planContent: read("docs/examples/plan.md") });
  await world.output([released("docs/examples/review.sh")], { input: "yes\n" });
  assert.equal((await result).response.approved, true);
});

// The protocol's page leaves the examples of the other methods to these scripts.
for (const script of readdirSync(released("tests/socat")).filter((name) => name.endsWith(".sh")))
  scenario(
    `tests/socat/${script}`,
    (world) =>
      world.output([released(`tests/socat/${script}`)], { env: { PLANLATCH_BUILD: build } }),
    { daemon: false },
  );

test("the contract still has every method, param, notification, member and error", () => {
  const names = (document) => [
    ...document.methods.flatMap(({ name, params }) => [
      name,
      ...params.map((param) => `${name}(${param.name})`),
    ]),
    ...document["x-notifications"].map(({ name }) => name),
    ...Object.values(document.components.errors).map(({ code }) => code),
    ...Object.entries(document.components.schemas).flatMap(([name, { properties = {} }]) =>
      Object.keys(properties).map((member) => `${name}.${member}`),
    ),
  ];
  const today = new Set(names(contract));
  assert.deepEqual(
    names(JSON.parse(read("proto/openrpc.json"))).filter((name) => !today.has(name)),
    [],
  );
});
