#include "wording.h"

#include "proto/comment.h"
#include "proto/ids.h"
#include "proto/support/alloc.h"
#include "safe_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

#define LABEL_BYTES_MAX 1024

char *word_short_id(struct planlatch_text request_id) {
    if (id_is_shortened(request_id))
        request_id.length = ID_SHORT_LENGTH;
    return safe_line(request_id);
}

bool word_is_shell_safe(const char *id) {
    for (const char *byte = id; *byte; byte++)
        if (!isalnum((unsigned char)*byte) && !strchr("._-", *byte))
            return false;
    return id[0] != '-';
}

char *word_for_shell(struct planlatch_text text) {
    AUTO_FREE char *safe = safe_line(text);
    if (word_is_shell_safe(safe))
        return TAKE(safe);
    struct buffer out = {0};
    for (const char *rest = safe; *rest;) {
        /* A backslash stays outside of the quotes too, since fish reads it there. */
        int length = (int)strcspn(rest, "'\\");
        if (length)
            buffer_add_format(&out, "'%.*s'", length, rest);
        else
            buffer_add_format(&out, "\\%c", *rest);
        rest += length ? length : 1;
    }
    return buffer_take(&out);
}

char *word_or_dash(struct planlatch_text text) {
    if (text.length <= LABEL_BYTES_MAX)
        return safe_line(text.length ? text : planlatch_text_of("-"));
    for (text.length = LABEL_BYTES_MAX; text.length && (text.data[text.length] & 0xC0) == 0x80;)
        text.length--;
    AUTO_FREE char *start = safe_line(text);
    return alloc_format("%s…", start);
}

char *word_project(struct planlatch_text cwd) {
    while (cwd.length > 1 && cwd.data[cwd.length - 1] == '/')
        cwd.length--;
    const char *slash = cwd.length > 1 ? memrchr(cwd.data, '/', cwd.length) : NULL;
    if (slash)
        cwd = (struct planlatch_text){slash + 1, cwd.length - (size_t)(slash + 1 - cwd.data)};
    return word_or_dash(cwd);
}

char *word_age(int64_t since, int64_t now) {
    static const struct {
        int64_t seconds;
        char letter;
    } units[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}};
    int64_t seconds = now > since ? (now - since) / 1000 : 0;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && seconds < units[unit].seconds)
        unit++;
    return alloc_format("%" PRId64 "%c", seconds / units[unit].seconds, units[unit].letter);
}

char *word_local_time(int64_t time) {
    char text[48] = "";
    struct tm local;
    if (localtime_r(&(time_t){time / 1000}, &local))
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &local);
    return alloc_format("%s", text);
}

const char *word_state(const struct planlatch_plan *plan) {
    if (plan->was_answered_elsewhere)
        return plan->answered_elsewhere.approved ? "approved in agent" : "rejected in agent";
    if (plan->state != PLANLATCH_STATE_ANSWERED)
        return planlatch_state_name(plan->state);
    if (plan->applied == PLANLATCH_FALSE)
        return "not applied";
    return plan->response.approved ? "approved" : "rejected";
}

enum tone word_state_tone(const struct planlatch_plan *plan) {
    if (plan->state == PLANLATCH_STATE_PENDING)
        return TONE_ACCENT;
    if (plan->state != PLANLATCH_STATE_ANSWERED)
        return TONE_FAINT;
    if (plan->applied == PLANLATCH_FALSE)
        return TONE_WARNING;
    return plan->response.approved ? TONE_GOOD : TONE_BAD;
}

char *word_response(const struct planlatch_response *response) {
    if (!response->approved)
        return alloc_format("rejected");
    const char *action = planlatch_action_name(response->selected_action);
    return alloc_format(
        "approved%s%s%s%s", action ? " as " : "", action ? action : "",
        response->auto_approve_edits == PLANLATCH_TRUE ? ", with edits auto-approved" : "",
        response->defer_implementation == PLANLATCH_TRUE ? ", deferred" : "");
}

static void add_answer(struct buffer *out, const struct planlatch_plan *plan) {
    AUTO_FREE char *response = word_response(&plan->response);
    buffer_add_format(out, "It was %s, from ", response);
    safe_add_line(out, plan->answered_by_name);
    buffer_add_string(out, ".");
    if (plan->applied == PLANLATCH_FALSE) {
        buffer_add_string(out, " The agent did not apply this answer");
        buffer_add_string(out, plan->applied_reason.length ? ": " : "");
        safe_add_line(out, plan->applied_reason);
        buffer_add_string(out, ".");
    } else if (!plan->delivered && plan->applied == PLANLATCH_ABSENT) {
        buffer_add_string(out, " The agent has not collected the answer yet.");
    }
}

