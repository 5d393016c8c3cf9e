#include "hosted.h"

#include "clients/agents/claude-code/turns/outcomes.h"
#include "clients/agents/kit/proxy/proxy.h"
#include "frames.h"

struct tap {
    const char *socket;
    json_t *outcomes; /* frames to report, once they have been passed on */
};

static bool note_outcome(void *context, struct planlatch_text line, bool held) {
    (void)held;
    const struct tap *tap = context;
    json_array_append_new(tap->outcomes, claude_outcome_frame(line));
    return true;
}

static void report_outcomes(void *context) {
    const struct tap *tap = context;
    frames_report_outcomes(tap->socket, tap->outcomes);
}

int claude_tap(const char *socket) {
    static const struct proxy_adapter adapter = {.before_wait = report_outcomes};
    json_auto_t *outcomes = json_array();
    struct tap tap = {socket, outcomes};
    struct proxy proxy = {.adapter = &adapter,
                          .context = &tap,
                          .to_host.owner = {.context = &tap, .line = note_outcome}};
    return proxy_tap(&proxy);
}
