#include "hosted.h"

#include "clients/agents/claude-code/outcomes.h"
#include "stream.h"

static bool note_outcome(void *context, struct planlatch_text line, bool held) {
    (void)held;
    json_array_append_new(context, claude_outcome_frame(line));
    return true;
}

int claude_tap(const char *socket) {
    json_auto_t *outcomes = json_array();
    CLEANUP(stream_deinit)
    struct stream stream =
        stream_of(STDIN_FILENO, STDOUT_FILENO,
                  (struct stream_owner){.context = outcomes, .line = note_outcome});
    while (stream.to >= 0) {
        if (!stream_pump(&stream)) {
            struct pollfd ready = stream_pollfd(&stream);
            poll(&ready, 1, -1);
        }
        claude_report_outcomes(socket, outcomes);
    }
    return stream.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
