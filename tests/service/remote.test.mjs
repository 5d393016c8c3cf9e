import assert from "node:assert/strict";
import { dirname } from "node:path";
import { decisionOf, sample } from "../agents/hook_events.mjs";
import { until } from "../support/until.mjs";
import { bin, scenario } from "../support/world.mjs";
import { startSshd } from "./sshd.mjs";

const input = JSON.stringify(sample("hook-permissionrequest"));

/** `run` starts planlatch on the far side. */
async function assertLockedOut(run, requestId) {
  for (const args of [
    ["approve", requestId],
    ["show", requestId],
    ["list"],
    ["prompts"],
    ["watch"],
    ["export"],
  ]) {
    const { status, out, err } = await run(args).done;
    assert.deepEqual([status, out], [2, ""], err);
    assert.match(err, /not allowed on the agent socket/);
  }
}

scenario(
  "an agent behind ssh -R rides out a dropped tunnel, and can read and approve nothing",
  async (world) => {
    const [ssh, ui, far] = [await startSshd(world), await world.ui(), world.path("far.sock")];
    const openTunnel = () =>
      world.start([
        ...ssh,
        "-N",
        "-o",
        "ExitOnForwardFailure=yes",
        "-R",
        `${far}:${world.agentSocket}`,
      ]);
    const env = `env HOME=${world.env.HOME} XDG_RUNTIME_DIR=${world.path("far-run")} PLANLATCH_SOCKET=${far}`;
    const remote = (args, options) =>
      world.start([...ssh, `${env} ${bin}/planlatch ${args.join(" ")}`], { input: "", ...options });

    // The plan is proposed before there is a tunnel.
    const hook = remote(["hook", "claude-code"], { input });
    await until(() => world.processes(/^planlatch session/).length);
    const tunnel = openTunnel();
    const { requestId, host, via } = await ui.onePending();
    assert.deepEqual([host, via], ["far", "agent"]);
    assert.match(await world.output(["planlatch", "list"]), /claude-code@far/);
    await assertLockedOut(remote, requestId);

    tunnel.kill("SIGKILL");
    await ui.recordWhen(requestId, ({ state }) => state === "abandoned");
    openTunnel();
    await ui.recordWhen(requestId, ({ state }) => state === "pending");
    await ui.respond(requestId, { approved: true });
    assert.equal(decisionOf(await hook.done).behavior, "allow");

    remote(["request", "--id", "doomed", "--summary", "s"]);
    await ui.onePending();
    process.kill(world.processes(/--id doomed/)[0], "SIGKILL");
    await ui.recordWhen("doomed", ({ state }) => state === "abandoned");
  },
);

scenario(
  "an agent in a sandbox with only the agent socket's folder rides out a restart",
  async (world) => {
    const system = ["/usr", "/lib", "/lib64"].flatMap((path) => ["--ro-bind-try", path, path]);
    const sandboxed = (args, options) =>
      world.start(
        [
          "bwrap",
          "--unshare-all",
          "--die-with-parent",
          "--hostname",
          "sandbox",
          ...system,
          "--proc",
          "/proc",
          "--tmpfs",
          "/tmp",
          "--ro-bind",
          bin,
          "/opt/bin",
          "--ro-bind",
          dirname(world.agentSocket),
          "/run/planlatch",
          "--remount-ro",
          "/",
          "--chdir",
          "/",
          "--setenv",
          "PLANLATCH_SOCKET",
          "/run/planlatch/agent.sock",
          "--setenv",
          "XDG_RUNTIME_DIR",
          "/run/user/absent",
          "--setenv",
          "ASAN_OPTIONS",
          "",
          "--setenv",
          "UBSAN_OPTIONS",
          "",
          "/opt/bin/planlatch",
          ...args,
        ],
        { input: "", ...options },
      );

    const hook = sandboxed(["hook", "claude-code"], { input });
    const { requestId, host, via } = await world.connect().onePending();
    assert.deepEqual([host, via], ["sandbox", "agent"]);
    await assertLockedOut(sandboxed, requestId);
    assert.equal(
      (await sandboxed(["approve", requestId, "--socket", world.socket]).done).status,
      4,
    );

    await world.stopDaemon();
    await world.startDaemon();
    await world.output(["planlatch", "approve", requestId]);
    const done = await hook.done;
    assert.deepEqual([done.err, decisionOf(done).behavior], ["", "allow"]);
  },
);
