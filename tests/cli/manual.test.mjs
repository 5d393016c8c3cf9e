import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Terminal } from "../support/terminal.mjs";
import { root, scenario } from "../support/world.mjs";

const completions = join(root, "clients/cli/completions");

scenario(
  "the man pages name every command and option",
  async (world) => {
    const page = (name) => readFileSync(join(root, `docs/man/${name}.1.scd`), "utf8");
    const options = async (...argv) =>
      (await world.output([...argv, "--help"])).match(/(?<=^ +(-\w, )?)--[a-z-]+/gm);
    for (const option of await options("planlatchd"))
      assert.ok(page("planlatchd").includes(`*${option}*`), option);
    for (const [, command] of (await world.output(["planlatch", "--help"])).matchAll(
      /^ {2}([a-z-]+) {2,}/gm,
    )) {
      for (const word of [command, ...(await options("planlatch", command))])
        assert.ok(page("planlatch").includes(`*${word}*`), word);
    }
  },
  { daemon: false },
);

test("the versions that the manual and doctor call tested are those that are pinned", () => {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const pinned = Object.values(JSON.parse(read("package.json")).devDependencies);
  const claims = read("docs/agents/overview.md").match(/^\| version tested.*/gm);
  for (const name of readdirSync(join(root, "clients/agents")))
    if (existsSync(join(root, "clients/agents", name, "descriptor.c")))
      claims.push(read(`clients/agents/${name}/descriptor.c`).match(/version_tested.*/));
  for (const version of claims.join().match(/\d+\.\d+\.\d+/g))
    assert.ok(pinned.includes(version), version);
});

scenario(
  "help, completion, hook, setup and doctor know the agent of every folder",
  async (world) => {
    const folder = join(root, "clients/agents");
    const names = readdirSync(folder).filter((name) =>
      existsSync(join(folder, name, "descriptor.c")),
    );
    assert.ok(names.includes("copilot"));
    for (const args of [
      ["hook", "--help"],
      ["setup", "--help"],
      ["complete", "--", "hook"],
      ["complete", "--", "setup"],
      ["hook", "nobody"],
      ["setup", "nobody"],
      ["doctor"],
    ]) {
      const { out, err } = await world.cli(...args);
      const offersOnlyHooks = args.includes("hook") && !args.includes("nobody");
      for (const name of names)
        assert.equal(
          (out + err).includes(name),
          name !== "acp" || !offersOnlyHooks,
          `${args}: ${name}`,
        );
    }
  },
  { daemon: false },
);

for (const [argv, setUp] of [
  [["bash", "--norc"], `source ${completions}/planlatch.bash`],
  [["zsh", "-f"], `fpath=(${completions} $fpath); autoload compinit; compinit -u -D`],
  [["fish", "--no-config"], `source ${completions}/planlatch.fish`],
]) {
  scenario(`${argv[0]} completes commands, ids, options and values`, async (world) => {
    const agent = world.connect();
    await agent.request({ requestId: "deploy-1", summary: "Ship: it" });
    await agent.request({ requestId: "dep$(touch owned)" });
    const shell = await Terminal.open(world, argv, { columns: 250 });
    await shell.enter(`${setUp}; echo READY$(echo 1)`);
    await shell.see("READY1");
    for (const [typed, completed] of [
      ["planlatch app", "approve"],
      ["dep", "deploy-1"],
      ["--act", "--action"],
      ["exi", "approve deploy-1 --action exit_only"],
    ]) {
      await shell.type(typed);
      await shell.press("Tab");
      await shell.see(completed);
    }
  });
}

test("every link in the manual leads to a file, and to a heading in it", () => {
  const pages = readdirSync(join(root, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md") && !name.startsWith("examples/"))
    .map((name) => join(root, "docs", name));
  const anchorsOf = (path) =>
    readFileSync(path, "utf8")
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const reached = new Set();
  for (const page of [join(root, "README.md"), join(root, "CHANGELOG.md"), ...pages]) {
    const prose = readFileSync(page, "utf8").replace(/```[^]*?```|`[^`\n]*`/g, "");
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(target), `${page}: ${link}`);
      assert.ok(!anchor || anchorsOf(target).includes(anchor), `${page}: ${link}`);
      reached.add(target);
    }
  }
  assert.deepEqual(
    pages.filter((page) => !reached.has(page)),
    [],
  );
});

scenario("the commands of the first session work as written", async (world) => {
  const page = readFileSync(join(root, "docs/guides/first-session.md"), "utf8");
  const [check, agent, person] = page.match(/(?<=```sh\n)[^`]*/g);
  assert.match(await world.output(["sh", "-ec", check]), /^ok +daemon/);
  const asked = world.output(["sh", "-ec", agent]);
  await world.connect().onePending();
  assert.match(await world.output(["sh", "-ec", person]), /Add a cache[^]*approved/);
  assert.equal(JSON.parse(await asked).response.feedback, "Keep the old API");
});
