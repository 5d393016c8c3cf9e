// Setup on each file of settings that it changes, as people keep them.
import assert from "node:assert/strict";
import { cpSync, existsSync, linkSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { bin, build, scenario } from "../support/world.mjs";

const FILES = {
  "claude-code": "home/.claude/settings.json",
  codex: "home/.codex/hooks.json",
  copilot: "home/.copilot/settings.json",
  gemini: "home/.gemini/settings.json",
  qwen: "home/.qwen/settings.json",
};
const TAKE_COMMENTS = ["copilot", "gemini", "qwen"];
const HAND_FORMATTED = `{
    "list": ["a", "b"],  "big": 1e3,
    "text": "caf\\u00e9 // not a comment",

    "hooks": {
        "Stop": [{ "hooks": [{ "type": "command", "command": "lint" }] }]
    }
}`;

const offline = (name, body) => scenario(name, body, { daemon: false });
const setup = (world, ...args) => world.output(["planlatch", "setup", "--no-service", ...args]);
const filesIn = (world) => world.output(["find", world.path("home"), "-type", "f"]);

function assertOnlyAdds(before, after) {
  let at = 0;
  for (const character of before) assert.ok((at = after.indexOf(character, at) + 1), after);
}

for (const [agent, file] of Object.entries(FILES)) {
  const comment = TAKE_COMMENTS.includes(agent) ? "// mine\n" : "";

  offline(
    `${agent}: setup only adds to a file, and --remove gives its bytes back`,
    async (world) => {
      for (const original of [comment + HAND_FORMATTED, comment, "", "{}", "\uFEFF{\r\n}\r\n"]) {
        const path = world.write(file, original);
        await setup(world, agent);
        assert.notEqual(world.read(file), original);
        assertOnlyAdds(original, world.read(file));
        assert.match(await setup(world, agent), /already connected/);
        await setup(world, "--remove", agent);
        assert.deepEqual([world.read(file), await filesIn(world)], [original, `${path}\n`]);
      }
    },
  );

  offline(`${agent}: --remove keeps what was written after setup`, async (world) => {
    const later = (text) => `// later\n${text.replace("1e3", "2e3")}`;
    world.write(file, HAND_FORMATTED);
    await setup(world, agent);
    world.write(file, later(world.read(file)));
    await setup(world, "--remove", agent);
    assert.equal(world.read(file), later(HAND_FORMATTED));
  });
}

offline("a comment alone, added after setup, outlives --remove", async (world) => {
  world.write(FILES.gemini, "{}");
  await setup(world, "gemini");
  world.write(FILES.gemini, `${world.read(FILES.gemini)} // later`);
  await setup(world, "--remove", "gemini");
  assert.equal(world.read(FILES.gemini), "{} // later");
});

offline(
  "a file that is bind-mounted, or has a hard link, is changed where it is",
  async (world) => {
    const outside = world.write("dotfiles/settings.json", "{}");
    const inside = world.write(FILES.copilot, "");
    const script = `mount --bind ${outside} ${inside} && planlatch setup --no-service "$@" copilot`;
    const mounted = (...args) => world.output(["unshare", "-rm", "sh", "-c", script, "-", ...args]);
    await mounted();
    assert.match(world.read("dotfiles/settings.json"), /EXTENSIONS/);
    await mounted("--remove");
    assert.equal(world.read("dotfiles/settings.json"), "{}");

    rmSync(inside);
    linkSync(outside, inside);
    await setup(world, "copilot");
    assert.match(world.read("dotfiles/settings.json"), /EXTENSIONS/);
  },
);

scenario("what is set up through a link still runs after an upgrade moves it", async (world) => {
  const cellar = (version) => world.path(`it's $HOME/Cellar/${version}`);
  const link = world.path("it's $HOME/bin/planlatch");
  for (const name of ["planlatch", "planlatch-setup"])
    cpSync(join(bin, name), join(cellar("0.1"), "bin", name));
  cpSync(join(build, "share"), join(cellar("0.1"), "share"), { recursive: true });
  mkdirSync(dirname(link));
  symlinkSync(join(cellar("0.1"), "bin/planlatch"), link);
  await world.output([link, "setup", "--no-service", ...Object.keys(FILES), "opencode"]);
  assert.equal((await world.run(["grep", "-r", "Cellar", world.path("home")])).out, "");

  await world.output(["mv", cellar("0.1"), cellar("0.2")]);
  await world.output(["ln", "-sf", join(cellar("0.2"), "bin/planlatch"), link]);
  const [{ command }] = JSON.parse(world.read(FILES.gemini)).hooks.BeforeAgent[0].hooks;
  assert.doesNotMatch(command, /\$\w/, "Gemini would expand that");
  const { err } = await world.run(["sh", "-c", command], { env: { PLANLATCH_DEBUG: "1" } });
  assert.match(err, /planlatch: not valid JSON/);
  const plugin = world.write(
    "plugin.mjs",
    world.read("home/.config/opencode/plugins/planlatch.js"),
  );
  const load = `console.log(Object.keys(await (await import("${plugin}")).Planlatch({})).length > 0)`;
  assert.equal(await world.output(["node", "--input-type=module", "-e", load]), "true\n");
  assert.match((await world.run([link, "doctor"])).out, /^ok +gemini: connected/m);
});

offline("hooks whose args another program has dropped are replaced, not doubled", async (world) => {
  await setup(world, "claude");
  const file = FILES["claude-code"];
  const whole = JSON.parse(world.read(file));
  world.write(
    file,
    JSON.stringify(whole, (key, value) => (key === "args" ? undefined : value)),
  );
  await setup(world, "claude");
  assert.deepEqual(JSON.parse(world.read(file)), whole);
});

offline("a dual output of the user's own is not taken over", async (world) => {
  world.write(FILES.qwen, { dualOutput: { jsonFile: "/mine.json" } });
  const { status, err } = await world.cli("setup", "--no-service", "qwen");
  assert.deepEqual([status, existsSync(world.path("home/.qwen/planlatch"))], [1, false]);
  assert.match(err, /dualOutput\.jsonFile/);
});

offline("setup says what OpenCode's plans and an editor need", async (world) => {
  assert.match(await setup(world, "opencode"), /plans arrive only if .*EXPERIMENTAL_PLAN_MODE=1/);
  assert.match(await setup(world, "acp"), /planlatch acp --/);
});
