// Photographs the real terminal inbox in xterm. Needs the packages xvfb, xterm, imagemagick and
// fonts-dejavu-core.
//   node tests/ui/screenshot_terminal.mjs          remakes docs/images/terminal.png
//   node tests/ui/screenshot_terminal.mjs FOLDER   puts every view there, at 80x24
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { WorkAgent } from "../cli/work_agent.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { World, root } from "../support/world.mjs";
import { addSampleWaits } from "./sample_waits.mjs";

const folder = process.argv[2] && resolve(process.argv[2]);
const [columns, rows] = folder ? [80, 24] : [160, 34];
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

const turns = [
  {
    agent: "opencode",
    sessionId: "reports",
    cwd: "/src/reports",
    branch: "csv-export",
    prompt: "Add a CSV export to the monthly report.",
    ask: { outcome: "failed", error: "429: the usage limit has been reached", canReply: true },
  },
  {
    agent: "codex",
    sessionId: "cart",
    cwd: "/src/shop",
    branch: "cart-total",
    prompt: "The cart's total is wrong after a coupon is removed. Mend it.",
    ask: {
      outcome: "finished",
      canReply: true,
      message: [
        "## The total is right again",
        "",
        "- `removeCoupon` left the discount in the cached total. It now **clears the cache**.",
        "- I added a test for it in `cart_test.ts`, and all 212 tests pass.",
        "",
        "Gift cards have the same fault. Shall I mend those too?",
      ].join("\n"),
    },
  },
];

const product = (body) => `import { db } from "./db";
${body}
export async function updateProduct(id: string, change: Change) {
  await db.products.update(id, change);
`;

async function addWork(world) {
  const origin = { agent: "claude-code", host: "laptop", branch: "product-cache" };
  const before = `
export async function getProduct(id: string) {
  return db.products.find(id);
}
`;
  const after = `import { cache } from "./cache";

export async function getProduct(id: string) {
  return cache.get(id, () => db.products.find(id));
}
`;
  const agent = new WorkAgent(
    world,
    "work",
    { "src/products.ts": `${product(before)}}\n`, "src/settings.ts": "export const TTL = 3600;\n" },
    origin,
  );
  const planRequestId = await agent.planApproved(
    [
      "# Cache product lookups",
      "",
      "The product page reads the same rows on every request.",
      "",
      "## Steps",
      "",
      "1. Read through the cache in `src/products.ts`.",
      "2. Evict a product there when it is updated.",
      "3. Test both in `test/products.test.ts`.",
      "",
      "## Risks",
      "",
      "- A price may be stale for as long as its entry lives.",
      "- Each server has its own cache.",
    ].join("\n"),
    "Prices must stay fresh.",
  );
  const changes = {
    "src/products.ts": `${product(after)}  cache.clear();\n}\n`,
    "src/settings.ts": "export const TTL = 60;\n",
  };
  await agent.endWith(
    {
      ...agent.edit(changes, ["src/products.ts"]),
      planRequestId,
      untouched: ["test/products.test.ts"],
    },
    { message: "Product lookups now go through the cache." },
    { prompt: "The product page is slow. Add a cache." },
  );
}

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
  for (const turn of turns) await ui.ask({ kind: "turn", host: "laptop", keep: true, ...turn });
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
    if (!folder && name !== "work") return;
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
  await view("empty", [], "planlatch doctor");
  await fill(world);
  await inbox.see("1 new");
  await inbox.see("1 finished");
  await view("inbox", ["G"], "9 of 9");
  await view("turn", ["Enter"], "r reply");
  await view("reply", ["r", "Yes, please."], "Yes, please.");
  await view("command", ["Enter", "q", "g", "j", "j", "j", "j", "Enter"], "rollout restart");
  await view("allow", ["a"], "Allow once");
  await view("diff", ["Escape", "q", "j", "Enter"], "Math.round");
  await view("question", ["q", "j", "Enter"], "no deploy");
  await view("sessions", ["q", "4"], "Mended 14");
  await view("history", ["2"], "rejected");
  await view("blocked", ["3"], "API key");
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
  await addWork(world);
  await inbox.press(...(folder ? ["?", "q"] : []));
  await inbox.see("2 finished");
  const comment = ["c", "Evict only this product.", "Enter"];
  await view("work", ["G", "Enter", "3", "}", "}", "}", ...comment], "Your comment");
  await view("files", ["2"], "not changed");
  await view("whole", ["r", "Enter"], "The whole message");
  await world.stopDaemon();
  await view("away", ["Escape"], "daemon is away");
} finally {
  await world.close();
}
