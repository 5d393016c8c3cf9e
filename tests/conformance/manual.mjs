import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/world.mjs";

const cellsOf = (row) =>
  row
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());

/** What the manual's tables say that an agent can do: a function from a row's label to a boolean. */
export function abilitiesOf(title) {
  const tables = readFileSync(join(root, "docs/agents/overview.md"), "utf8").match(/(^\|.*\n)+/gm);
  const rows = tables
    .find((table) => table.includes(`[${title}]`))
    .trim()
    .split("\n")
    .map(cellsOf);
  const column = rows[0].findIndex((cell) => cell.startsWith(`[${title}]`));
  return (label) => rows.find(([first]) => first.replaceAll("`", "") === label)[column] !== "no";
}
