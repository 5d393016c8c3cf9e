import assert from "node:assert/strict";
import { existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { scenario } from "../support/world.mjs";

const CLAUDE = "home/.claude/settings.json";
const COPILOT = "home/.copilot/settings.json";
const theirHook = { hooks: [{ type: "command", command: "lint" }] };
const theirs = { zeta: 0.1, hooks: { PostToolUse: [theirHook], Stop: [] }, alpha: "é" };
const setup = (world, ...args) => world.output(["planlatch", "setup", ...args]);
const offline = (name, body) => scenario(name, body, { daemon: false });

offline(
  "setup keeps every setting, the style, the mode and a symlink, and undoes itself",
  async (world) => {
    const original = `\uFEFF${JSON.stringify(theirs, null, "\t").replaceAll("\n", "\r\n")}\r\n`;
    mkdirSync(world.path("home/.claude"));
    symlinkSync(world.write("dotfiles/claude.json", original, 0o640), world.path(CLAUDE));

    const diff = await setup(world, "--dry-run");
    assert.match(diff, /^\+ +"PermissionRequest": \[$/m);
    assert.doesNotMatch(diff, /^-.*(zeta|alpha|lint)/m);
    assert.equal(world.read(CLAUDE), original);

    assert.match(await setup(world), /no systemd.*\n.*planlatchd/);
    const installed = world.read(CLAUDE);
    assert.ok(installed.startsWith('\uFEFF{\r\n\t"zeta": 0.1,\r\n'));
    assert.deepEqual(JSON.parse(installed.slice(1)).hooks.PostToolUse[0], theirHook);
    assert.ok(lstatSync(world.path(CLAUDE)).isSymbolicLink());
    assert.equal(statSync(world.path(CLAUDE)).mode & 0o777, 0o640);
    assert.equal(world.read(`${CLAUDE}.before-planlatch`), original);
    assert.equal(existsSync(world.path("home/.copilot")), false);

    assert.match(await setup(world), /already connected/);
    assert.equal(world.read(CLAUDE), installed);
    await setup(world, "--remove");
    assert.equal(world.read("dotfiles/claude.json"), original);
    assert.deepEqual(readdirSync(world.path("home/.claude")), ["settings.json"]);
  },
);

offline("--remove keeps what was changed after setup", async (world) => {
  world.write(CLAUDE, theirs);
  world.write(COPILOT, { enabledFeatureFlags: { EXTENSIONS: false } });
  await setup(world);
  for (const file of [CLAUDE, COPILOT])
    world.write(file, { ...JSON.parse(world.read(file)), later: 1 });
  await setup(world, "--remove");
  assert.deepEqual(JSON.parse(world.read(CLAUDE)), { ...theirs, later: 1 });
  assert.deepEqual(JSON.parse(world.read(COPILOT)), {
    enabledFeatureFlags: { EXTENSIONS: false },
    later: 1,
  });
});

offline(
  "setup finds agents on PATH, honours their folder variables, and leaves no file behind",
  async (world) => {
    assert.match(await setup(world), /No agent was found/);
    for (const name of ["claude", "copilot"]) world.write(`bin/${name}`, "", 0o755);
    Object.assign(world.env, {
      PATH: `${world.env.PATH}:${world.path("bin")}`,
      CLAUDE_CONFIG_DIR: world.path("conf/a"),
      COPILOT_HOME: world.path("conf/b"),
    });
    await setup(world);
    assert.ok(JSON.parse(world.read("conf/a/settings.json")).hooks.PermissionRequest);
    assert.match(world.read("conf/b/extensions/planlatch/extension.mjs"), /attach/);
    await setup(world, "--remove");
    assert.equal(
      await world.output(["find", world.path("conf"), world.path("home"), "-type", "f"]),
      "",
    );
  },
);

offline("a planlatch that has moved is replaced, not doubled", async (world) => {
  world.write(CLAUDE, {
    hooks: {
      SessionEnd: [
        {
          hooks: [
            { type: "command", command: "/old/planlatch", args: ["hook", "claude-code"] },
            ...theirHook.hooks,
          ],
        },
      ],
    },
  });
  await setup(world, "Claude-Code");
  const [first, ...rest] = JSON.parse(world.read(CLAUDE)).hooks.SessionEnd;
  assert.deepEqual([first, rest.length], [theirHook, 1]);
});

offline(
  "a file that it cannot parse is refused and left alone, and other agents are still connected",
  async (world) => {
    world.write(COPILOT, "\n");
    for (const [text, cause] of [
      ['{\n"a": 1,\n"b"}', /line 3/],
      ['{\n"a": 1,\n}', /trailing comma/],
      ["// mine\n{}", /comments/],
      ["[]", /not a JSON object/],
      ['{"a":1,"a":2}', /duplicate/],
      ['{"hooks":[]}', /"hooks".*not an object/],
    ]) {
      world.write(CLAUDE, text);
      const { status, err } = await world.cli("setup");
      assert.equal(status, 1);
      assert.match(err, cause);
      assert.equal(world.read(CLAUDE), text);
    }
    assert.equal(JSON.parse(world.read(COPILOT)).enabledFeatureFlags.EXTENSIONS, true);
  },
);

offline(
  "doctor gives a fix for each broken link, and passes once they are mended",
  async (world) => {
    world.write(CLAUDE, { disableAllHooks: true });
    world.write(COPILOT, {});
    const broken = async () => {
      const { status, out } = await world.cli("doctor");
      const found = [...out.matchAll(/^broken {2}([\w -]+): .*\n +fix: \w+/gm)].map(
        ([, link]) => link,
      );
      assert.equal(status, found.length ? 1 : 0, out);
      return found;
    };
    assert.deepEqual(await broken(), ["daemon", "claude-code", "copilot"]);
    await world.startDaemon();
    await setup(world);
    assert.deepEqual(await broken(), ["claude-code"]);
    world.write(CLAUDE, { ...JSON.parse(world.read(CLAUDE)), disableAllHooks: false });
    assert.deepEqual(await broken(), []);
  },
);

offline("a path that is not UTF-8 is refused, and nothing is written", async (world) => {
  for (const command of ["setup claude", "setup copilot", "hook claude-code --print-settings"]) {
    const script = `planlatch ${command} --socket "$(printf '/run/\\377')"`;
    const { status, err } = await world.run(["sh", "-c", script]);
    assert.equal(status, 1);
    assert.match(err, /not UTF-8/);
  }
  assert.deepEqual(readdirSync(world.path("home")), []);
});

const AGENTS = ["claude", "codex", "copilot", "gemini", "opencode", "qwen"];
const listing = (world, folder) => readdirSync(world.path(folder), { recursive: true }).sort();

offline("--remove leaves no empty folder, and says to restart the agents", async (world) => {
  await setup(world, "--permissions", ...AGENTS);
  mkdirSync(world.path("home/.gemini/planlatch-approved"));
  const connected = listing(world, "home");
  assert.doesNotMatch(await setup(world, "--remove", "--dry-run"), /restart it/);
  assert.deepEqual(listing(world, "home"), connected);
  assert.equal((await setup(world, "--remove")).match(/: restart it/g).length, AGENTS.length);
  assert.deepEqual(listing(world, "home"), []);
});

offline("--remove keeps a folder that has other files, or that a variable names", async (world) => {
  mkdirSync(world.path("conf/codex"), { recursive: true });
  Object.assign(world.env, {
    CODEX_HOME: world.path("conf/codex"),
    XDG_CONFIG_HOME: world.path("conf/xdg/"),
  });
  await setup(world, "codex", "copilot", "opencode");
  world.write("home/.copilot/extensions/theirs", "");
  await setup(world, "--remove");
  assert.deepEqual(listing(world, "conf"), ["codex", "xdg"]);
  assert.deepEqual(listing(world, "home/.copilot"), ["extensions", "extensions/theirs"]);
});
