// An inbox as it might look on a working day, for screenshots.

const FIRST = `# Retry failed webhook deliveries

A delivery that gets a 5xx or times out is dropped today, so a merchant whose server
restarts loses **order events** for good. Queue failures and try them again.

## Steps

1. Add a \`webhook_attempts\` table, keyed by delivery id
2. Retry every 30 seconds until the endpoint answers
3. Send an \`Idempotency-Key\` header, so receivers can drop repeats
4. Show each attempt on the merchant's dashboard

## Files

| file | change |
|---|---|
| \`src/webhooks/retry.ts\` | new: the schedule and its worker |
| \`src/webhooks/deliver.ts\` | record the result of each attempt |
| \`migrations/0042_attempts.sql\` | new table, indexed by \`next_at\` |

\`\`\`ts
const due = await attempts.claimDue({ limit: 100 });
await Promise.all(due.map(deliver));
\`\`\`

## Checks

- [x] Reproduce the loss against a stopped endpoint
- [ ] A delivery survives a restart of the worker
- [ ] Two workers never claim the same attempt

> A 4xx other than 429 is final. See [the delivery guide](docs/webhooks.md).
`;

const SECOND = FIRST.replace(
  "2. Retry every 30 seconds until the endpoint answers",
  "2. Back off from 30 seconds to 6 hours, with jitter, and give up after 3 days",
)
  .replace(
    "4. Show each attempt on the merchant's dashboard\n",
    "4. Email the merchant when we give up\n",
  )
  .replace(
    "same attempt\n",
    "same attempt\n- [ ] An endpoint that stays down gets at most 20 attempts\n",
  );

const claude = {
  agent: "claude-code",
  host: "laptop",
  canEdit: true,
  actions: ["interactive", "autopilot", "exit_only"],
  recommendedAction: "interactive",
};
const webhooks = { ...claude, sessionId: "webhooks", cwd: "/home/dev/payments" };

export const firstRevision = { ...webhooks, requestId: "3fa85f64", planContent: FIRST };
export const secondRevision = { ...webhooks, requestId: "9c1e07b2", planContent: SECOND };

export const firstReview = {
  response: {
    approved: false,
    feedback: "Right idea, but it must not hammer a server that is down.",
  },
  comments: [
    { startLine: 9, endLine: 9, text: "Back off, and stop at some point." },
    { startLine: 11, endLine: 11, text: "Leave the dashboard for another change." },
  ],
};

export const otherPlans = [
  ["Cache product lookups", "shop", "claude-code", "laptop"],
  ["Move session storage from Redis to Postgres", "accounts", "copilot", "build-2"],
  ["Split the checkout bundle by route", "storefront", "claude-code", "laptop"],
  ["Fix the flaky clock test in the scheduler", "jobs", "claude-code", "devbox"],
  ["Rotate the staging database credentials", "infra", "copilot", "build-1"],
].map(([title, project, agent, host], index) => ({
  ...claude,
  requestId: `5d20a1c${index}`,
  sessionId: project,
  cwd: `/home/dev/${project}`,
  agent,
  host,
  planContent: `# ${title}\n\n1. Measure it\n2. Change it\n3. Measure it again\n`,
}));

export const promptReports = [
  {
    outcome: {
      kind: "blocked_by_hook",
      prompt_kept: false,
      reason: "The prompt holds what looks like an API key.",
    },
    cwd: "/home/dev/infra",
    prompt: "Call the tax API with the key sk-test-0000 and show me the reply.",
    hook: "~/.claude/hooks/no-secrets.sh",
  },
  {
    outcome: { kind: "no_verdict", no_verdict_kind: "hook_timed_out", prompt_kept: true },
    cwd: "/home/dev/shop",
  },
].map((report) => ({ ...report, agent: "claude-code", host: "laptop" }));
