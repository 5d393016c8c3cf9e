// SQLite before 3.51.3 loses commits if its log starts over just after a checkpoint has read the
// log's header. These tests hold a checkpoint there, and commit.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { prose } from "../support/history.mjs";
import { preloading } from "../support/preload.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";

for (const passed of [0, 1, 2]) {
  scenario(
    `the log does not start over beside a checkpoint that follows ${passed} others`,
    async (world) => {
      const [gate, held] = [world.write("gate", ""), world.path("held")];
      const settings = [`CHECKPOINT_GATE=${gate}`, `CHECKPOINT_HELD=${held}`];
      await world.startDaemon([], preloading("held_checkpoint", ...settings));
      world.defer(() => rmSync(gate, { force: true }));
      const [ui, agent] = [await world.ui(), world.connect()];
      const ids = [..."abcdef"];
      for (const requestId of ids)
        await agent.request({ requestId, planContent: prose(1, 300_000) });

      // A reader lets the log be copied and not emptied, so the next checkpoint has nothing to do.
      const sqlite = ["sqlite3", `${world.stateDir}/planlatch.db`];
      const reader = world.start(sqlite);
      reader.stdin.write("BEGIN; SELECT count(*) FROM items;\n");
      await until(() => reader.out);
      for (let i = 0; i < passed; i++) {
        await until(() => existsSync(held));
        rmSync(held);
      }
      await until(() => existsSync(held));
      reader.stdin.end();
      await reader.done;

      const salt = () => readFileSync(`${world.stateDir}/planlatch.db-wal`).toString("hex", 16, 24);
      const before = salt();
      for (const id of ids) await ui.respond(id, { approved: true });
      assert.equal(salt(), before);

      rmSync(gate);
      await until(() => salt() !== before);
      await world.stopDaemon("SIGKILL");
      const checks = "PRAGMA integrity_check; SELECT count(*) FROM items WHERE state = 'answered'";
      assert.equal(await world.output([...sqlite, checks]), "ok\n6\n");
    },
    { daemon: false },
  );
}
