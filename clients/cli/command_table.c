#include "command_table.h"

#include <string.h>

static const struct command_program of_agents = {"planlatch", NULL};
static const struct command_program of_setup = {"planlatch-setup", NULL};
static const struct command_program of_terminal = {"planlatch-terminal", TERMINAL_PACKAGES};
static const struct command_program of_watch = {"planlatch-watch",
                                                TERMINAL_PACKAGES " " NOTIFY_PACKAGES};
static const struct command_program of_web = {"planlatch-web", WEB_PACKAGES};
static const struct command_program of_fleet = {"planlatch-fleet", FLEET_PACKAGES};

// clang-format off
#define DIGEST_OPTION {"digest", "DIGEST", "answer only if the item has this digest, as 'planlatch show' prints it", 0}
#define ANSWER_STATUSES \
    "Exits 0 once the answer is stored, 2 for a bad ID or answer, 3 if the item has\n" \
    "ended, and 4 with no daemon."
#define SEVERAL "With several, none is sent unless all can be. ID@DIGEST names each one's text.\n"
#define JSON_OPTION {"json", NULL, "print JSON", 0}

#define KIND_OPTION {"kind", "KIND", "plan, question, permission, turn or all (default for scripts: plan)", 0}
#define FILTER_OPTIONS \
    {"state", "STATE", "only pending, answered, cancelled, superseded, expired or abandoned", 0}, \
    KIND_OPTION, \
    {"project", "NAME", "only from a repository or folder of this name, or from under this path", 0}, \
    {"branch", "NAME", "only from this branch", 0}, \
    {"host", "NAME", "only from this host", 0}, \
    {"agent", "NAME", "only from this agent", 0}, \
    {"session", "ID", "only from this agent session", 0}, \
    {"since", "DATE", "only from DATE on: 2026-01-31, yesterday, 12h, 7d", 0}, \
    {"until", "DATE", "only up to and including DATE", 0}, \
    {"search", "WORDS", "only those whose title, text, prompt, origin or feedback has every word", 's'}

const struct command_option common_options[] = {
    {"socket", "PATH", "the daemon's socket (default: $PLANLATCH_SOCKET)", 0},
    {"help", NULL, "show this help", 'h'},
    {"version", NULL, "show the version", 0},
    {0},
};

