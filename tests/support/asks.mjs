// The params of item.ask, for tests that need no real agent.
const options = (...labels) => labels.map((label) => ({ label }));

export const question = (more, part) => ({
  kind: "question",
  ask: {
    questions: [{ text: "Which backend?", options: options("Redis", "In-process"), ...part }],
  },
  ...more,
});

export const permission = (more, ask) => ({
  kind: "permission",
  ask: {
    tool: "Bash",
    detail: "make deploy",
    format: "command",
    options: [{ id: "always", label: "Allow Bash(make *)" }],
    ...ask,
  },
  ...more,
});
