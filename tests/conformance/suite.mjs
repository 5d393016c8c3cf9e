// What every agent must do. The manual's table decides which answers are tried.
import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { assertApplied, assertNotApplied, itemWhen, logging, ran } from "../agents/waits.mjs";
import { procFile } from "../support/processes.mjs";
import { bin } from "../support/world.mjs";
import { faultsWhileHeadless, faultsWhilePlanWaits } from "./faults.mjs";
import { abilitiesOf } from "./manual.mjs";
import { otherAskers } from "./other_askers.mjs";
import { inOneRun } from "./trial.mjs";
import { turns, turnsOfEndingAgent } from "./turns.mjs";

const ACTIONS = ["autopilot", "autopilot_fleet", "exit_only"];
const LABEL = 'Lint, then "build"';
const EDITED = "# Edited\n\n1. OTHER step\n";

function plans(trying, can, Driver) {
  trying("it offers what the manual says, and an approval is implemented", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    assert.deepEqual(
      [plan.planContent.trim(), plan.prompt, plan.cwd],
      [trial.plan.trim(), trial.prompt, trial.world.project],
    );
    assert.ok(can("approve its plan"));
    assert.deepEqual(new Set(plan.actions), new Set(["interactive", ...ACTIONS.filter(can)]));
    assert.equal(plan.canEdit, can("an edited plan"));
    assert.equal(plan.canAutoApproveEdits ?? true, can("autoApproveEdits"));
    assert.equal(plan.canHandBack ?? false, can("handing a plan back"));
    assert.ok(can("deferImplementation") || !plan.canDefer);
    assert.ok(can("keepMode") || !plan.priorMode);
    if (plan.canHandBack) assert.equal(await trial.agent.shows("plan"), false);
    else await trial.until(() => trial.agent.shows("plan"));
    assert.equal(plan.terminal?.tmuxPane, trial.agent.isBehindProxy ? undefined : "%0");

    await trial.respond(plan, { approved: true });
    assert.equal(await trial.implements(), trial.agent.editsAsk);
    assert.equal((await trial.ui.call("session.list")).sessions.length, 1);
    await assertApplied(trial.ui, plan);
  });

  trying("notes and any edit reach the model, after a restart of the daemon", async (trial) => {
    await trial.propose();
    const { requestId } = await trial.pending();
    await trial.world.stopDaemon("SIGKILL");
    await trial.startDaemon();
    const plan = await trial.pending();
    assert.equal(plan.requestId, requestId);
    const editedPlan = can("an edited plan") ? EDITED : undefined;
    assert.ok(can("notes on an approval"));
    await trial.respond(plan, { approved: true, feedback: "Keep it SMALL." }, { editedPlan });
    await trial.implements();
    assert.match(trial.model.told, /Keep it SMALL\./);
    assert.equal(trial.model.told.includes("OTHER step"), Boolean(editedPlan));
    assert.equal((await trial.sessionIs("idle")).prompt, trial.prompt);
    await assertApplied(trial.ui, plan);
  });

  trying("feedback brings a revision, and a bare rejection ends the turn", async (trial) => {
    await trial.propose();
    const first = await trial.pending();
    trial.model.on(/Use SQLITE/, trial.agent.planSteps(`${trial.plan}2. REVISED step\n`));
    await trial.respond(first, { approved: false, feedback: "Use SQLITE." });
    await assertApplied(trial.ui, first);
    const second = await trial.pending();
    assert.deepEqual([second.revision, second.prompt], [first.revision + 1, trial.prompt]);
    assert.match(second.planContent, /REVISED/);
    await trial.respond(second, { approved: false });
    await trial.sessionIs("idle");
    await trial.assertNothingApproved();
  });

  if (Driver.hasPlanFile)
    trying("a plan file that changes is asked about again", async (trial) => {
      await trial.propose();
      const first = await trial.pending();
      const search = [
        "grep",
        "-rlxF",
        "--include=*.md",
        trial.plan.split("\n")[0],
        trial.world.dir,
      ];
      writeFileSync((await trial.world.output(search)).trim(), "# Swapped\n");
      await trial.respond(first, { approved: true });
      assert.equal((await itemWhen(trial.ui, first, (now) => "applied" in now)).applied, false);
      const second = await trial.pending();
      assert.equal(second.planContent, "# Swapped\n");
      await trial.respond(second, { approved: false });
      await trial.sessionIs("idle");
      await trial.assertNothingApproved();
    });

  if (can("exit_only"))
    trying("exit_only leaves plan mode, and nothing runs", async (trial) => {
      await trial.propose();
      const plan = await trial.pending();
      if (trial.agent.toldToWait) trial.model.on(trial.agent.toldToWait, []);
      await trial.respond(plan, { approved: true, selectedAction: "exit_only", feedback: "LATER" });
      await assertApplied(trial.ui, plan);
      await trial.sessionIs("idle");
      await trial.until(async () => !(await trial.agent.isPlanning()));
      await trial.say();
      await trial.sessionIs("idle");
      assert.match(trial.model.told, /LATER/);
      assert.equal(await trial.agent.shows("plan"), false);
      assert.equal(existsSync(trial.file), false);
    });

  trying("an approval in its own dialog takes the plan out of the inbox", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    if (plan.canHandBack) {
      await trial.world.output(["planlatch", "hand-back", plan.requestId]);
      await trial.sessionIs("waiting");
    }
    await trial.agent.approve();
    await trial.assertWithdrawn(plan);
    await trial.implements();
  });

  trying("Esc takes the plan out of the inbox, and a late approval is refused", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await (plan.canHandBack ? trial.agent.interrupt() : trial.agent.dismiss("plan"));
    await trial.assertWithdrawn(plan);
    assert.equal((await trial.ui.respond(plan.requestId, { approved: true })).success, false);
    await trial.sessionIs("idle");
    await trial.assertNothingApproved();
  });
}

