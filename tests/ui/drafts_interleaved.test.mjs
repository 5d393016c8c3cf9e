// Two tabs and the terminal write one draft, in a seeded order, through outages and restarts.
// Whatever was typed and not deleted must be there at the end: once, and whole.
import assert from "node:assert/strict";
import { seeded } from "../support/random.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import {
  becomes,
  commentOnLines,
  feedbackField,
  showTab,
  startWeb,
  useBrowser,
} from "./browser.mjs";
import { openInbox } from "./inbox.mjs";

const openBrowser = useBrowser();
const STEPS = 45;
const PLAN = { requestId: "p", planContent: `# Plan\n${"- step\n".repeat(STEPS)}`, canEdit: true };
const linesIn = (text = "") => text.split("\n").filter(Boolean).sort();

/** Puts `to` in place of the feedback's line `from`, or after the last. Gives whether it was there. */
const changeLine = (page, from, to) =>
  feedbackField(page).evaluate(
    (field, [from, to]) => {
      const lines = field.value ? field.value.split("\n") : [];
      const at = from ? lines.indexOf(from) : lines.length;
      if (at < 0) return false;
      lines.splice(at, 1, ...(to ? [to] : []));
      field.value = lines.join("\n");
      return field.dispatchEvent(new Event("input"));
    },
    [from, to],
  );

async function changeComment(page, from, to) {
  const card = page.locator(".card", { has: page.getByText(from, { exact: true }) });
  if (!(await card.count())) return false;
  await card.getByRole("button", { name: to ? "Edit" : "Delete" }).click();
  if (!to) return true;
  await page.keyboard.type(to.slice(from.length));
  await page.keyboard.press("Escape");
  return true;
}

for (const seed of [1, 2, 3]) {
  scenario(`seed ${seed}`, async (world) => {
    const random = seeded(seed);
    const browser = await openBrowser(world);
    let [web, ui, edit] = [browser.web, await world.ui(), undefined];
    await ui.request(PLAN);
    const terminal = await openInbox(world, { rows: 60 });
    await terminal.step(["Enter"], "a approve");
    const tabs = [{}, {}];
    /** One that has an `owner` is still being written, and only there. */
    const remarks = new Set();
    const log = [];

    async function open(tab) {
      tab.page = await browser.openTab("#/plan/p");
      await showTab(tab.page, "Plan");
    }
    async function change(tab, remark, to) {
      if (
        !remark ||
        !(await (remark.isComment ? changeComment : changeLine)(tab.page, remark.text, to))
      )
        return;
      if (to) remark.text = to;
      else remarks.delete(remark);
    }
    const ownRemark = (tab) => [...remarks].find(({ owner }) => owner === tab);
    function begin(tab, remark) {
      delete ownRemark(tab)?.owner;
      remarks.add({ ...remark, owner: tab });
    }
    const inTab = {
      async feedback(tab, text) {
        await changeLine(tab.page, "", text);
        begin(tab, { text });
      },
      async comment(tab, text, step) {
        await commentOnLines(tab.page, step + 2, step + 2, text);
        await tab.page.keyboard.press("Escape");
        begin(tab, { text, isComment: true });
      },
      extend: (tab, text) => change(tab, ownRemark(tab), `${ownRemark(tab)?.text} ${text}`),
      remove(tab) {
        const free = [...remarks].filter(({ owner }) => !owner || owner === tab);
        return change(tab, free[random(free.length || 1)], "");
      },
      async edit(tab, text) {
        if (tab !== tabs[0]) return;
        await showTab(tab.page, "Edit");
        await tab.page.getByLabel("Plan text").press("Control+End");
        await tab.page.keyboard.type(text);
        edit = (edit ?? PLAN.planContent) + text;
        await showTab(tab.page, "Plan");
      },
      async close(tab) {
        await Promise.all([
          tab.page.waitForEvent("close"),
          tab.page.close({ runBeforeUnload: true }),
        ]);
        delete tab.page;
      },
    };
    const elsewhere = {
      async terminal(text) {
        await terminal.step(["f"], "Ctrl-J new line");
        await terminal.press("C-j");
        await terminal.enter(text);
        await until(async () => !(await terminal.screen()).includes("Ctrl-J new line"));
        remarks.add({ text });
      },
      async daemon() {
        if (world.daemon) return world.stopDaemon(random(2) ? "SIGTERM" : "SIGKILL");
        // Until it is sent again, the plan is abandoned. A tab that hears so takes no comment for a
        // moment, and that moment could fall on a later step.
        web?.kill("SIGSTOP");
        await world.startDaemon();
        await (ui = await world.ui()).request(PLAN);
        web?.kill("SIGCONT");
        await terminal.see("a approve");
        for (const { page } of tabs)
          await page?.getByText("Your answer", { exact: true }).waitFor();
      },
      async server() {
        if (web) web = await web.stop();
        else if (world.daemon) web = await startWeb(world);
      },
    };
    const names = [...Object.keys(inTab), "feedback", "extend", ...Object.keys(elsewhere)];

    for (let step = 0; step < STEPS; step++) {
      if (web && world.daemon) for (const tab of tabs) if (!tab.page) await open(tab);
      const [name, tab, text] = [names[random(names.length)], tabs[random(2)], `w${step}.`];
      log.push(`${text} ${name} ${tabs.indexOf(tab)}`);
      if (elsewhere[name]) await elsewhere[name](text);
      else if (tab.page) await inTab[name](tab, text, step);
    }
    if (!world.daemon) await elsewhere.daemon();
    if (!web) await elsewhere.server();
    for (const tab of tabs) if (!tab.page) await open(tab);

    const typed = (isComment) =>
      [...remarks]
        .filter((one) => one.isComment === isComment)
        .map(({ text }) => text)
        .sort();
    const expected = { feedback: typed(undefined), comments: typed(true), edit };
    assert.ok(expected.feedback.length && expected.comments.length, log.join("\n"));
    await becomes(async () => {
      const {
        feedback,
        comments = [],
        editedPlan,
      } = (await ui.call("draft.get", { requestId: "p" })).draft;
      return {
        feedback: linesIn(feedback),
        comments: comments.map(({ text }) => text).sort(),
        edit: editedPlan,
      };
    }, expected).catch((error) => assert.fail(`${error.message}\n${log.join(", ")}`));
    for (const { page } of tabs) {
      await becomes(async () => linesIn(await feedbackField(page).inputValue()), expected.feedback);
      await becomes(
        async () => (await page.locator(".card-text").allTextContents()).sort(),
        expected.comments,
      );
    }
  });
}
