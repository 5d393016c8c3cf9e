// A build on a machine that has none of the optional libraries.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { bin, root, scenario } from "../support/world.mjs";

const CORE = ["jansson", "libuv", "sqlite3", "libsodium", "libutf8proc"];

scenario(
  "the daemon and the agents' side build alone, and each missing part names its packages",
  async (world) => {
    mkdirSync(world.path("modules"));
    for (const module of CORE) {
      const path = (await world.output(["pkgconf", "--path", module])).trim();
      symlinkSync(path, world.path(`modules/${module}.pc`));
    }
    const env = { PKG_CONFIG_LIBDIR: world.path("modules") };
    const configure = ["cmake", "-S", root, "-B", "bare", "-DCMAKE_BUILD_TYPE=None"];
    const { status, err } = await world.run(configure, { env });
    assert.equal(status, 0, err);
    for (const needed of ["libncurses-dev", "libsystemd-dev", "libmicrohttpd-dev", "libnats-dev"])
      assert.match(err, new RegExp(`Left out: .*${needed}`));
    await world.output(["cmake", "--build", "bare"], { env });
    assert.deepEqual(readdirSync(world.path("project/bare/bin")), [
      "planlatch",
      "planlatch-setup",
      "planlatchd",
    ]);

    await world.startDaemon([], [], world.path("project/bare/bin"));
    const asked = world.run(["bare/bin/planlatch", "request"], { input: "# Plan" });
    const ui = await world.ui();
    await ui.respond((await ui.onePending()).requestId, { approved: true });
    assert.equal((await asked).status, 0);
    assert.match((await world.run(["bare/bin/planlatch", "fleet", "key"])).err, /libnats-dev/);
    const insisting = await world.run([...configure, "-DPLANLATCH_FLEET=ON"], { env });
    assert.match(insisting.err, /CMake Error[^]*libnats-dev/);
  },
  { daemon: false, timeout: 300_000 },
);

scenario(
  "the daemon does not link libsystemd",
  async (world) => {
    const libraries = await world.output(["ldd", `${bin}/planlatchd`]);
    assert.match(libraries, /libuv/);
    assert.doesNotMatch(libraries, /systemd/);
  },
  { daemon: false },
);
