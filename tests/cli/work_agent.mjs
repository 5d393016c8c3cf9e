// A played agent whose turns carry the work in a real repository.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TurnAgent } from "./turn_agent.mjs";

const STATUSES = { A: "added", D: "deleted" };

export const numbered = (count, word = "line") =>
  Array.from({ length: count }, (_, i) => `${word} ${i + 1}\n`).join("");

export class WorkAgent extends TurnAgent {
  constructor(world, sessionId, files, origin) {
    super(world, sessionId, origin);
    this.world = world;
    this.git("init", "-q");
    this.start = this.last = this.write(files);
  }

  git(...args) {
    const { project: cwd, env } = this.world;
    return execFileSync("git", args, { cwd, env, encoding: "utf8", maxBuffer: Infinity });
  }

  /** A text of null deletes its file. Gives the tree. */
  write(files) {
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.world.project, name);
      mkdirSync(dirname(path), { recursive: true });
      if (text === null) rmSync(path);
      else writeFileSync(path, text);
    }
    this.git("add", "-A");
    return this.git("write-tree").trim();
  }

  diff(from, to, planned) {
    const diff = (...flags) => this.git("diff", "--no-renames", ...flags, from, to);
    const patches = diff("--binary").split(/^(?=diff --git )/m);
    const counts = diff("--numstat", "-z").split("\0");
    const files = [...diff("--raw", "--no-abbrev", "-z").matchAll(/(\w+) (\w)\0([^\0]+)\0/g)];
    return {
      files: files.map(([, version, letter, path], i) => ({
        path,
        version,
        status: STATUSES[letter] ?? "modified",
        added: parseInt(counts[i]) || 0,
        removed: parseInt(counts[i].split("\t")[1]) || 0,
        inPlan: planned?.includes(path),
        patch: patches[i],
      })),
    };
  }

  /** Changes files, and gives the `work` for that. `planned` has the paths that a plan names. */
  edit(files, planned) {
    const [before, now] = [this.last, (this.last = this.write(files))];
    return {
      since: planned ? "plan" : "prompt",
      task: this.diff(this.start, now, planned),
      turn: before === this.start ? undefined : this.diff(before, now, planned),
    };
  }

  attach(work) {
    return this.peer.call("item.attach", { requestId: this.turnId, work });
  }

  /** Leaves a turn with that work, or with one still to come. Gives its id. */
  async endWith(work, ask, more) {
    const id = await this.ask(ask, { workFollows: true, ...more });
    if (work) await this.attach(work);
    return id;
  }

  /** Gives the plan's id. */
  async planApproved(planContent, feedback, more) {
    const requestId = `plan-of-${this.origin.sessionId}`;
    await this.peer.ask({ kind: "plan", requestId, ...this.origin, planContent, canEdit: true });
    const answer = { response: { approved: true, feedback }, ...more };
    await (await this.world.ui()).call("item.answer", { requestId, answer });
    return requestId;
  }
}
