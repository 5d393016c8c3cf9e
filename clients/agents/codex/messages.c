#include "messages.h"

#include "clients/agents/kit/session/unheard.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define ID_PREFIX "planlatch-"

json_t *messages_params_new(const struct wait *wait, json_t *text) {
    const struct thread *thread = wait->session->context;
    AUTO_FREE char *id = alloc_format(ID_PREFIX "%s", review_driver_id(wait->review));
    json_object_set_new(thread->messages, id, json_pack("{sO}", "key", wait->key));
    return json_pack("{ss s[{ss so}]}", "clientUserMessageId", id, "input", "type", "text", "text",
                     text);
}

bool messages_take_user_item(const struct thread *thread, const json_t *item) {
    const char *id = fields_peek(item, "clientId").data;
    json_object_set(json_object_get(thread->messages, id), "isTaken", json_true());
    return string_after(id, ID_PREFIX);
}

static struct wait *wait_of(const struct thread *thread, const json_t *message) {
    struct wait *wait = session_find(thread->session, json_object_get(message, "key"));
    return wait && wait->answer.is_given ? wait : NULL;
}

void messages_take_models_reply(const struct thread *thread) {
    const char *id;
    void *next;
    json_t *message;
    json_object_foreach_safe (thread->messages, next, id, message) {
        if (!fields_is_true(message, "isTaken"))
            continue;
        wait_applied(wait_of(thread, message));
        json_object_del(thread->messages, id);
    }
}

void messages_fail(const struct thread *thread, const char *why) {
    const char *id;
    json_t *message;
    json_object_foreach (thread->messages, id, message)
        wait_unheard(wait_of(thread, message), why);
    json_object_clear(thread->messages);
}
