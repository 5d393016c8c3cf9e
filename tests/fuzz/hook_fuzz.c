/* The input as a transcript, and each of its lines as a hook event. With no daemon, no series of
 * events may make a hook print anything. */
#include "fuzz.h"

#include "clients/agents/claude-code/events.h"
#include "clients/agents/claude-code/ledger.h"
#include "clients/agents/claude-code/notes.h"
#include "clients/agents/claude-code/outcomes.h"
#include "clients/agents/claude-code/session_watch.h"
#include "clients/agents/claude-code/tool_ask.h"
#include "clients/agents/claude-code/transcript.h"
#include "clients/base/file.h"
#include "proto/fields.h"

#include <string.h>
#include <sys/mman.h>

/* tests/fuzz/run starts each target in a scratch folder. */
#define NO_DAEMON "absent.sock"

static void handle(json_t *event) {
    for (const struct hook_event *known = claude_hook_events; known->name; known++) {
        struct hook_call call = {.socket = NO_DAEMON, .event = event};
        struct planlatch_error error;
        /* One only forks, to read the transcript as is done below. The other waits for a daemon
         * without limit, unless it serves a subagent. */
        bool stays =
            strcmp(known->name, "UserPromptSubmit") == 0 ||
            (strcmp(known->name, "PermissionRequest") == 0 && !fields_peek(event, "agent_id").data);
        if (!stays && fields_is(event, "hook_event_name", known->name))
            known->handle(&call, &error);
        REQUIRE(!call.output);
    }
}

/* Whatever the call, a refusal denies it, and allowing it once grants nothing. */
static void check_tool_ask(const json_t *event) {
    json_decref(tool_ask_params(event));
    json_auto_t *refusal = tool_ask_refusal(event);
    json_auto_t *denial = tool_ask_decision(event, refusal);
    REQUIRE(fields_is(denial, "behavior", "deny"));
    json_auto_t *once = json_pack("{sb}", "allowed", true);
    json_auto_t *allowed = tool_ask_decision(event, once);
    REQUIRE(!json_object_get(allowed, "updatedPermissions"));
    json_auto_t *ran = json_pack("{sb sO}", "ran", true, "answers", event);
    json_decref(tool_ask_answer_in(event, ran));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_CLOSE int file = memfd_create("transcript", 0);
    AUTO_FREE char *path = alloc_format("/proc/self/fd/%d", file);
    json_auto_t *start = json_pack("{ss}", "transcript_path", path);
    AUTO_LINE_TAIL struct line_tail transcript = transcript_from_end(start);
    json_auto_t *events = json_array();
    for (struct planlatch_text rest = fuzz_text(data, size); rest.length;) {
        REQUIRE(file_write_fd(file, fuzz_next_piece(&rest, size)));
        while (json_array_append_new(events, line_tail_next(&transcript, "{")) == 0)
            continue;
    }
    size_t i;
    json_t *event;
    json_array_foreach (events, i, event) {
        json_object_update(event, start);
        claude_report_outcome(NO_DAEMON, event, (struct planlatch_text){0});
        notes_take(event);
        check_tool_ask(event);
        handle(event);
    }
    json_array_foreach (events, i, event) {
        session_watch_end(event);
        AUTO_LEDGER struct ledger ledger = {0};
        if (ledger_open(&ledger, event, false, NULL))
            ledger_remove(&ledger);
    }
    return 0;
}
