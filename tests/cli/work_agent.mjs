// A played agent whose turns carry the work in a real repository.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesBetween, gitIn } from "../support/git_files.mjs";
import { TurnAgent } from "./turn_agent.mjs";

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
    return gitIn(this.world.project, ...args);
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
    const files = filesBetween(this.world.project, from, to);
    return { files: files.map((file) => ({ ...file, inPlan: planned?.includes(file.path) })) };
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
