// Tool calls for the scripts of ScriptedClaudeModel.
const option = (label) => ({ label, description: `About ${label}` });

export const bash = (command) => ["Bash", { command, description: "Run it" }];

export const QUESTION = [
  "AskUserQuestion",
  {
    questions: [
      {
        question: "Which cache backend?",
        header: "Backend",
        multiSelect: false,
        options: ["Redis", "In-process"].map(option),
      },
      {
        question: "Which callers?",
        header: "Callers",
        multiSelect: true,
        options: ["Checkout", "Mini cart", "Widget"].map(option),
      },
    ],
  },
];

/** Two messages, for a session that is in plan mode. */
export const proposing = (content) => [
  [["Write", ({ planFile }) => ({ file_path: planFile, content })]],
  [["ExitPlanMode", {}]],
];

/** Three, for one that is not. */
export const planning = (content) => [[["EnterPlanMode", {}]], ...proposing(content)];
