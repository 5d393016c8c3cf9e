import { existsSync } from "node:fs";
import { until } from "../support/until.mjs";

/** An $EDITOR that stays open until `close`, and then appends the line "edited". */
export function heldEditor(world) {
  const [opened, closed] = [world.path("editor-opened"), world.path("editor-closed")];
  const script = `#!/bin/sh
touch ${opened}
while [ -e ${opened} ] && [ ! -e ${closed} ]; do sleep 0.02; done
echo edited >>"$1"
`;
  return {
    env: { EDITOR: world.write("held-editor", script, 0o755) },
    opened: () => until(() => existsSync(opened)),
    close: () => world.write("editor-closed", ""),
  };
}

/** An $EDITOR that returns at once, as `code` does without --wait. `file` gives what it opened. */
export function detachedEditor(world) {
  const note = world.path("editor-file");
  return {
    env: { EDITOR: world.write("detached-editor", `#!/bin/sh\nprintf %s "$1" >${note}\n`, 0o755) },
    file: () => until(() => existsSync(note) && world.read("editor-file")),
  };
}
