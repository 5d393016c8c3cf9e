#include "command.h"

#define AGENTS "planlatch"
#define TERMINAL "planlatch-terminal"
#define SETUP "planlatch-setup"

// clang-format off
#define DIGEST_OPTION {"digest", "DIGEST", "answer only if the plan has this digest, as 'planlatch show' prints it", 0}
#define JSON_OPTION {"json", NULL, "print JSON", 0}

#define FILTER_OPTIONS \
    {"state", "STATE", "only pending, answered, cancelled, superseded, expired or abandoned", 0}, \
    {"project", "NAME", "only plans from a folder of this name, or from under this path", 0}, \
    {"agent", "NAME", "only plans from this agent", 0}, \
    {"session", "ID", "only plans from this agent session", 0}, \
    {"since", "DATE", "only plans from DATE on: 2026-01-31, yesterday, 12h, 7d", 0}, \
    {"until", "DATE", "only plans up to and including DATE", 0}, \
    {"search", "WORDS", "only plans whose title or text has every word", 's'}

const struct command_option common_options[] = {
    {"socket", "PATH", "the daemon's socket (default: $PLANLATCH_SOCKET)", 0},
    {"help", NULL, "show this help", 'h'},
    {"version", NULL, "show the version", 0},
    {0},
};

const struct command commands[] = {
    {.name = "inbox", .program = TERMINAL,
     .summary = "Review plans in the terminal (the default command)",
     .details = "Press ? there for the keys. Without a terminal, this is 'planlatch list'."},
    {.name = "list", .program = TERMINAL,
     .summary = "List the plans that are waiting, longest wait first",
     .options = {
         {"all", NULL, "list ended plans too, newest first", 'a'},
         FILTER_OPTIONS,
         {"limit", "N", "list at most N (default: all pending, or 100 from history)", 'n'},
         {"cursor", "CURSOR", "go on from where an earlier list ended", 0},
         JSON_OPTION}},
    {.name = "show", .operands = "ID", .least = 1, .most = 1, .program = TERMINAL,
     .summary = "Show a plan, and how it can be answered or how it ended",
     .details = "ID is a whole id, or at least its first four characters. The plan is rendered on a\n"
                "terminal, and is its Markdown source anywhere else.",
     .options = {
         {"diff", NULL, "show what changed since the last revision, beside its comments", 'd'},
         {"source", NULL, "show the Markdown source", 's'},
         JSON_OPTION}},
    {.name = "approve", .operands = "ID", .least = 1, .most = 1, .program = TERMINAL,
     .summary = "Approve a plan",
     .details = "'planlatch show ID' lists the actions that the agent offers and what each grants.\n"
                "With no option this approves as interactive, whatever the agent recommends, and does\n"
                "not ask to defer.\n"
                "Exits 0 once the answer is stored, 2 for a bad ID or answer, 3 if the plan has\n"
                "ended, and 4 with no daemon.",
     .kept_abbreviation = "d",
     .options = {
         {"action", "ACTION", "what happens next (default: interactive)", 0},
         {"auto-approve-edits", NULL, "let edits through; with no --action, this means autopilot", 0},
         {"defer", NULL, "implement in a fresh turn, on the session's own model", 0},
         {"no-defer", NULL, "implement in the planning turn, even if the agent would defer", 0},
         {"edit", NULL, "edit the plan in $EDITOR, and approve the edited text", 'e'},
         {"message", "TEXT", "notes for the agent", 'm'},
         DIGEST_OPTION,
         JSON_OPTION}},
    {.name = "reject", .operands = "ID", .least = 1, .most = 1, .program = TERMINAL,
     .summary = "Reject a plan",
     .details = "With feedback the agent revises its plan. Without, it stops and waits for you.\n"
                "Exits 0 once the answer is stored, 2 for a bad ID or answer, 3 if the plan has\n"
                "ended, and 4 with no daemon.",
     .options = {{"message", "TEXT", "what to change", 'm'}, DIGEST_OPTION, JSON_OPTION}},
    {.name = "watch", .program = TERMINAL,
     .summary = "Print plans and prompt outcomes as they come",
     .details = "Starts with the plans that are waiting, and carries on across daemon restarts.",
     .options = {
         {"notify", NULL, "send desktop notifications, and withdraw them once answered", 0},
         {"exec", "COMMAND", "run it for each new plan or ended prompt, with the record on stdin", 0},
         {"quiet", NULL, "print nothing", 'q'},
         {"json", NULL, "print each notification as a line of JSON", 0}}},
    {.name = "prompts", .program = TERMINAL,
     .summary = "List prompts that ended before any model call, newest first",
     .options = {
         {"session", "ID", "only prompts from this agent session", 0},
         {"limit", "N", "list at most N (default: 100)", 'n'},
         JSON_OPTION}},
    {.name = "status", .program = TERMINAL,
     .summary = "Say whether the daemon is running, and how much is waiting",
     .options = {{"count", NULL, "print just the number of pending plans, for a status bar", 'c'},
                 JSON_OPTION}},
    {.name = "web", .program = "planlatch-web",
     .summary = "Serve the review page on this machine, and print its address",
     .details = "The address holds a secret token: whoever has it can approve plans.",
     .options = {{"port", "N", "listen on this port (default: any free one)", 'p'}}},
    {.name = "export", .program = TERMINAL,
     .summary = "Print history as JSON Lines, whole records, newest first",
     .options = {FILTER_OPTIONS, {"prompts", NULL, "export prompt outcomes, not plans", 0},
                 {"json", NULL, "accepted for symmetry: the output is always JSON", 0}}},
    {.name = "delete", .operands = "[ID...]", .most = -1, .program = TERMINAL,
     .summary = "Delete ended plans from history, for good",
     .details = "--before also deletes prompt outcomes. It keeps any answer that its agent has not\n"
                "collected yet; name such a plan to delete it.",
     .options = {{"before", "DATE", "all that ended before DATE: 2026-01-31, 30d, now", 0},
                 JSON_OPTION}},
    {.name = "request", .operands = "[FILE]", .most = 1, .program = AGENTS,
     .summary = "Ask for approval of a plan from a script, and wait",
     .details = "Reads Markdown from FILE or standard input, and prints the result as JSON.\n"
                "Exits 0 if approved to implement, 1 if rejected, 2 for bad usage or input, 3 if the\n"
                "plan ended with no answer, 4 with no daemon, and 5 if approved as exit_only.",
     .options = {
         {"id", "ID", "the plan's id; give it again to get the same plan's result", 0},
         {"session", "ID", "plans of one session are revisions of one another", 0},
         {"summary", "TEXT", "the title (default: the plan's first heading)", 0},
         {"timeout", "SECONDS", "let the plan expire after this long", 0},
         {"agent", "NAME", "who is asking (default: script)", 0},
         {"can-edit", NULL, "accept an edited plan, which comes back as editedPlan", 0},
         {"json", NULL, "accepted for symmetry: the result is always JSON", 0}}},
    {.name = "hook", .operands = "AGENT", .least = 1, .most = 1, .program = AGENTS,
     .run_by_agents = true,
     .summary = "Be an agent's hook",
     .details = "The agent runs this itself. If anything is wrong it prints nothing and exits 0, and\n"
                "the agent asks in its own terminal. Set PLANLATCH_DEBUG=1 to see why on stderr.",
     .options = {{"print-settings", NULL, "print the JSON for the agent's settings", 0}}},
    {.name = "run", .operands = "-- COMMAND...", .least = 1, .most = -1, .program = AGENTS,
     .ends_options_at_operand = true,
     .summary = "Sit in the stream-json pipe between a host and Claude Code",
     .details = "Takes plan requests to the inbox and reports prompt outcomes. Everything else passes\n"
                "unchanged, as do signals and the exit status. With no daemon, the host is asked.",
     .options = {{"plan-model", "MODEL", "plan on this model, which also allows --defer", 0}}},
    {.name = "tap", .program = AGENTS,
     .summary = "Copy stream-json from stdin to stdout, reporting prompt outcomes"},
    {.name = "setup", .operands = "[AGENT...]", .most = -1, .program = SETUP,
     .summary = "Start the service, and connect the agents that are installed",
     .details = "Other settings stay as they are, and each changed file has a backup beside it.\n"
                "It is safe to run again.",
     .options = {
         {"dry-run", NULL, "show what would change, and change nothing", 'n'},
         {"remove", NULL, "undo it", 0},
         {"no-service", NULL, "leave systemd alone, as on a machine with no daemon", 0}}},
    {.name = "doctor", .program = SETUP,
     .summary = "Check every link from agent to daemon, and say how to mend it",
     .details = "Exits 1 if anything is broken."},
    {.name = "complete", .most = -1, .program = TERMINAL},
    {0},
};
// clang-format on
