/* The UserPromptSubmit hook. If another hook ends the prompt, no event follows and only the
 * transcript says so. So this leaves a process that reads the transcript until it is clear what
 * became of the prompt, and returns at once itself. */
#include "events.h"
#include "outcomes.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"
#include "review.h"
#include "transcript.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>

#define LOOK_EVERY_MS 100
#define AFTERMATH_MS 400       /* a kept prompt is written just before its outcome */
#define LONGEST_MS 660000      /* past the default timeout of the other hooks */
#define NO_TRANSCRIPT_MS 60000 /* the session may keep none */

struct prompt {
    struct planlatch_text id;
    int64_t submitted_at;
    pid_t claude;
};

static bool shows_prompt_went_on(const json_t *entry, const struct prompt *prompt) {
    struct planlatch_text type = fields_peek(entry, "type");
    int64_t written_at;
    /* The transcript is written in batches, so the last turn's reply may still be arriving. */
    if (planlatch_text_is(type, "assistant"))
        return planlatch_time_parse(fields_peek(entry, "timestamp").data, &written_at) &&
               written_at > prompt->submitted_at;
    return planlatch_text_is(type, "user") &&
           planlatch_text_equal(fields_peek(entry, "promptId"), prompt->id);
}

static void watch(const char *socket, struct transcript *transcript, const struct prompt *prompt) {
    int64_t deadline = deadline_in(LONGEST_MS), transcript_due = deadline_in(NO_TRANSCRIPT_MS);
    for (bool last_look = false; !last_look;) {
        poll(NULL, 0, LOOK_EVERY_MS);
        last_look = deadline_left(deadline) == 0 ||
                    (kill(prompt->claude, 0) < 0 && errno == ESRCH) ||
                    (!transcript->offset && deadline_left(transcript_due) == 0);
        for (json_t *entry; (entry = transcript_next(transcript, "\"uuid\"")); json_decref(entry)) {
            bool settled =
                claude_report_outcome(socket, entry) || shows_prompt_went_on(entry, prompt);
            if (settled && deadline_left(deadline) > AFTERMATH_MS)
                deadline = deadline_in(AFTERMATH_MS);
        }
    }
}

/* Claude waits until a hook's output is closed, and may signal its process group. */
static void detach(void) {
    setsid();
    AUTO_CLOSE int nothing = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
}

bool claude_on_user_prompt_submit(struct hook_call *call, struct planlatch_error *error) {
    /* Taken before this hook returns, and so before Claude can write the outcome. */
    AUTO_TRANSCRIPT struct transcript transcript = transcript_from_end(call->event);
    const char *claude = getenv("CLAUDE_PID");
    struct prompt prompt = {fields_peek(call->event, "prompt_id"), planlatch_time_now(),
                            claude ? (pid_t)strtol(claude, NULL, 10) : getppid()};
    if (!transcript.path || getenv(CLAUDE_HOSTED_VARIABLE))
        return true;
    pid_t child = fork();
    if (child == 0) {
        detach();
        watch(call->socket, &transcript, &prompt);
    }
    return child >= 0 || planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "fork: %s", strerror(errno));
}
