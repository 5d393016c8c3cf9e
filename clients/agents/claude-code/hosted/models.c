#include "models.h"

#include "clients/base/complain.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

/* The value of the last "--name value" or "--name=value". */
static const char *option_value(char **command, const char *name) {
    const char *value = NULL;
    for (; *command; command++) {
        const char *rest = string_after(*command, name);
        if (rest && (!*rest || *rest == '='))
            value = *rest ? rest + 1 : command[1];
    }
    return value;
}

struct models models_of(const char *plan_model, char **command) {
    struct models models = {
        .plan_model = plan_model,
        .planning = planlatch_text_is(planlatch_text_of(option_value(command, "--permission-mode")),
                                      "plan"),
    };
    models_set_session(&models, planlatch_text_of(option_value(command, "--model")));
    return models;
}

void models_deinit(struct models *models) {
    json_decref(models->held_back);
    free(models->session_model);
}

void models_set_session(struct models *models, struct planlatch_text model) {
    free(models->session_model);
    models->session_model = model.data ? alloc_string(model) : NULL;
}

static void send_request(struct models *models, struct stream *to_claude, json_t *request) {
    stream_insert_new(to_claude,
                      json_pack("{ss so so}", "type", "control_request", "request_id",
                                json_sprintf(MODELS_REQUEST_PREFIX "%u", ++models->requests),
                                "request", request));
}

void models_apply(struct models *models, struct stream *to_claude) {
    if (!models->plan_model || models->switched == models->planning)
        return;
    /* set_model with no model goes to Claude's default, not to the one in the user's settings. */
    if (models->planning && !models->session_model)
        send_request(models, to_claude, json_pack("{ss}", "subtype", "get_settings"));
    models->switched = models->planning;
    send_request(models, to_claude,
                 json_pack("{ss ss*}", "subtype", "set_model", "model",
                           models->planning ? models->plan_model : models->session_model));
}

void models_send_after_new(struct models *models, struct stream *to_claude, json_t *frame) {
    if (models->replies >= models->requests || models->held_back)
        stream_insert_new(to_claude, frame);
    else
        models->held_back = frame;
}

bool models_take_reply(struct models *models, struct stream *to_claude, const json_t *reply) {
    if (!models->requests ||
        !string_after(fields_peek(reply, "request_id").data, MODELS_REQUEST_PREFIX))
        return false;
    const json_t *applied = json_object_get(json_object_get(reply, "response"), "applied");
    if (!models->session_model)
        models_set_session(models, fields_peek(applied, "model"));
    const char *failure = fields_peek(reply, "error").data;
    if (failure)
        complain("Claude Code did not change model: %s", failure);
    if (++models->replies >= models->requests && models->held_back)
        stream_insert_new(to_claude, TAKE(models->held_back));
    return true;
}
