#include "guard.h"

static bool has_been_seen(const struct guard *guard, const json_t *subject, int64_t now) {
    return guard->is_drawn && now >= guard->seen_at && json_equal(subject, guard->shown);
}

struct request guard_admit(struct guard *guard, struct request request, json_t *subject,
                           int64_t now) {
    bool starts_run = now >= guard->run_ends_at, is_seen = has_been_seen(guard, subject, now);
    json_decref(subject);
    guard->run_is_text = (guard->run_is_text && !starts_run) ||
                         request.name == REQUEST_STRAY_TEXT ||
                         (guard->held.name && guard->held.name != request.name);
    guard->run_ends_at = now + GUARD_MOMENT_MS;
    guard->is_drawn = false;
    /* The two keys of an answer may be a run of their own. */
    if (!starts_run || !(request.rules & BEGINS_ANSWER))
        guard->seen_at = guard->run_ends_at;

    if (guard->run_is_text) {
        guard->held = (struct request){0};
        return (struct request){.name = REQUEST_STRAY_TEXT};
    }
    bool had_pause = is_seen && (starts_run || request.name == REQUEST_SEND);
    if (request.rules & PAUSE_BEFORE && !had_pause && !guard->held.name)
        return (struct request){.name = REQUEST_TOO_SOON};
    if (!(request.rules & PAUSE_AFTER))
        return request;
    guard->held = request;
    return (struct request){0};
}

struct request guard_release(struct guard *guard, json_t *subject, int64_t now) {
    struct request request = {0};
    if (guard->held.name && now >= guard->run_ends_at) {
        request = guard->held;
        if (request.rules & PAUSE_BEFORE && !has_been_seen(guard, subject, now))
            request.name = REQUEST_TOO_SOON;
        guard->held = (struct request){0};
        guard_note_shown(guard, NULL, now);
    }
    json_decref(subject);
    return request;
}

void guard_note_shown(struct guard *guard, json_t *subject, int64_t now) {
    if (!json_equal(subject, guard->shown))
        guard->seen_at = now + GUARD_MOMENT_MS;
    json_decref(guard->shown);
    guard->shown = subject;
    guard->is_drawn = true;
}
