/* Claude Code's transcript is written in batches, which may end in the middle of a message. */
#include "tests/unit/support.h"

#include "clients/agents/claude-code/transcript.h"

#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CALL(id, stop)                                                                             \
    "{\"message\":{\"stop_reason\":" stop ",\"content\":[{\"type\":\"tool_use\",\"id\":\"" id      \
    "\"}]}}\n"
#define ENDED "\"tool_use\""

static const struct {
    const char *written, *next_batch;
    bool may_have_calls;
} transcripts[] = {
    {CALL("before", ENDED) CALL("plan", ENDED), "", false},
    {CALL("plan", ENDED) CALL("after", ENDED), "", true},
    {CALL("plan", "null"), CALL("after", ENDED), true},
    {CALL("plan", "null"), "", false},
    {"", CALL("plan", ENDED), false},
    {CALL("before", ENDED), "", true},
};

START_TEST(a_call_is_the_last_only_if_the_transcript_shows_it) {
    int file = memfd_create("transcript", 0);
    dprintf(file, "%s", transcripts[_i].written);
    pid_t writer = fork();
    if (writer == 0) {
        poll(NULL, 0, 100);
        dprintf(file, "%s", transcripts[_i].next_batch);
        _exit(0);
    }
    const json_t *event = parsed("{'transcript_path':'/proc/self/fd/%d'}", file);
    ck_assert(transcript_may_have_calls_after(event, "plan") == transcripts[_i].may_have_calls);
    waitpid(writer, NULL, 0);
    close(file);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, a_call_is_the_last_only_if_the_transcript_shows_it, transcripts);
}
