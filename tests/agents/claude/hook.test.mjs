// Orders of events and faults that the real CLI cannot be made to produce on demand.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { isRunning } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { SILENT, decisionOf, hookSession, sample } from "../hook_events.mjs";
import { pendingItems } from "../waits.mjs";

scenario("input that it cannot use gives exit 0 and no output", async (world) => {
  const events = [
    sample("hook-permissionrequest-no-plan"),
    sample("hook-stop"),
    { hook_event_name: "Future" },
    { ...sample("hook-permissionrequest"), tool_name: "Bash", tool_input: "make" },
    { ...sample("hook-permissionrequest"), tool_input: 7 },
    [],
  ];
  for (const input of ["", "{bad", "\xff", ...events.map((event) => JSON.stringify(event))]) {
    assert.deepEqual(await world.run(["planlatch", "hook", "claude-code"], { input }), SILENT);
  }
  assert.deepEqual(await world.json("list", "--all"), []);
});

scenario("bad usage does not exit 2, which would block Claude", async (world) => {
  assert.equal((await world.cli("hook", "claude-code", "--from-the-future")).status, 1);
});

scenario(
  "a PermissionRequest that starts after the dialog was answered leaves no ghost",
  async (world) => {
    const hook = hookSession(world);
    for (const later of ["posttooluse", "posttoolbatch-rejected"]) {
      for (const event of ["pretooluse", later, "permissionrequest"])
        assert.deepEqual(await hook.run(event), SILENT);
    }
    assert.deepEqual(await world.json("list", "--all"), []);
  },
);

scenario("hooks that race leave no plan pending and no process", async (world) => {
  const hook = hookSession(world);
  for (let round = 0; round < 30; round++) {
    await hook.run("pretooluse");
    assert.deepEqual(await Promise.all([hook.run("permissionrequest"), hook.run("posttooluse")]), [
      SILENT,
      SILENT,
    ]);
  }
  for (const plan of await world.json("list", "--all"))
    assert.equal(plan.answeredElsewhere.approved, true);
});

scenario("late events of an old plan do not touch a newer one", async (world) => {
  const [hook, ui] = [hookSession(world), await world.ui()];
  const newer = { tool_use_id: "newer", tool_input: { plan: "# Newer" } };
  await hook.run("pretooluse");
  await hook.run("pretooluse", newer);
  const waiting = hook.run("permissionrequest", { tool_input: newer.tool_input });
  const { requestId } = await ui.onePending();
  for (const event of ["permissionrequest", "posttooluse", "posttoolbatch-rejected"])
    assert.deepEqual(await hook.run(event), SILENT);
  assert.equal((await ui.respond(requestId, { approved: true })).success, true);
  assert.equal(decisionOf(await waiting).behavior, "allow");
});

scenario(
  "a waiting hook goes when the dialog is answered while the daemon is down",
  async (world) => {
    const hook = hookSession(world);
    await hook.run("pretooluse");
    const waiting = hook.run("permissionrequest");
    await world.connect().onePending();
    await world.stopDaemon("SIGKILL");
    await hook.run("posttooluse");
    assert.deepEqual(await waiting, SILENT);
  },
);

const sessionProcess = (world) => world.processes(/^planlatch session/)[0];

scenario(
  "an answer that lost to the dialog by a moment is marked as not applied",
  async (world) => {
    const [hook, ui] = [hookSession(world), await world.ui()];
    for (const [approved, later] of [
      [true, "posttoolbatch-rejected"],
      [false, "posttooluse"],
    ]) {
      await hook.run("pretooluse");
      const waiting = hook.run("permissionrequest");
      const { requestId } = await ui.onePending();
      await ui.respond(requestId, { approved, feedback: "mine" });
      await waiting;
      assert.deepEqual(await hook.run(later), SILENT);
      await ui.recordWhen(requestId, ({ applied }) => applied === false);
    }
  },
);

scenario("two subagents that plan at once have a plan each", async (world) => {
  const [hook, ui] = [hookSession(world), await world.ui()];
  const waiting = ["one", "two"].map((agent_id) => hook.run("permissionrequest", { agent_id }));
  const plans = await until(async () => [await ui.pending()].find(({ length }) => length === 2));
  for (const { requestId, subagentId } of plans)
    await ui.respond(requestId, { approved: false, feedback: `for ${subagentId}` });
  const [one, two] = (await Promise.all(waiting)).map(decisionOf);
  assert.match(one.message, /for one$/);
  assert.match(two.message, /for two$/);
});

