import assert from "node:assert/strict";
import { join } from "node:path";
import { until } from "../support/until.mjs";
import { releaseBuild, root, scenario } from "../support/world.mjs";

scenario("the shell example shows a plan safely, and answers it", async (world) => {
  const review = (input) => world.output([join(root, "docs/examples/review.sh")], { input });
  assert.equal(await review(""), "Nothing is waiting.\n");
  const agent = world.connect();
  const [first, second] = [
    await agent.request({ planContent: "# One\n\x1b[2J\u202e\\n" }),
    await agent.request({ summary: "Two" }),
  ];
  assert.match(await review('not "so"\n'), /^One\n# One\n\?\[2J\?\\n\n.*Sent\.\n$/);
  assert.deepEqual((await first.result).response, { approved: false, feedback: 'not "so"' });
  await review("yes\n");
  assert.equal((await second.result).response.approved, true);
});

scenario("the shell example answers no other text than it showed", async (world) => {
  const ui = await world.ui();
  await ui.request({ requestId: "deploy", planContent: "to staging" });
  const review = world.start([join(root, "docs/examples/review.sh")]);
  await until(() => review.out.includes("to approve"));
  await ui.call("plan.cancel", { requestId: "deploy" });
  await world.output(["planlatch", "delete", "deploy"]);
  await ui.request({ requestId: "deploy", planContent: "to production" });
  review.stdin.end("yes\n");
  const { err } = await review.done;
  assert.equal((await ui.get("deploy")).state, "pending");
  assert.match(err, /digest/);
});

scenario(
  "the C example builds against the installed library, and works across a restart",
  async (world) => {
    await world.output(["cmake", "--install", releaseBuild, "--prefix", world.path("home/.local")]);
    const env = {
      PKG_CONFIG_PATH: world.path("home/.local/lib/pkgconfig"),
      LD_LIBRARY_PATH: world.path("home/.local/lib"),
    };
    const compile =
      'cc -Wall -Wextra -Werror "$0" $(pkg-config --cflags --libs planlatch) -o example';
    await world.output(["sh", "-c", compile, join(root, "docs/examples/reject_untested.c")], {
      env,
    });
    world.start(["./example"], { env });

    const ask = async () =>
      JSON.parse((await world.run(["planlatch", "request"], { input: "Just ship it" })).out)
        .response.feedback;
    await world.connect().request({ requestId: "tested", planContent: "Add tests" });
    assert.equal(await ask(), "Say how you will test this.");
    await world.stopDaemon("SIGKILL");
    await world.startDaemon();
    assert.equal(await ask(), "Say how you will test this.");
    assert.equal((await world.connect().get("tested")).state, "pending");
  },
);
