// Random changes to random repositories. A diff, applied in reverse, must give back its start.
// ROUNDS and SEED choose other runs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { seeded } from "../../support/random.mjs";
import { scenario } from "../../support/world.mjs";
import { Repository, Worker, statusOfAll } from "./worker.mjs";

const ROUNDS = Number(process.env.ROUNDS ?? 12);
const SEED = Number(process.env.SEED ?? 1);

// Each character of a path here is one byte.
const NAMES = [
  "a",
  "b",
  "a.c",
  "a-b",
  "A",
  "b c",
  "-n",
  'q"',
  "t\tn\n",
  "\\",
  "*",
  "\xc3\xa9",
  "\xff",
];
const LINES = [
  "one",
  "two",
  "",
  "crlf\r",
  "diff --git a/a b/a",
  "@@ -1 +1 @@",
  "\\ No",
  "\xfe",
  "--",
];
const raw = (text) => Buffer.from(text, "latin1");

/** Each file below a folder, but git's own, as its kind and its content. */
function filesIn(root, folder = "", files = {}) {
  for (const name of fs.readdirSync(raw(`${root}/${folder}`), "latin1")) {
    const path = raw(`${root}/${folder}${name}`);
    const status = fs.lstatSync(path);
    if (status.isSymbolicLink()) files[folder + name] = `link ${fs.readlinkSync(path, "latin1")}`;
    else if (status.isFile())
      files[folder + name] = `${status.mode & 0o100} ${fs.readFileSync(path, "latin1")}`;
    else if (name !== ".git") filesIn(root, `${folder}${name}/`, files);
  }
  return files;
}

function changer(repository, random) {
  const pick = (items) => items[random(items.length)];
  const some = (most, make) => Array.from({ length: random(most + 1) }, make);
  const at = (path) => raw(`${repository.root}/${path}`);
  const statusOf = (path) => fs.lstatSync(at(path), { throwIfNoEntry: false });
  const anyFile = () => pick([...Object.keys(filesIn(repository.root)).sort(), undefined]);
  const plainFile = () => [anyFile()].find((path) => path && statusOf(path).isFile());
  const text = () => some(30, () => pick(LINES)).join("\n") + pick(["", "\n", "\n", "\0"]);
  const remove = (path) => {
    if (!statusOf(path)?.isDirectory()) return statusOf(path) && fs.unlinkSync(at(path));
    for (const name of fs.readdirSync(at(path), "latin1")) remove(`${path}/${name}`);
    fs.rmdirSync(at(path));
  };
  const freePath = () => {
    let path = pick(NAMES);
    for (const name of some(2, () => pick(NAMES))) {
      if (!statusOf(path)?.isDirectory()) (remove(path), fs.mkdirSync(at(path)));
      path += `/${name}`;
    }
    remove(path);
    return at(path);
  };
  const add = () => fs.writeFileSync(freePath(), raw(text()));
  const edit = (path = plainFile()) => {
    if (!path) return;
    const lines = fs.readFileSync(at(path), "latin1").split("\n");
    lines.splice(random(lines.length), random(3), ...some(2, () => pick(LINES)));
    fs.writeFileSync(at(path), raw(lines.join("\n")));
  };
  const git = (...args) => {
    try {
      repository.git(...args);
    } catch {
      // There may be no commit yet, or nothing to stash.
    }
  };
  const steps = [
    ...[add, add, add, edit, edit, edit],
    (path = anyFile()) => path && remove(path),
    (path = plainFile()) => path && fs.chmodSync(at(path), pick([0o644, 0o755])),
    () => fs.symlinkSync(raw(pick(NAMES)), freePath()),
    (path = anyFile()) => {
      if (!path) return;
      fs.renameSync(at(path), `${repository.root}.moving`);
      fs.renameSync(`${repository.root}.moving`, freePath());
    },
    () => git("add", "-A"),
    () => repository.commit(),
    () =>
      git(
        ...pick([
          ["stash", "-u"],
          ["stash", "pop"],
          ["reset", "HEAD~"],
          ["checkout", "-fB", "side", "HEAD~"],
          ["repack", "-d"],
          ["rm", "-r", "--cached", "."],
          ["update-index", "--split-index"],
          ["update-index", "--index-version=4"],
        ]),
      ),
  ];
  return (most) => some(most, () => pick(steps)());
}

async function check(world, seed) {
  const random = seeded(seed);
  const format = `--object-format=${random(4) ? "sha1" : "sha256"}`;
  const repository = new Repository(world, world.path(`repository-${seed}`), [format]);
  const change = changer(repository, random);
  const untouched = async (step) => {
    const before = statusOfAll(repository.path(".git"));
    const result = await step();
    assert.deepEqual(statusOfAll(repository.path(".git")), before, `seed ${seed}`);
    return result;
  };
  const reversed = async ({ requestId }, ...options) => {
    const copy = new Repository(world, world.path("copy"), false);
    // git knows nothing of an empty folder, which may be in the way of a file.
    const script = `rm -rf "$1" && cp -a "$0" "$1" && find "$1" -type d -empty ! -path '*/.git/*' -delete`;
    await world.output(["sh", "-c", script, repository.root, copy.root]);
    const show = ["show", requestId, "--diff", ...options];
    const input = execFileSync("planlatch", show, { env: world.env, stdio: "pipe" });
    if (input.length) copy.git("apply", "-R", "--whitespace=nowarn", { input });
    return filesIn(copy.root);
  };

  change(40);
  const agent = new Worker(world, { cwd: repository.root });
  const task = filesIn(repository.root);
  for (let turns = 0; turns < 2; turns++) {
    const turn = filesIn(repository.root);
    await untouched(() => agent.begin());
    change(12);
    const { record } = await untouched(() => agent.end());
    assert.deepEqual(await reversed(record), task, `seed ${seed}`);
    assert.deepEqual(await reversed(record, "--turn"), turn, `seed ${seed}`);
    change(2);
  }
  await agent.exit();
}

scenario(
  "a diff in reverse gives back the start, and the repository's folder is unchanged",
  async (world) => {
    for (let seed = SEED; seed < SEED + ROUNDS; seed++) await check(world, seed);
  },
  { timeout: 20_000 * ROUNDS },
);