for (const ending of ["ends", "is killed"]) {
  scenario(`a session that ${ending} leaves no text and no process`, async (world) => {
    const claude = world.start(["sleep", "600"]);
    const [session, ui] = [hookSession(world), await world.ui()];
    const hook = (name, changes) => session.run(name, changes, { env: { CLAUDE_PID: claude.pid } });
    await hook("userpromptsubmit", { prompt: "PRIVATE prompt" });
    const plan = hook("permissionrequest", { agent_id: "one", tool_input: { plan: "# PRIVATE" } });
    await ui.respond((await ui.onePending()).requestId, { approved: true });
    await plan;
    const waiting = hook("permissionrequest", { tool_name: "Bash", tool_input: { command: "ls" } });
    await pendingItems(ui);
    await hook("posttooluse", { tool_name: "Write", tool_input: { content: "PRIVATE file" } });

    if (ending === "ends") await hook("sessionend");
    else claude.kill("SIGKILL");
    await world.noProcess(/^planlatch session/);
    assert.equal((await world.run(["grep", "-rl", "PRIVATE", world.path("run")])).out, "");
    assert.deepEqual(await waiting, SILENT);
    await pendingItems(ui, 0);
  });
}

scenario("a plan that ends with no answer leaves the dialog alone", async (world) => {
  const ui = await world.ui();
  const waiting = hookSession(world).run("permissionrequest");
  await ui.call("plan.cancel", {
    requestId: (await ui.onePending()).requestId,
    answeredElsewhere: { approved: true },
  });
  assert.deepEqual(await waiting, SILENT);
});

scenario("autopilot with auto-approval turned off grants no edits", async (world) => {
  const ui = await world.ui();
  const waiting = hookSession(world).run("permissionrequest");
  await ui.respond((await ui.onePending()).requestId, {
    approved: true,
    selectedAction: "autopilot",
    autoApproveEdits: false,
  });
  assert.equal(decisionOf(await waiting).updatedPermissions[0].mode, "default");
});

scenario(
  "the settings let a person take days",
  async (world) => {
    const { hooks } = JSON.parse(
      await world.output(["planlatch", "hook", "claude-code", "--print-settings"]),
    );
    const { timeout } = hooks.PermissionRequest[0].hooks[0];
    assert.ok(timeout >= 7 * 86_400 && timeout * 1000 < 2 ** 31);
  },
  { daemon: false },
);

// These mostly wait for a time limit.
describe("lost processes", { concurrency: true }, () => {
  for (const signal of ["SIGKILL", "SIGSTOP"]) {
    scenario(
      `after ${signal} to the session's process, an approval stops the turn`,
      async (world) => {
        const [hook, ui] = [hookSession(world), await world.ui()];
        await hook.run("pretooluse");
        const waiting = hook.run("permissionrequest");
        const { requestId } = await ui.onePending();
        await ui.respond(requestId, { approved: true, selectedAction: "exit_only" });
        const tool_input = decisionOf(await waiting).updatedInput;
        const first = sessionProcess(world);
        process.kill(first, signal);

        const { prompt_id } = sample("hook-pretooluse");
        const stop = JSON.parse((await hook.run("posttooluse", { tool_input, prompt_id })).out);
        assert.deepEqual([stop.continue, isRunning(first)], [false, false]);
        assert.match((await hook.run("pretooluse", { tool_name: "Bash" })).out, /"deny"/);
        assert.notEqual((await ui.get(requestId)).applied, true);
      },
    );

    scenario(`after ${signal} to the session's process, a waiting hook goes`, async (world) => {
      const hook = hookSession(world);
      await hook.run("pretooluse");
      const waiting = hook.run("permissionrequest");
      await world.connect().onePending();
      process.kill(sessionProcess(world), signal);
      assert.deepEqual(await waiting, SILENT);
      assert.deepEqual(await hook.run("posttooluse"), SILENT);
      await until(async () => (await world.json("status")).pending === 0);
    });
  }

  scenario("a subagent's plan whose daemon dies is left to its dialog", async (world) => {
    const waiting = hookSession(world).start("permissionrequest", { agent_id: "one" });
    await (await world.ui()).onePending();
    await world.stopDaemon("SIGKILL");
    await until(() => waiting.exitCode !== null, undefined, 25);
    assert.deepEqual(await waiting.done, SILENT);
  });
});
