// The files of a turn's work as git tells them, for a played agent to attach.
import { execFileSync } from "node:child_process";

const STATUSES = { A: "added", D: "deleted", R: "renamed" };
export const gitIn = (cwd, ...args) =>
  execFileSync("git", args, {
    cwd,
    env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
    maxBuffer: Infinity,
    encoding: "utf8",
  });

/** The `files` of the diff between two of a repository's trees. */
export function filesBetween(folder, from, to) {
  const diff = (...flags) => gitIn(folder, "diff", "--binary", "-M", ...flags, from, to);
  const patches = diff().split(/^(?=diff --git )/m);
  const listed = diff("--raw", "-z").matchAll(
    /:(\d+) (\d+) \w+ (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g,
  );
  return [...listed].map(([, oldMode, newMode, version, oldPath, letter = "R", path], at) => ({
    path,
    oldPath,
    status: STATUSES[letter] ?? "modified",
    oldMode: Number(oldMode) ? oldMode : undefined,
    newMode: Number(newMode) ? newMode : undefined,
    added: patches[at].match(/^\+(?!\+\+ )/gm)?.length ?? 0,
    removed: patches[at].match(/^-(?!-- )/gm)?.length ?? 0,
    binary: patches[at].includes("\nGIT binary patch\n"),
    patch: patches[at],
    version,
  }));
}
