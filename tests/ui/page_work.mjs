// Work for a played session to attach, made by git, and the steps of reviewing it on the page.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesBetween, gitIn } from "../support/git_files.mjs";

/** Each state is {PATH: content}. With three, the last turn began at the second. */
export function workOf(world, states, more) {
  const folder = mkdtempSync(world.path("repository-"));
  gitIn(folder, "init", "-q");
  const trees = states.map((state) => {
    for (const path of states.flatMap(Object.keys)) rmSync(join(folder, path), { force: true });
    for (const [path, content] of Object.entries(state)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    gitIn(folder, "add", "-A");
    return gitIn(folder, "write-tree").trim();
  });
  const since = (tree) => ({ files: filesBetween(folder, tree, trees.at(-1)) });
  return workWith(since(trees[0]).files, { turn: trees[2] && since(trees[1]), ...more });
}

export const workWith = (files, more) => ({
  since: "prompt",
  sinceAt: new Date().toISOString(),
  task: { files },
  ...more,
});

/** `count` files, whose diffs have `lines` lines together. Two in five of those are changes. */
export const manyLines = (count, lines) =>
  Array.from({ length: count }, (_, file) => {
    const rows = Array.from({ length: lines / count }, (_, at) => {
      const mark = "-+   "[at % 5];
      return `${mark}  total += price(items[${file}], ${at}, "${mark === "+" ? "net" : "gross"}");\n`;
    });
    const [added, removed] = ["+", "-"].map((mark) => rows.filter(([a]) => a === mark).length);
    const path = `src/part-${file}.js`;
    const heading = `@@ -1,${rows.length - added} +1,${rows.length - removed} @@\n`;
    const patch = `diff --git a/${path} b/${path}\n${heading}${rows.join("")}`;
    return { path, status: "modified", added, removed, patch, version: "1" };
  });

export const attach = (session, { requestId }, work) =>
  session.peer.call("item.attach", { requestId, work });

/** Ends a played session's turn, and attaches its work if there is any yet. */
export async function endWithWork(session, work, message = "Done.", more = {}) {
  const turn = await session.end(message, {}, { workFollows: true, ...more });
  if (work) await attach(session, turn, work);
  return turn;
}

export const fileNamed = (page, name) =>
  page.locator(".file", {
    has: page.locator("header .file-name").getByText(name, { exact: true }),
  });

export const lineWith = (page, text) => page.locator(".file .line", { hasText: text }).last();

/** Taps the first line of a range and then its last, and writes a comment on it. */
export async function commentByTouch(page, lines, text) {
  for (const line of lines) await lineWith(page, line).tap();
  await page.getByRole("button", { name: /^Comment on/ }).tap();
  await page.keyboard.type(text);
  await page.getByRole("button", { name: "Done" }).tap();
}
