#include "wording.h"

#include "clients/base/daemon/record.h"
#include "proto/fields.h"
#include "proto/items/comment.h"
#include "proto/items/ids.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"
#include "proto/text.h"
#include "safe_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

char *word_short_id(struct planlatch_text request_id) {
    if (id_is_shortened(request_id))
        request_id.length = ID_SHORT_LENGTH;
    return safe_line(request_id);
}

char *word_id(const json_t *record) {
    return word_short_id(fields_peek(record, record_session_ref(record) ? "id" : "requestId"));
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
    return safe_label(text.length ? text : planlatch_text_of("-"));
}

char *word_project(const json_t *record) {
    if (fields_peek(record, "repo").length)
        return word_or_dash(fields_peek(record, "repo"));
    return word_or_dash(text_folder_name(fields_peek(record, "cwd")));
}

char *word_project_parent(const json_t *record) {
    AUTO_FREE char *project = word_project(record);
    AUTO_FREE char *cwd = safe_line(fields_peek(record, "cwd"));
    const char *parent = "", *above = "";
    for (char *rest, *name = strtok_r(cwd, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        parent = strcmp(name, project) == 0 && strcmp(above, project) != 0 ? above : parent;
        above = name;
    }
    return *parent ? word_or_dash(planlatch_text_of(parent)) : NULL;
}

char *word_worktree(const json_t *record) {
    struct planlatch_text branch = fields_peek(record, "branch"),
                          repo = fields_peek(record, "repo"),
                          folder = text_folder_name(fields_peek(record, "cwd"));
    if (branch.length)
        return word_or_dash(branch);
    return repo.length && folder.length && !planlatch_text_equal(repo, folder)
               ? word_or_dash(folder)
               : NULL;
}

char *word_place(const json_t *record) {
    AUTO_FREE char *project = word_project(record);
    if (!fields_peek(record, "branch").length)
        return TAKE(project);
    AUTO_FREE char *branch = word_or_dash(fields_peek(record, "branch"));
    return alloc_format("%s on %s", project, branch);
}

char *word_agent_and_host(const json_t *record) {
    AUTO_FREE char *agent = word_or_dash(fields_peek(record, "agent"));
    AUTO_FREE char *host = safe_label(fields_peek(record, "host"));
    return alloc_format("%s%s%s%s", agent, json_object_get(record, "subagentId") ? " subagent" : "",
                        *host ? " on " : "", host);
}

const char *word_kind(const json_t *record) {
    if (record_session_ref(record))
        return "terminal";
    if (record_is_turn(record) && turn_outcome_of(record))
        return turn_outcome_names[turn_outcome_of(record)];
    return kind_of(record) ? kind_name(kind_of(record)) : kind_noun(KIND_ANY);
}

struct planlatch_text word_title(const json_t *record) {
    if (!record_session_ref(record))
        return summary_title(record);
    struct planlatch_text message = fields_peek(record, "message");
    if (record_waits_alone(record) && !message.length)
        return planlatch_text_of("It waits in its own terminal.");
    /* While it works, the last message is the person's. */
    return summary_of_plain(message.length ? message : fields_peek(record, "prompt"));
}

char *word_session_line(const json_t *session, int64_t now) {
    struct planlatch_text activity = fields_peek(session, "activity"), title = word_title(session);
    if (activity.length && session_state_of(session) != SESSION_WAITING) {
        AUTO_FREE char *doing = word_or_dash(activity);
        int64_t since = fields_peek_time(session, "activeAt");
        AUTO_FREE char *age = word_age(since, now);
        return since ? alloc_format("%s (%s)", doing, age) : TAKE(doing);
    }
    AUTO_FREE char *said = word_or_dash(title);
    bool is_prompt =
        title.length && !fields_peek(session, "message").length && !record_waits_alone(session);
    return is_prompt ? alloc_format("You: %s", said) : TAKE(said);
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

char *word_comment_lines(const json_t *json) {
    struct comment comment = comment_of(json);
    const char *side = comment.is_old ? "old " : "";
    return comment.start_line == comment.end_line
               ? alloc_format("%sline %d", side, comment.start_line)
               : alloc_format("%slines %d-%d", side, comment.start_line, comment.end_line);
}

char *word_comment_place(const json_t *json) {
    AUTO_FREE char *lines = word_comment_lines(json);
    AUTO_FREE char *path = safe_label(comment_of(json).path);
    return alloc_format("%s%s%s", lines, *path ? " of " : "", path);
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

char *word_prompt_keeping(const json_t *record) {
    return alloc_format("Prompt %" PRId64 ".%s", record_prompt_id(record),
                        json_object_get(record, "prompt") ? "" : " Its text is no longer kept.");
}

struct planlatch_text word_outcome_reason(const struct planlatch_report *report) {
    return planlatch_text_trim(report->outcome.reason.length ? report->outcome.reason
                                                             : report->detail);
}
