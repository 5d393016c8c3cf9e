#include "tests/unit/support.h"

#include "clients/agents/claude-code/turns/transcript.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define CALL(message, name, id)                                                                    \
    "{\"message\":{\"id\":\"" message "\",\"content\":[{\"type\":\"tool_use\",\"name\":\"" name    \
    "\",\"id\":\"" id "\"}]}}\n"
#define PLAN(message) CALL(message, "ExitPlanMode", "plan")

static const struct {
    const char *written;
    bool follows;
} transcripts[] = {
    {PLAN("1") CALL("1", "Bash", "other") CALL("1", "Bash", "call"), true},
    {PLAN("1") CALL("2", "Bash", "call"), false},
    {CALL("1", "Bash", "call") PLAN("1"), false},
    {PLAN("1"), false},
    {"", false},
};

START_TEST(a_call_follows_a_plan_only_in_the_same_message) {
    int file = memfd_create("transcript", 0);
    dprintf(file, "%s", transcripts[_i].written);
    const json_t *event =
        parsed("{'transcript_path':'/proc/self/fd/%d','tool_use_id':'call'}", file);
    ck_assert(transcript_call_follows_plan(event) == transcripts[_i].follows);
    close(file);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_call_follows_a_plan_only_in_the_same_message, transcripts);
}
