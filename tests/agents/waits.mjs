// What the tests of questions, permission prompts and sessions share, for either agent.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { until } from "../support/until.mjs";
import { buttonNamed, feedbackField, ready, see } from "../ui/browser.mjs";
import { openInbox } from "../ui/inbox.mjs";

/** A command that no agent allows by itself. It adds its word to ran.txt. */
export const logging = (word) => `perl -e 'open F, ">>ran.txt"; print F "${word}\\n"'`;

export const ran = (world) =>
  existsSync(world.path("project/ran.txt")) ? world.read("project/ran.txt").trim().split("\n") : [];

export const mcpServer = (world) => ({
  command: process.execPath,
  args: [fileURLToPath(new URL("mcp_server.mjs", import.meta.url)), world.path("project/ran.txt")],
});

export const item = (ui, requestId) => ui.call("item.get", { requestId });

export const itemWhen = (ui, { requestId }, condition) =>
  until(
    async () => [await item(ui, requestId)].find(condition),
    async () => `${condition}\n${JSON.stringify(await item(ui, requestId))}`,
  );

export const ended = (ui, record) => itemWhen(ui, record, ({ state }) => state !== "pending");

export async function assertApplied(ui, record) {
  const { applied, appliedReason } = await itemWhen(ui, record, (now) => "applied" in now);
  assert.equal(applied, true, appliedReason);
}

export async function assertNotApplied(ui, record, reason) {
  const { applied, appliedReason } = await itemWhen(ui, record, (now) => "applied" in now);
  assert.equal(applied, false);
  assert.match(appliedReason, reason);
}

/** Waits until exactly so many items are pending. */
export async function pendingItems(ui, count = 1) {
  const list = async () => (await ui.call("item.list")).items;
  return until(
    async () => [await list()].find((items) => items.length === count),
    async () => JSON.stringify([await list(), await ui.call("session.list")]),
  );
}

export const answer = (ui, { requestId, digest }, given) =>
  ui.call("item.answer", { requestId, digest, answer: given });

/** Waits until the one session is in that state, with no item. `state` may be undefined for none. */
export function sessionIn(ui, state) {
  const list = async () => (await ui.call("session.list")).sessions;
  return until(
    async () => {
      const [session = { items: 0 }] = await list();
      return session.state === state && !session.items && session;
    },
    async () => JSON.stringify(await list()),
  );
}

async function terminalPerson(world) {
  const inbox = await openInbox(world, { columns: 110, rows: 40 });
  const open = async (shown, key, hint) => {
    await inbox.see(/1 of 1/);
    await inbox.see(shown);
    await inbox.step([key], hint);
  };
  return {
    async allow(shown, choice) {
      await open(shown, "a", "Allow once ─");
      if (choice) await inbox.step([choice], "with the wider grant");
      await inbox.act("Enter", /was\sallowed/);
    },
    async deny(shown, feedback) {
      await open(shown, "r", "Enter deny");
      await inbox.step(["f"], "Ctrl-J");
      await inbox.enter(feedback);
      await inbox.see("Deny, with feedback");
      await inbox.act("Enter", /was\sdenied/);
    },
    /** Own words for the first part, and the first and third choices of the second. */
    async answer(shown, words) {
      await open(shown, "Enter", "Tab next part");
      await inbox.step(["e"], "Ctrl-J");
      await inbox.enter(words);
      await inbox.see("Tab next part");
      await inbox.step(["Tab", "1", "3"], /\[x\] 3/);
      await inbox.act("Enter", /was\sanswered/);
    },
    async approve(shown) {
      await open(shown, "Enter", "a approve");
      await inbox.answer("a");
    },
  };
}

async function pagePerson(world, openPage) {
  const page = await (await openPage(world)).openTab();
  const open = async (shown) => {
    await page.getByRole("link", { name: /^Inbox/ }).click();
    await page.locator("a.row:not(.ended)").click();
    await see(page, shown);
  };
  const press = async (name, done) => {
    await ready(page, name);
    await buttonNamed(page, name).click();
    await see(page, done);
  };
  return {
    async allow(shown, choice) {
      await open(shown);
      if (choice)
        await page
          .getByRole("radio")
          .nth(choice - 1)
          .check();
      await press(choice ? "Allow, with the wider grant" : "Allow once", "It was allowed");
    },
    async deny(shown, feedback) {
      await open(shown);
      await feedbackField(page).fill(feedback);
      await press("Deny with feedback", "It was denied");
    },
    async answer(shown, words) {
      await open(shown);
      await page.getByLabel("Your own answer").first().fill(words);
      for (const place of [0, 2]) await page.getByRole("checkbox").nth(place).check();
      await press("Answer", "It was answered");
    },
    async approve(shown) {
      await open(shown);
      await press("Approve", "It was approved");
    },
  };
}

/** Someone who answers the one item that waits, once they see the given text in it. */
export const PEOPLE = { "the terminal inbox": terminalPerson, "the page": pagePerson };
