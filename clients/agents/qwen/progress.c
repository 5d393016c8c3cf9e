#include "progress.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

/* Qwen streams a failure as if its model had said it. */
#define API_ERROR "[API Error"

static bool is_from_model(const json_t *streamed) {
    const char *text = fields_peek(json_object_get(streamed, "delta"), "text").data;
    if (text)
        return !string_after(text, API_ERROR);
    return fields_is(streamed, "type", "content_block_start") &&
           !fields_is(json_object_get(streamed, "content_block"), "type", "text");
}

/* The result reads "Background shell bg_67127b68 started (pid 6867)." */
static const char *background_pid(const json_t *result) {
    const char *rest = string_after(fields_peek(result, "content").data, "Background shell ");
    return string_after(rest ? strchr(rest, ' ') : NULL, " started (pid ");
}

static void take_block(struct progress *progress, struct session *session, const json_t *event,
                       const json_t *block) {
    const json_t *input = json_object_get(block, "input");
    if (fields_is(block, "type", "tool_use")) {
        session_begin_call(session, fields_peek(block, "id").data, fields_peek(block, "name").data,
                           input);
        if (fields_is_true(input, "is_background"))
            json_keep(&progress->command, json_object_get(input, "command"));
    } else if (fields_is(block, "type", "tool_result")) {
        session_end_call(session, fields_peek(block, "tool_use_id").data);
        left_running_note(&progress->left_running, progress->command, background_pid(block));
    } else if (fields_is(event, "type", "assistant") && fields_is(block, "type", "text")) {
        json_keep(&progress->message, json_object_get(block, "text"));
    } else if (fields_is(event, "type", "user") && session->state == SESSION_IDLE) {
        /* Only this shows a retry with Ctrl+Y, or a turn that a background task begins. */
        json_decref(TAKE(progress->message));
        progress->is_sequel = true;
        session_drop_prompt(session);
        session_work(session, NULL);
    }
}

void progress_take_event(struct progress *progress, struct requests *requests,
                         const json_t *event) {
    if (is_from_model(json_object_get(event, "event")))
        requests_take_reply(requests);
    const json_t *blocks = json_object_get(json_object_get(event, "message"), "content");
    /* Calls run in order, and the one that begins last here is shown. */
    for (size_t i = json_array_size(blocks); i-- > 0;)
        take_block(progress, requests->session, event, json_array_get(blocks, i));
}
