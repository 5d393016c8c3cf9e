// Made-up questions, permission prompts, sessions and turns, for the screenshots.
import { PlayedSession } from "./played_session.mjs";

const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

const session = (agent, repo, branch, prompt, pane) => ({
  agent,
  sessionId: `${repo}-${pane}`,
  host: "laptop",
  cwd: `/home/dev/${repo}`,
  repo,
  branch,
  prompt,
  terminal: { tmuxSocket: "/tmp/tmux-1000/default", tmuxPane: `%${pane}` },
});

const asks = [
  {
    ...session("claude-code", "infra", "rotate-certs", "Rotate the staging certificates.", 1),
    kind: "permission",
    ask: {
      tool: "Bash",
      format: "command",
      detail:
        "kubectl -n staging delete secret tls-old &&\n  kubectl -n staging rollout restart deploy/gateway",
      options: [
        {
          id: "rule",
          label: "Allow Bash(kubectl *)",
          note: "From now on, in this project's local settings.",
        },
      ],
    },
  },
  {
    ...session("copilot", "billing", "fix-rounding", "Totals are a cent off. Find out why.", 2),
    kind: "permission",
    summary: "Edit src/invoice/total.ts",
    ask: {
      tool: "edit",
      format: "diff",
      detail: [
        "--- src/invoice/total.ts",
        "+++ src/invoice/total.ts",
        "@@ -12,4 +12,4 @@",
        " export function total(lines: Line[]): Cents {",
        "-  return sum(lines.map((line) => Math.round(line.net * (1 + line.tax))));",
        "+  return Math.round(sum(lines.map((line) => line.net * (1 + line.tax))));",
        " }",
      ].join("\n"),
      options: [{ id: "edits", label: "Allow every file edit", note: "Until this session ends." }],
    },
  },
  {
    ...session("claude-code", "search", "synonyms", "Add synonyms to the product search.", 3),
    kind: "question",
    ask: {
      questions: [
        {
          header: "Storage",
          text: "Where should the synonyms be kept?",
          freeText: true,
          options: [
            { label: "A file in the repository", description: "Reviewed like code." },
            { label: "A database table", description: "Editors change it with no deploy." },
          ],
        },
        {
          header: "Languages",
          text: "Which languages come first?",
          multiple: true,
          options: [{ label: "English" }, { label: "German" }, { label: "Japanese" }],
        },
      ],
    },
  },
];

const sessions = [
  {
    ...session("claude-code", "mobile", "main", "Publish the beta.", 4),
    state: "waiting",
    since: minutesAgo(4),
    message: "The app store's MCP server asks you to sign in",
  },
  {
    ...session("copilot", "docs-site", "dead-links", "Mend the dead links.", 5),
    state: "idle",
    since: minutesAgo(12),
    message: "Mended 14 links. Two pages are gone for good, so I removed the links to them.",
  },
  {
    ...session("claude-code", "shop", "flaky-tests", "Find why checkout_test is flaky.", 6),
    state: "working",
    since: minutesAgo(37),
    activity: "Bash: pytest tests/checkout_test.py --count 200",
    activeAt: minutesAgo(2),
    canStop: true,
  },
];

export async function addSampleWaits(peer) {
  for (const { kind, ask, summary, ...origin } of asks) {
    await peer.call("session.report", { ...origin, state: "working" });
    await peer.ask({ ...origin, kind, ask, summary });
  }
  for (const report of sessions) await peer.call("session.report", report);
}

const MESSAGE = `The cart now keeps its coupon when the address changes.

- \`Cart.reprice()\` no longer drops discounts
- 2 new tests, and **all 214 pass**

Expired coupons are kept too. Should I remove those?`;

/** Gives the session that has finished, and its turn. */
export async function addSampleTurns(world) {
  const played = (...about) => new PlayedSession(world, "", session(...about));
  const retryAt = minutesAgo(-42);
  for (const [agent, branch, pane] of [
    ["claude-code", "gift-cards", 7],
    ["codex", "gift-cards-email", 8],
  ])
    await played(agent, "shop", branch, "Add gift cards.", pane).fail(
      "429 Too Many Requests\nYou have reached your usage limit.",
      { retryAt },
    );
  const finished = played("claude-code", "shop", "keep-coupons", "Why do coupons vanish?", 9);
  return { session: finished, turn: await finished.end(MESSAGE) };
}
