// Photographs the real terminal inbox in xterm. Needs the packages xvfb, xterm, imagemagick and
// fonts-dejavu-core.
//   node tests/ui/screenshot_terminal.mjs          remakes docs/images/terminal.png
//   node tests/ui/screenshot_terminal.mjs FOLDER   puts every view there, at 80x24
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { World, root } from "../support/world.mjs";
import { addSampleWaits } from "./sample_waits.mjs";

const folder = process.argv[2] && resolve(process.argv[2]);
const [columns, rows] = folder ? [80, 24] : [100, 20];
const plan = readFileSync(join(root, "docs/examples/plan.md"), "utf8");
const actionNotes = {
  interactive:
    "Claude implements the plan, and asks before each edit unless you auto-approve edits.",
  autopilot:
    "Claude is told to finish without checking in; file edits run without asking, and commands still ask.",
  exit_only: "Claude leaves plan mode and stops; nothing is implemented until you prompt it.",
};
const claude = {
  agent: "claude-code",
  host: "laptop",
  actions: Object.keys(actionNotes),
  actionNotes,
  recommendedAction: "interactive",
  canEdit: true,
};

async function fill(world) {
  const ui = world.connect();
  await ui.call("ui.register", { name: "planlatch-web" });
  const shop = { ...claude, cwd: "/src/shop", sessionId: "shop", priorMode: "auto" };
  await ui.request({
    ...shop,
    requestId: "first",
    planContent: plan.replace("60 seconds", "an hour").replace(/- \[ \] Evict.*\n/, ""),
  });
  await ui.respond(
    "first",
    { approved: false, feedback: "Close, but prices must stay fresh." },
    { comments: [{ startLine: 10, endLine: 10, text: "An hour is too long for stock levels." }] },
  );
  await ui.request({ ...shop, planContent: plan });
  await ui.request({
    agent: "copilot",
    host: "laptop",
    cwd: "/src/billing",
    planContent: "# Move invoices to the new tax API\n\n1. Add a client\n2. Switch over",
  });
  await ui.request({
    ...claude,
    host: "build-2",
    cwd: "/src/docs-site",
    planContent: "# Mend the search in Japanese\n\nUse a bigram tokenizer.",
  });
  await ui.call("prompt.report", {
    agent: "claude-code",
    host: "laptop",
    cwd: "/src/billing",
    prompt: "Call the tax API with the key sk-test-0000 and show me the reply.",
    hook: "~/.claude/hooks/no-secrets.sh",
    outcome: {
      kind: "blocked_by_hook",
      prompt_kept: false,
      reason: "The prompt seems to hold an API key.",
    },
  });
  await addSampleWaits(ui);
}

const world = new World();
try {
  await world.startDaemon();
  const xvfb = world.start(["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24"]);
  world.defer(() => xvfb.kill() && xvfb.done);
  world.env.DISPLAY = `:${(await until(() => xvfb.out)).trim()}`;
  const inbox = await Terminal.open(world, ["planlatch"], { columns, rows });
  const colours = process.env.LIGHT
    ? ["-bg", "white", "-fg", "black"]
    : ["-bg", "#16181d", "-fg", "#dcdfe4"];
  world.start([
    "xterm",
    "-fa",
    "DejaVu Sans Mono",
    "-fs",
    "11",
    ...colours,
    "-b",
    "10",
    "-geometry",
    `${columns}x${rows}`,
    "-e",
    "tmux",
    "-2u",
    "-S",
    inbox.socket,
    "attach",
  ]);
  await until(() => inbox.tmux("list-clients"));

  const view = async (name, keys, shown) => {
    if (!folder && name !== "inbox") return;
    for (const key of keys) await inbox.press(key);
    await inbox.see(shown);
    await delay(400); // for xterm to paint
    await world.output([
      "import",
      "-window",
      "root",
      "-trim",
      "+repage",
      "-strip",
      folder ? join(folder, `${name}.png`) : join(root, "docs/images/terminal.png"),
    ]);
  };
  await view("empty", [], "planlatch setup");
  await fill(world);
  await inbox.see("1 new");
  await inbox.see("1 done");
  await view("inbox", ["g", "j", "j", "j", "j"], "5 of 7");
  await view("command", ["Enter"], "rollout restart");
  await view("allow", ["a"], "Allow once");
  await view("diff", ["Escape", "q", "j", "Enter"], "Math.round");
  await view("question", ["q", "j", "Enter"], "no deploy");
  await view("sessions", ["q", "4"], "Mended 14");
  await view("history", ["2"], "rejected");
  await view("prompts", ["3"], "API key");
  await view("plan", ["1", "g", "j", "Enter", "d"], "2 Source");
  await view("changes", ["d"], "too long");
  await view("source", ["s", "j", "j", "v", "j"], "extend");
  await view(
    "comment",
    [
      "Escape",
      "s",
      "/",
      "Log the",
      "Enter",
      "/",
      "Escape",
      "c",
      "Export it as a metric too, please.",
    ],
    "metric",
  );
  await view("approve", ["Enter", "a"], "as notes");
  await view("help", ["Escape", "?"], "The keys here");
  await world.stopDaemon();
  await view("away", ["?"], "daemon is away");
} finally {
  await world.close();
}
