/* The input as a transcript, and each of its lines as a hook event and as an entry. With no answer
 * from a person, no series of them may make a hook allow anything. */
#include "fuzz.h"

#include "clients/agents/claude-code/calls/call_step.h"
#include "clients/agents/claude-code/calls/tool_ask.h"
#include "clients/agents/claude-code/plans/plan_step.h"
#include "clients/agents/claude-code/turns/transcript.h"
#include "clients/agents/claude-code/turns/turn_step.h"
#include "clients/agents/kit/hooks/line_tail.h"
#include "clients/base/system/file.h"
#include "proto/fields.h"

#include <string.h>
#include <sys/mman.h>

static void step_plan(struct plan *plan, const json_t *event, int64_t now) {
    struct plan_order order = plan_step(plan, (struct plan_event){PLAN_HOOK, now, .json = event});
    const json_t *output = json_object_get(order.reply, "hookSpecificOutput");
    REQUIRE(!output || fields_is(output, "permissionDecision", "deny"));
    REQUIRE(order.ending <= PLAN_ITEM_WITHDRAWN);
    json_decref(order.reply);
    json_decref(order.elsewhere);
}

static void step_call(const json_t *request, const json_t *event) {
    struct call call = {.request = request};
    struct call_order order = call_step(&call, (struct call_event){CALL_HOOK, .json = event});
    REQUIRE(order.task == CALL_WAIT || order.task == CALL_MOVED_ON);
    json_decref(order.elsewhere);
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
    AUTO_LINE_TAIL struct line_tail transcript = line_tail_at_end(path);
    json_auto_t *events = json_array();
    for (struct planlatch_text rest = fuzz_text(data, size); rest.length;) {
        REQUIRE(file_write_fd(file, fuzz_next_piece(&rest, size)));
        while (json_array_append_new(events, line_tail_next(&transcript, "{")) == 0)
            continue;
    }
    CLEANUP(plan_deinit) struct plan plan = {0};
    CLEANUP(turn_deinit) struct turn turn = {0};
    size_t i;
    json_t *event;
    json_array_foreach (events, i, event) {
        int64_t now = 100 * (int64_t)(i + 1);
        turn_take_hook(&turn, event, now);
        json_decref(turn_take_entry(&turn, event, now));
        turn_take_status(&turn, i % 2, now);
        step_plan(&plan, event, now);
        step_call(json_array_get(events, 0), event);
        check_tool_ask(event);
    }
    json_auto_t *last = json_pack("{ss ss}", "transcript_path", path, "tool_use_id", "t");
    transcript_call_follows_plan(last);
    return 0;
}