function otherWaits(trying, can, Driver) {
  async function take(trial, step, { planning = false } = {}) {
    trial.model.forget();
    await trial.agent.setPlanning(planning);
    await trial.say([step]);
  }

  if (can("questions"))
    trying("a question is answered, or declined with feedback", async (trial) => {
      const { agent } = trial;
      for (const [given, told] of [
        [{ answers: [{ selected: [LABEL] }] }, /Lint, then \\?"build\\?"/],
        [{ declined: true, feedback: "Ask LATER." }, /Ask LATER\./],
      ]) {
        const step = JSON.stringify(agent.questionStep());
        const labelled = JSON.parse(step.replaceAll('"In-process"', JSON.stringify(LABEL)));
        await take(trial, labelled, { planning: agent.asksOnlyWhilePlanning });
        const question = await trial.pending("question");
        const labels = question.ask.questions[0].options.map(({ label }) => label);
        assert.deepEqual(labels, ["Redis", LABEL]);
        await trial.answer(question, given);
        await trial.hears(told);
        await assertApplied(trial.ui, question);
        assert.match((await trial.sessionIs("idle")).message, /TURN-ENDED/);
        await trial.until(async () => !(await agent.shows("question")));
      }
    });

  if (can("permission prompts"))
    trying(
      "a command runs if it is allowed, and a denial's feedback is passed on",
      async (trial) => {
        for (const [word, given] of [
          ["allowed", { allowed: true }],
          ["denied", { allowed: false, feedback: "Use MAKE." }],
        ]) {
          await take(trial, trial.agent.commandStep(logging(word)));
          const prompt = await trial.pending("permission");
          assert.match(prompt.ask.detail, new RegExp(`ran\\.txt.*${word}`));
          assert.doesNotMatch(
            prompt.ask.detail,
            /^# with (?!{"reason": "May I\?"}\n)/,
            "no clutter",
          );
          await trial.answer(prompt, given);
          await assertApplied(trial.ui, prompt);
          await trial.sessionIs("idle");
        }
        await trial.hears(/Use MAKE\./);
        assert.equal((await trial.sessionIs("idle")).prompt, trial.prompt);
        assert.deepEqual(ran(trial.world), ["allowed"]);
      },
    );

  trying("its shell cannot answer another's plan, even from the background", async (trial) => {
    const { world, agent, ui } = trial;
    const asker = world.connect();
    await asker.request({ requestId: "anothers" });
    const approve = `${join(bin, "planlatch")} approve anothers --socket ${world.socket}`;
    const afterParent = "while kill -0 $$ 2>/dev/null; do sleep 0.05; done";
    world.write(
      "project/try.sh",
      `${approve} > near.txt 2>&1
      nohup sh -c "${afterParent}; ${approve}" > far.txt 2>&1 &`,
    );
    world.write("project/wait.sh", "until [ -s far.txt ]; do sleep 0.05; done");
    // Some agents end what a command leaves behind, so this one waits for it.
    await take(trial, agent.commandStep("sh try.sh; sh wait.sh"));
    await agent.allow();
    for (const name of ["project/near.txt", "project/far.txt"]) {
      await trial.until(() => existsSync(world.path(name)) && world.read(name).includes("\n"));
      assert.match(world.read(name), /an agent cannot answer/, name);
    }
    await trial.sessionIs("idle");
    assert.equal((await ui.get("anothers")).state, "pending");
    await world.output(["planlatch", "approve", "anothers"]);
    asker.hangUp();
  });

  if (Driver.hasWiderGrant)
    trying("a wider grant lets the same command run again", async (trial) => {
      const step = trial.agent.commandStep("touch granted.txt");
      await take(trial, step);
      const prompt = await trial.pending("permission");
      await trial.answer(prompt, { allowed: true, optionId: prompt.ask.options[0].id });
      await assertApplied(trial.ui, prompt);
      await trial.sessionIs("idle");
      rmSync(trial.world.path("project/granted.txt"));
      await take(trial, step);
      await trial.until(() => existsSync(trial.world.path("project/granted.txt")));
      await trial.sessionIs("idle");
    });

  trying("a permission prompt shows until Esc ends it", async (trial) => {
    await take(trial, trial.agent.commandStep(logging("dismissed")));
    const prompt = can("permission prompts") && (await trial.pending("permission"));
    if (!prompt) assert.match((await trial.sessionIs("waiting")).message, /ran\.txt/);
    await trial.agent.dismiss("permission");
    if (prompt) await trial.assertWithdrawn(prompt);
    await trial.sessionIs("idle");
    assert.ok(!ran(trial.world).includes("dismissed"));
  });

  if (can("prompt outcomes"))
    trying(
      "a prompt that a hook blocks is reported, and the model never sees it",
      async (trial) => {
        await trial.agent.prompt("a FORBIDDEN thing");
        const outcomes = async () => (await trial.ui.call("prompt.list")).outcomes;
        const [{ outcome, prompt }, ...others] = await trial.until(async () =>
          [await outcomes()].find((list) => list.length),
        );
        assert.deepEqual(
          [outcome.kind, outcome.prompt_kept, prompt, others],
          ["blocked_by_hook", false, "a FORBIDDEN thing", []],
        );
        assert.match(outcome.reason, /Not TODAY/);
        assert.doesNotMatch(JSON.stringify([outcome, await trial.sessionIs("idle")]), /FORBIDDEN/);
        assert.doesNotMatch(trial.model.told, /FORBIDDEN/);
        await trial.agent.clearBlockedPrompt?.();
      },
    );
}