const struct command commands[] = {
    {.name = "inbox", .operands = "[ID]", .most = 1, .program = &of_terminal,
     .summary = "Answer your agents in the terminal (the default command)",
     .details = "With an ID it starts on that item. Press ? there for the keys. Without a terminal,\n"
                "this is 'planlatch list' or 'planlatch show'.",
     .options = {{"popup", NULL, "quit on a jump, so that a tmux popup closes", 0}}},
    {.name = "list", .program = &of_terminal,
     .summary = "List what blocks an agent, then failed turns, then finished ones",
     .details = "The longest wait comes first in each group. The table has every kind of item. --json\n"
                "has plans alone, unless you give --kind, and turns only with --kind turn.",
     .kept_abbreviation = {"h", "help"},
     .options = {
         {"all", NULL, "list ended items too, newest first", 'a'},
         FILTER_OPTIONS,
         {"limit", "N", "list at most N (default: all pending, or 100 from history)", 'n'},
         {"cursor", "CURSOR", "go on from where an earlier list ended", 0},
         JSON_OPTION}},
    {.name = "show", .operands = "ID", .least = 1, .most = 1, .program = &of_terminal,
     .summary = "Show an item or a session, and what you can do with it",
     .details = "ID is a whole id, or at least its first four characters. A plan or a turn's message is\n"
                "rendered on a terminal, and is its Markdown source anywhere else.\n"
                "Off a terminal, a turn's --diff is a patch for 'git apply', and what it leaves out is\n"
                "named on stderr. That exits 1 if the turn has no diff, and 3 if it has ended.",
     .options = {
         {"diff", NULL, "show a turn's work, or what changed since a plan's last revision", 'd'},
         {"turn", NULL, "show the diff of the last turn alone", 0},
         {"source", NULL, "show the Markdown source", 's'},
         JSON_OPTION}},
    {.name = "approve", .operands = "ID...", .least = 1, .most = -1, .program = &of_terminal,
     .summary = "Approve a plan, or allow what a permission prompt asks",
     .details = "'planlatch show ID' lists the actions that the agent offers and what each grants.\n"
                "With no option this approves as interactive, whatever the agent recommends, and does\n"
                "not ask to defer. It allows a permission prompt once.\n"
                SEVERAL
                ANSWER_STATUSES,
     .kept_abbreviation = {"d", "defer"},
     .options = {
         {"action", "ACTION", "what happens next (default: interactive)", 0},
         {"auto-approve-edits", NULL, "let edits through; with no --action, this means autopilot", 0},
         {"defer", NULL, "implement in a fresh turn, on the session's own model", 0},
         {"no-defer", NULL, "implement in the planning turn, even if the agent would defer", 0},
         {"edit", NULL, "edit the plan in $EDITOR, and approve the edited text", 'e'},
         {"keep-mode", NULL, "go on in the mode that the session had before it planned", 0},
         {"message", "TEXT", "notes for the agent", 'm'},
         {"option", "ID", "of a permission prompt: take this wider grant", 0},
         DIGEST_OPTION,
         JSON_OPTION}},
    {.name = "reject", .operands = "ID...", .least = 1, .most = -1, .program = &of_terminal,
     .summary = "Reject a plan, deny a permission prompt, or decline a question",
     .details = "With feedback the agent revises its plan. Without, it stops and waits for you.\n"
                SEVERAL
                ANSWER_STATUSES,
     .options = {{"message", "TEXT", "what to change", 'm'}, DIGEST_OPTION, JSON_OPTION}},
    {.name = "answer", .operands = "ID VALUE...", .least = 2, .most = -1, .program = &of_terminal,
     .summary = "Answer a question",
     .details = "Give one VALUE for each of its parts: an option's label, several labels with commas\n"
                "between them, or your own words where it takes those.\n"
                ANSWER_STATUSES,
     .options = {DIGEST_OPTION, JSON_OPTION}},
    {.name = "reply", .operands = "ID...", .least = 1, .most = -1, .program = &of_terminal,
     .summary = "Send the next message to an agent whose turn has ended",
     .details = "ID is a turn, or an idle session, even one whose turn was dismissed.\n"
                "A comment's PATH is as 'planlatch show' lists it, or from the current folder. Its lines\n"
                "are the new file's, or the old one's as in cart.c:old12-14:TEXT. No draft is sent.\n"
                SEVERAL
                "Exits 0 once the reply is sent, and says whether the agent has confirmed it. Exits 1\n"
                "if it did not arrive, 2 for a bad ID or text, 3 if the turn has ended, and 4 with no\n"
                "daemon.",
     .repeated_option = "comment",
     .options = {{"message", "TEXT", "the reply, exactly as it is to arrive; - reads standard input", 'm'},
                 {"file", "FILE", "read the reply from this file", 'f'},
                 {"comment", "COMMENT", "PATH:LINE[-LINE]:TEXT, on the work; give it once for each", 'c'},
                 {"turn", NULL, "old lines are those before the last turn, as in 'show --turn'", 0},
                 {"dry-run", NULL, "print the whole message, and send nothing", 'n'},
                 DIGEST_OPTION, JSON_OPTION}},
    {.name = "dismiss", .operands = "[ID...]", .most = -1, .program = &of_terminal,
     .summary = "Take turns out of the inbox, and tell their agents nothing",
     .details = "ID is a turn, or its session. An idle session still takes a reply afterwards.",
     .options = {{"finished", NULL, "all that finished or were stopped; failures stay", 0},
                 DIGEST_OPTION, JSON_OPTION}},
    {.name = "stop", .operands = "SESSION", .least = 1, .most = 1, .program = &of_terminal,
     .summary = "End a session's turn, and leave its agent running",
     .details = "SESSION is an id from 'planlatch sessions'. This says if a command goes on running.\n"
                "Exits 2 if the agent cannot be stopped from here, and 3 if it has no turn under way."},
    {.name = "hand-back", .operands = "ID", .least = 1, .most = 1, .program = &of_terminal,
     .summary = "Take an item out of the inbox, so that its agent asks in its own dialog",
     .details = "This is for an agent that shows no dialog while planlatch waits.\n"
                "Exits 3 if the item has ended."},
    {.name = "jump", .operands = "[ID]", .most = 1, .program = &of_terminal,
     .summary = "Go to the tmux pane of an item or a session",
     .details = "Exits 1 if there is no such pane on this machine.",
     .options = {{"next", NULL, "go to the longest wait; run it again there to move on", 0}}},
    {.name = "sessions", .program = &of_terminal,
     .summary = "List the sessions, with their ids and what each is doing",
     .kept_abbreviation = {"se", "seen"},
     .options = {{"search", "WORDS", "only those whose message, prompt, activity or origin has every word", 's'},
                 {"seen", NULL, "then mark those that were listed as seen; this dismisses nothing", 0},
                 JSON_OPTION}},
    {.name = "start", .operands = "AGENT PROMPT", .least = 2, .most = 2, .program = &of_terminal,
     .summary = "Start an agent with a prompt, in a new tmux window",
     .details = "A worktree goes beside the repository, as REPOSITORY-BRANCH. Put -- before a PROMPT\n"
                "that starts with -. Exits 1 if tmux or the agent fails.",
     .options = {{"in", "DIR", "work in this folder (default: the current one)", 0},
                 {"worktree", "BRANCH", "work in a new git worktree, on this branch", 0}}},
    {.name = "resume", .operands = "ID [PROMPT]", .least = 1, .most = 2, .program = &of_terminal,
     .summary = "Resume a session whose agent has died, in a new tmux window",
     .details = "ID is its last turn, which is dismissed. Exits 1 if tmux or the agent fails, and 3 if\n"
                "the session is running again already."},
    {.name = "watch", .program = &of_watch,
     .summary = "Print what agents ask, failed turns and prompt outcomes, as they come",
     .details = "Starts with what is waiting, and carries on across daemon restarts. --exec and --json\n"
                "get plans alone, unless you give --kind, and turns only with --kind turn. A push names\n"
                "only the agent, the project, its worktree and the kind, unless you give --titles.",
     .kept_abbreviation = {"n", "notify"},
     .options = {
         {"notify", NULL, "send desktop notifications, and withdraw them once answered", 0},
         {"ntfy", "URL", "push to this ntfy topic; @FILE reads it, and a token, from a file", 0},
         {"delay", "SECONDS", "push only what has waited this long (default: 5)", 0},
         {"remind", "SECONDS", "push again at this interval, while it waits", 0},
         {"titles", NULL, "put titles in a push", 0},
         {"exec", "COMMAND", "run it for each new item or ended prompt, with the record on stdin", 0},
         KIND_OPTION,
         {"finished", NULL, "also tell of each turn that finishes or is stopped", 0},
         {"quiet", NULL, "print nothing", 'q'},
         {"json", NULL, "print each notification as a line of JSON", 0}}},
    {.name = "prompts", .program = &of_terminal,
     .summary = "List prompts that ended before any model call, newest first",
     .options = {
         {"session", "ID", "only prompts from this agent session", 0},
         {"limit", "N", "list at most N (default: 100)", 'n'},
         JSON_OPTION}},
    {.name = "status", .program = &of_terminal,
     .summary = "Say how much is waiting, and whether the daemon is running",
     .options = {{"count", NULL, "print just how much waits for a person, for a status bar", 'c'},
                 {"line", NULL, "print one line for a status bar: 2 waiting, 1 failed, 3 finished", 0},
                 JSON_OPTION}},
    {.name = "web", .program = &of_web,
     .summary = "Serve the review page on this machine, and print its address",
     .details = "The address holds a secret token: whoever has it can approve plans. Open it once in\n"
                "a browser. From then on, the address without the token works there.",
     .options = {
         {"port", "N", "listen on this port (default: the last one, at first 7420; 0: any)", 'p'},
         {"url", "URL", "serve paired devices too, through a proxy (default: $PLANLATCH_URL)", 0},
         {"proxy-socket", "PATH", "serve that proxy on a Unix socket, and not on the port", 0},
         {"link", NULL, "print the address of the page that is being served, and exit", 0}}},
    {.name = "pair", .operands = "[NAME]", .most = 1, .program = &of_web,
     .summary = "Show a QR code that pairs a phone with the review page",
     .details = "It needs 'planlatch web --url'. The link works once, for five minutes."},
    {.name = "devices", .program = &of_web,
     .summary = "List the paired devices, or revoke one",
     .options = {{"revoke", "NAME", "cut this device off at once", 0}, JSON_OPTION}},
    {.name = "fleet", .operands = "share|review|key|accept|account", .least = 1, .most = -1, .program = &of_fleet,
     .summary = "Join many machines in one inbox, through a NATS server",
     .details = "  share    offer this machine's items, and apply the answers of trusted reviewers\n"
                "  review   bring every machine's items into this inbox\n"
                "  key      print this reviewer's public key, which is made on first use\n"
                "  accept   take the key that follows as that of the machine --name, once it is rebuilt\n"
                "  account  print a user for the server's configuration, with a new password",
     .repeated_option = "trust",
     .options = {
         {"server", "URL", "the server; several with commas between (default: $NATS_URL)", 0},
         {"name", "NAME", "of the machine (default: its host name), the reviewer, or the account", 0},
         {"trust", "KEY", "for share: a reviewer's key; more keys may follow", 0},
         {"creds", "FILE", "a NATS credentials file (default: $NATS_CREDS)", 0},
         {"ca", "FILE", "use TLS, and trust these certificates (default: $NATS_CA)", 0},
         {"reviewer", NULL, "for account: a reviewer's, not a machine's", 0}}},
    {.name = "export", .program = &of_terminal,
     .summary = "Print history as JSON Lines, whole records, newest first",
     .kept_abbreviation = {"h", "help"},
     .options = {FILTER_OPTIONS, {"prompts", NULL, "export prompt outcomes, not plans", 0},
                 {"json", NULL, "accepted for symmetry: the output is always JSON", 0}}},
    {.name = "delete", .operands = "[ID...]", .most = -1, .program = &of_terminal,
     .summary = "Delete ended items or blocked prompts from history, for good",
     .details = "--before also deletes prompt outcomes. It keeps any answer that its agent has not\n"
                "collected yet; name such an item to delete it.",
     .options = {{"before", "DATE", "all that ended before DATE: 2026-01-31, 30d, now", 0},
                 {"prompt", "ID", "the blocked prompt with this id", 0}, JSON_OPTION}},
    {.name = "request", .operands = "[FILE]", .most = 1, .program = &of_agents,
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
    {.name = "ask", .operands = "TEXT", .least = 1, .most = 1, .program = &of_agents,
     .summary = "Ask a question from a script, wait, and print the answer",
     .details = "With no --option the answer is free text. Several labels are printed a line each.\n"
                "Exits 0 if answered, 1 if declined, 2 for bad usage or input, 3 if the question\n"
                "ended with no answer, and 4 with no daemon.",
     .repeated_option = "option",
     .options = {
         {"option", "LABEL", "offer this answer; give it once for each", 0},
         {"multiple", NULL, "take several of the options", 0},
         {"free-text", NULL, "take the person's own words beside the options", 0},
         {"id", "ID", "the question's id; give it again to get the same question's answer", 0},
         {"session", "ID", "the session that is listed as waiting", 0},
         {"timeout", "SECONDS", "let the question expire after this long", 0},
         {"agent", "NAME", "who is asking (default: script)", 0},
         {"json", NULL, "print the whole result as JSON", 0}}},
    {.name = "hook", .operands = "AGENT", .least = 1, .most = 1, .program = &of_agents,
     .run_by_agents = true,
     .summary = "Be an agent's hook",
     .details = "The agent runs this itself. If anything is wrong it prints nothing and exits 0, and\n"
                "the agent asks in its own terminal. Set PLANLATCH_DEBUG=1 to see why on stderr.",
     .options = {{"print-settings", NULL, "print the JSON for the agent's settings", 0}}},
    {.name = "run", .operands = "-- COMMAND...", .least = 1, .most = -1, .program = &of_agents,
     .ends_options_at_operand = true,
     .summary = "Sit in the stream-json pipe between a host and Claude Code",
     .details = "Takes plan requests to the inbox and reports prompt outcomes. Everything else passes\n"
                "unchanged, as do signals and the exit status. A plan that the inbox cannot take is\n"
                "refused, with the reason.",
     .options = {{"plan-model", "MODEL", "plan on this model, which also allows --defer", 0},
                 {"ask-host", NULL, "give such a plan to the host, which asks a person", 0},
                 {"replies", NULL, "take replies, though the host may show them badly", 0}}},
    {.name = "acp", .operands = "-- COMMAND...", .least = 1, .most = -1, .program = &of_agents,
     .ends_options_at_operand = true,
     .summary = "Stand between an editor and an ACP agent",
     .details = "Put this in front of the agent's command in the editor's settings. Its plans, questions\n"
                "and permission prompts then reach the inbox too, and the first answer wins.",
     .options = {{"replies", NULL, "take replies, though the editor may show them badly", 0}}},
    {.name = "tap", .program = &of_agents,
     .summary = "Copy stream-json from stdin to stdout, reporting prompt outcomes"},
    {.name = "setup", .operands = "[AGENT...]", .most = -1, .program = &of_setup,
     .takes_proxies = true,
     .summary = "Start the service, and connect the agents that are installed",
     .details = "Other settings stay as they are, and each changed file has a backup beside it.\n"
                "It is safe to run again.",
     .kept_abbreviation = {"re", "remove"},
     .options = {
         {"dry-run", NULL, "show what would change, and change nothing", 'n'},
         {"remove", NULL, "undo it", 0},
         {"permissions", NULL, "also connect permission prompts where the agent asks for consent", 0},
         {"replies", NULL, "for gemini: take replies, though its terminal may show them badly", 0},
         {"no-service", NULL, "leave systemd alone, as on a machine with no daemon", 0}}},
    {.name = "doctor", .program = &of_setup,
     .summary = "Check every link from agent to daemon, and say how to mend it",
     .details = "Exits 1 if anything is broken."},
    /* With no summary, these are not listed. `start` runs the first, and the shells the second. */
    {.name = "window", .operands = "ADDRESS", .least = 1, .most = 1, .program = &of_agents},
    {.name = "complete", .most = -1, .program = &of_terminal},
    {0},
};
// clang-format on

const struct command *command_named(const char *name) {
    for (const struct command *command = commands; command->name; command++)
        if (strcasecmp(command->name, name) == 0)
            return command;
    return NULL;
}

bool command_takes(const struct command *command, const char *operand) {
    return command->operands && strstr(command->operands, operand);
}
