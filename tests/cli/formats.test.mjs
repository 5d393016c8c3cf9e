// Each released storage format, as a database and what it held. Never regenerate these files.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { scenario } from "../support/world.mjs";

const folder = new URL("formats/", import.meta.url);

/** Later releases may add fields. */
const narrowed = (record, expected) =>
  Object.fromEntries(Object.keys(expected).map((key) => [key, record[key]]));

for (const name of readdirSync(folder).filter((file) => file.endsWith(".db"))) {
  scenario(
    `${name} opens whole`,
    async (world) => {
      world.write("home/.local/state/planlatch/planlatch.db", readFileSync(new URL(name, folder)));
      const {
        plans,
        items = [],
        outcomes,
        drafts,
      } = JSON.parse(readFileSync(new URL(name.replace(".db", ".json"), folder)));
      await world.startDaemon();
      const ui = await world.ui();
      for (const plan of plans)
        assert.deepEqual(narrowed(await ui.get(plan.requestId), plan), plan);
      for (const item of items)
        assert.deepEqual(
          narrowed(await ui.call("item.get", { requestId: item.requestId }), item),
          item,
        );
      for (const draft of drafts)
        assert.deepEqual(
          narrowed(await ui.call("draft.get", { requestId: draft.requestId }), draft),
          draft,
        );
      assert.deepEqual(
        (await world.json("prompts")).map((record, i) => narrowed(record, outcomes[i])),
        outcomes,
      );
      for (const search of ["cafe", "waiting"])
        assert.equal((await world.json("list", "--all", "--search", search)).length, 1);
      assert.equal((await ui.respond("pending", { approved: true })).success, true);
    },
    { daemon: false },
  );
}