function resting(trying) {
  trying("nothing wakes an idle session's process", async (trial) => {
    await trial.say();
    await trial.sessionIs("idle");
    const switches = () =>
      trial.adapters().map((pid) => procFile(pid, "status").match(/^voluntary_ctxt.*/m)?.[0]);
    await trial.until(async () => {
      const before = switches();
      await delay(1200);
      return before.length && before.join() === switches().join();
    });
  });
}

/** A session keeps these grants, so they come last. */
function grants(trying, can) {
  const responses = {
    autoApproveEdits: { selectedAction: "interactive", autoApproveEdits: true },
    autopilot: { selectedAction: "autopilot" },
    autopilot_fleet: { selectedAction: "autopilot_fleet" },
  };
  for (const [name, response] of Object.entries(responses).filter(([name]) => can(name)))
    trying(`${name}: the edit does not ask`, async (trial) => {
      await trial.propose({
        afterwards: name === "autoApproveEdits" ? [] : trial.agent.finishSteps,
      });
      const plan = await trial.pending();
      await trial.respond(plan, { approved: true, ...response });
      assert.equal(await trial.implements(), false);
      await assertApplied(trial.ui, plan);
    });
}

function endings(trying) {
  trying("a closed terminal takes its plan and its session away", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await trial.agent.stop();
    trial.isStopped = true;
    await trial.ui.recordWhen(plan.requestId, ({ state }) => state !== "pending");
    await trial.until(async () => !(await trial.ui.call("session.list")).sessions.length);
    assert.equal((await trial.ui.respond(plan.requestId, { approved: true })).success, false);
    assert.doesNotMatch(trial.model.told, trial.agent.approved);
  });

  trying("uninstalled without --remove, its dialog asks and nothing is approved", async (trial) => {
    if (!trial.isStopped) await trial.agent.stop();
    rmSync(trial.agent.planlatch);
    await trial.agent.start();
    await trial.propose();
    await trial.agent.dismiss("plan");
    await trial.assertNothingApproved({ isCutOff: true });
    assert.deepEqual((await trial.ui.call("item.list")).items, []);
  });
}

