// Programs that were compiled against the released libplanlatch, with today's.
import assert from "node:assert/strict";
import { join } from "node:path";
import { procFile } from "../support/processes.mjs";
import { releaseBuild, releasedBuild, requireReleasedBuild } from "../support/world.mjs";
import { releasedSource, root, scenario } from "../support/world.mjs";

requireReleasedBuild();

scenario("the released C example runs with today's library and daemon", async (world) => {
  const example = join(releasedSource(), "docs/examples/reject_untested.c");
  const libraries = [`-L${releasedBuild}/lib`, "-lplanlatch", "-ljansson"];
  await world.output([
    "cc",
    example,
    `-I${releasedSource()}/include`,
    ...libraries,
    "-o",
    "example",
  ]);
  const env = { LD_LIBRARY_PATH: join(releaseBuild, "lib") };
  const { pid } = world.start(["./example"], { env });

  const ask = async () => {
    const { response } = await world.connect().call("plan.request", { planContent: "Ship it" });
    assert.deepEqual(response, { approved: false, feedback: "Say how you will test this." });
  };
  await ask();
  assert.ok(procFile(pid, "maps").includes(`${env.LD_LIBRARY_PATH}/libplanlatch.so`));
  await world.stopDaemon("SIGKILL");
  await world.startDaemon();
  await ask();
});

/** One string for each struct's layout, function's type, constant's value and exported symbol. */
async function describeInterface(world, source, build) {
  const header = [`-I${source}/include`, "-include", "planlatch/planlatch.h"];
  const empty = world.write("empty.c", "");
  const parse = (compiler, ...flags) => world.output([compiler, ...header, ...flags, empty]);

  const layouts = await parse(
    "clang",
    "-fsyntax-only",
    "-Xclang",
    "-fdump-record-layouts-complete",
  );
  await parse("gcc", "-fsyntax-only", "-aux-info", world.path("functions"));
  const names = new Set((await parse("gcc", "-E", "-dD")).match(/\bPLANLATCH_\w+/g));
  const prints = [...names].map((name) => `printf("${name} %ld\\n", (long)${name});`);
  const program = world.write("constants.c", `int main(void) { ${prints.join("\n")} }`);
  await world.output(["gcc", ...header, program, "-o", "constants"]);
  const symbols = await world.output([
    "nm",
    "-D",
    "--defined-only",
    `${build}/lib/libplanlatch.so.0`,
  ]);
  return [
    ...layouts.match(/^ +0 \| struct planlatch_.*?\]$/gms),
    ...world.read("functions").match(/extern .*\bplanlatch_\w+ \(.*/g),
    ...(await world.output(["./constants"])).match(/.+/g),
    ...symbols.match(/planlatch_\w+/g),
  ];
}

scenario(
  "every released struct, function, constant and symbol is unchanged",
  async (world) => {
    const released = await describeInterface(world, releasedSource(), releasedBuild);
    const today = await describeInterface(world, root, releaseBuild);
    assert.deepEqual(
      released.filter((part) => !today.includes(part)),
      [],
    );
  },
  { daemon: false },
);