char *word_ending(const struct planlatch_plan *plan) {
    static const char *const endings[PLANLATCH_STATE_COUNT] = {
        [PLANLATCH_STATE_PENDING] = "It is waiting for an answer.",
        [PLANLATCH_STATE_CANCELLED] = "It was cancelled: the agent withdrew it.",
        [PLANLATCH_STATE_SUPERSEDED] = "It was superseded by a newer plan from the same session.",
        [PLANLATCH_STATE_EXPIRED] = "It expired before anyone answered.",
        [PLANLATCH_STATE_ABANDONED] = "It was abandoned: its agent stopped waiting.",
    };
    struct buffer out = {0};
    if (plan->state == PLANLATCH_STATE_ANSWERED) {
        add_answer(&out, plan);
    } else if (plan->was_answered_elsewhere) {
        AUTO_FREE char *response = word_response(&plan->answered_elsewhere);
        buffer_add_format(&out, "It was %s, in the agent's own dialog.", response);
    } else {
        buffer_add_string(&out, endings[plan->state]);
    }
    return buffer_take(&out);
}

char *word_comment_lines(const json_t *json) {
    struct comment comment = comment_of(json);
    return comment.start_line == comment.end_line
               ? alloc_format("line %d", comment.start_line)
               : alloc_format("lines %d-%d", comment.start_line, comment.end_line);
}

struct planlatch_text word_feedback_as_sent(const struct planlatch_plan *plan) {
    return plan->was_answered_elsewhere ? plan->answered_elsewhere.feedback
                                        : plan->response.feedback;
}

struct planlatch_text word_feedback(const struct planlatch_plan *plan) {
    return json_array_size(plan->comments) ? plan->general_feedback : word_feedback_as_sent(plan);
}

bool word_is_remote(const struct planlatch_plan *plan) {
    char here[256] = "";
    gethostname(here, sizeof here - 1);
    return plan->request.host.length && !planlatch_text_is(plan->request.host, here);
}

const char *word_outcome(const struct planlatch_outcome *outcome) {
    static const char *const kinds[PLANLATCH_OUTCOME_COUNT] = {
        [PLANLATCH_OUTCOME_NONE] = "The prompt ended before any model call, for an unknown cause.",
        [PLANLATCH_OUTCOME_BLOCKED_BY_HOOK] = "A hook blocked the prompt.",
        [PLANLATCH_OUTCOME_STOPPED_BY_HOOK] = "A hook stopped the turn before it began.",
        [PLANLATCH_OUTCOME_DROPPED_BY_HOOK] = "A plugin's hook discarded the prompt.",
        [PLANLATCH_OUTCOME_NOT_PASSED_ON] =
            "A plugin's hook answered without passing the prompt on.",
        [PLANLATCH_OUTCOME_NO_VERDICT] =
            "The agent ended the prompt because no hook gave a verdict.",
    };
    static const char *const causes[PLANLATCH_NO_VERDICT_COUNT] = {
        [PLANLATCH_NO_VERDICT_REMOTE_RUN_FAILED] = "A hook that runs remotely failed.",
        [PLANLATCH_NO_VERDICT_REMOTE_RUN_TIMED_OUT] = "A hook that runs remotely timed out.",
        [PLANLATCH_NO_VERDICT_INTERRUPTED] = "The hooks were interrupted before they decided.",
        [PLANLATCH_NO_VERDICT_REMOTE_RUNNER_REFUSED] = "The remote runner refused to run a hook.",
        [PLANLATCH_NO_VERDICT_UNSUPPORTED_IN_CLOUD_SESSION] =
            "A hook that had to check the prompt cannot run in a cloud session.",
        [PLANLATCH_NO_VERDICT_OUTPUT_DISTRUSTED] =
            "A hook's output may have been incomplete, so it was not trusted.",
        [PLANLATCH_NO_VERDICT_CALLBACK_TIMED_OUT] = "The SDK host's hook callback timed out.",
        [PLANLATCH_NO_VERDICT_HOOK_FAILED] = "A hook failed, and is set to block when it fails.",
        [PLANLATCH_NO_VERDICT_HOOK_TIMED_OUT] =
            "A hook timed out, and is set to block when it fails.",
        [PLANLATCH_NO_VERDICT_HOOKS_NEVER_RAN] =
            "A fault inside the agent kept the hooks from running.",
        [PLANLATCH_NO_VERDICT_PERSONAL_CONFIG_REFUSED] =
            "Personal settings are restricted here, so their hooks were not loaded.",
        [PLANLATCH_NO_VERDICT_REWRITE_UNPLACEABLE] =
            "A plugin rewrote the prompt, and the rewrite could not be applied.",
    };
    return outcome->no_verdict_kind ? causes[outcome->no_verdict_kind] : kinds[outcome->kind];
}

const char *word_prompt_fate(const struct planlatch_outcome *outcome) {
    return outcome->prompt_kept ? "The model will still see it on the next turn."
                                : "The model will not see it.";
}

struct planlatch_text word_outcome_reason(const struct planlatch_report *report) {
    return planlatch_text_trim(report->outcome.reason.length ? report->outcome.reason
                                                             : report->detail);
}