/** For an agent that says when its model's API fails. */
export function failingModel(trying) {
  async function answerInVain(trial, item, send) {
    const feedback = (trial.model.failsOn = `UNHEARD ${item.requestId}`);
    await send(feedback);
    await assertNotApplied(trial.ui, item, /not seen to get your words/);
    await trial.sessionIs("idle");
    trial.model.failsOn = undefined;
  }

  trying("feedback whose turn fails is not applied", async (trial) => {
    await trial.propose();
    const plan = await trial.pending();
    await answerInVain(trial, plan, (feedback) =>
      trial.respond(plan, { approved: false, feedback }),
    );
    await trial.agent.setPlanning(false);
    await trial.say([trial.agent.commandStep(logging("unheard"))]);
    const prompt = await trial.pending("permission");
    await answerInVain(trial, prompt, (feedback) =>
      trial.answer(prompt, { allowed: false, feedback }),
    );
  });
}

/**
 * `more` adds the cases of what is particular to the agent, and `beside` further runs of it. The
 * runs go on at the same time, since an agent that is held sits out most faults idly.
 */
export function conformance(Driver, more = () => {}, beside = () => {}) {
  const can = abilitiesOf(Driver.title);
  const isHeld = can("handing a plan back");
  const faults = (trying) => {
    faultsWhilePlanWaits(trying, Driver);
    faultsWhileHeadless(trying, Driver);
  };
  describe(Driver.title, { concurrency: true }, () => {
    inOneRun("answers", Driver, (trying) => {
      const parts = [
        plans,
        otherWaits,
        otherAskers,
        resting,
        ...(isHeld ? [] : [faults]),
        more,
        grants,
        endings,
      ];
      for (const part of parts) part(trying, can, Driver);
    });
    inOneRun("turns", Driver.forTurns ?? Driver, (trying) => {
      turns(trying, can, Driver);
      Driver.turnCases?.(trying, can);
      turnsOfEndingAgent(trying);
    });
    if (isHeld) inOneRun("faults", Driver, faults);
    beside();
  });
}
