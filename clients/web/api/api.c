#include "api.h"

#include "clients/web/access/devices.h"
#include "items.h"
#include "lists.h"
#include "proto/support/alloc.h"
#include "starting.h"
#include "work.h"

#include <string.h>

static json_t *device_used(struct daemon_client *daemon, json_t *params,
                           struct planlatch_error *error) {
    (void)params;
    return !daemon->device || devices_note_use(daemon->device, error) ? json_object() : NULL;
}

/* One without a handler is the daemon's method of that name. */
static const struct {
    const char *name;
    api_handler *handle;
} calls[] = {
    {"items", api_items},
    {"matches", api_matches},
    {"alike", api_alike},
    {"prompts", api_prompts},
    {"prompt", api_prompt},
    {"prompt.countUnseen", api_count_unseen_prompts},
    {"prompt.markSeen", NULL},
    {"session.markSeen", NULL},
    {"session.stop", NULL},
    {"session.reopen", NULL},
    {"start.choices", api_start_choices},
    {"start", api_start},
    {"resume", api_resume},
    {"jump", api_jump},
    {"device.used", device_used},
    {"open", api_open},
    {"item", api_item},
    {"compare", api_compare},
    {"work", api_work},
    {"changedWords", api_changed_words},
    {"shownComments", api_shown_comments},
    {"wholeReply", api_whole_reply},
    {"answer", api_answer},
    {"handBack", api_hand_back},
    {"draft.get", api_draft_get},
    {"draft.save", NULL},
    {"draft.move", api_draft_move},
};

json_t *api_run(const char *name, struct daemon_client *daemon, struct planlatch_text body,
                struct planlatch_error *error) {
    size_t i = 0;
    while (i < COUNT_OF(calls) && strcmp(calls[i].name, name) != 0)
        i++;
    json_auto_t *params =
        json_loadb(body.data, body.length, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    if (i == COUNT_OF(calls))
        planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND, "there is no such call");
    else if (!json_is_object(params))
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the body must be a JSON object");
    else if (calls[i].handle)
        return calls[i].handle(daemon, params, error);
    else
        return daemon_client_call_new(daemon, name, TAKE(params), error);
    return NULL;
}
