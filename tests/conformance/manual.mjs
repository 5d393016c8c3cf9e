import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/world.mjs";

const cellsOf = (row) =>
  row
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());

const UNABLE = ["no", "only shown", "it has none", "untested"];

/** What the manual's tables say of an agent: a function from a row's label to its cell. */
export function columnOf(title) {
  const tables = readFileSync(join(root, "docs/agents/overview.md"), "utf8").match(/(^\|.*\n)+/gm);
  const rows = tables
    .find((table) => table.includes(`[${title}]`))
    .trim()
    .split("\n")
    .map(cellsOf);
  const column = rows[0].findIndex((cell) => cell.startsWith(`[${title}]`));
  return (label) => rows.find(([first]) => first.replaceAll("`", "") === label)[column];
}

/** The same, to whether the inbox can do that. */
export function abilitiesOf(title) {
  const cell = columnOf(title);
  return (label) => !UNABLE.includes(cell(label));
}
