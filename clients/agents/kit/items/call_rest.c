#include "call_rest.h"

#include "clients/base/text/buffer.h"
#include "json_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth. */
json_t *call_rest_of(const json_t *value, const json_t *known) {
    if (json_is_true(known) || json_equal(value, known) || (known && json_is_null(value)))
        return NULL;
    if (!json_is_object(known) || !(json_is_object(value) || json_is_array(value)))
        return json_incref((json_t *)value);
    json_auto_t *rest = json_is_array(value) ? json_array() : json_object();
    bool has_any = false;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *of_entry = call_rest_of(json_array_get(value, i), known);
        has_any |= of_entry != NULL;
        json_array_append_new(rest, of_entry ? of_entry : json_object());
    }
    const char *name;
    const json_t *member;
    json_object_foreach ((json_t *)value, name, member)
        fields_put_new(rest, name, call_rest_of(member, json_object_get(known, name)));
    return has_any || json_object_size(rest) ? TAKE(rest) : NULL;
}

json_t *call_rest_without(const json_t *object, const char *const *names) {
    json_auto_t *known = json_object();
    for (; *names; names++)
        json_object_set_new(known, *names, json_true());
    json_t *rest = json_is_object(object) ? call_rest_of(object, known) : NULL;
    return rest ? rest : json_object();
}

bool call_rest_is_empty(const json_t *object, const char *const *names) {
    json_auto_t *rest = call_rest_without(object, names);
    return json_object_size(rest) == 0;
}

void call_rest_add_to_text(json_t *shown, const char *name, const json_t *object,
                           const char *const *names) {
    json_auto_t *rest = call_rest_without(object, names);
    if (!json_object_size(rest))
        return;
    AUTO_FREE char *json = json_text_indented(rest, 0);
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, fields_peek(shown, name));
    buffer_add_format(&text, "%sThe call also has:\n\n    %s", text.length ? "\n\n" : "", json);
    fields_put_text(shown, name, buffer_text(&text));
}

static void put_ahead(json_t *holder, const char *name, const char *rest) {
    if (!fields_peek(holder, name).data)
        return;
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_format(&text, "# with %s\n", rest);
    buffer_add(&text, fields_peek(holder, name));
    json_object_set_new(holder, name, planlatch_text_encode(buffer_text(&text)));
}

void call_rest_show_new(json_t *params, json_t *rest) {
    json_auto_t *owned = rest;
    if (!json_object_size(owned))
        return;
    AUTO_FREE char *text = json_text_indented(owned, 0);
    put_ahead(json_object_get(params, "ask"), "detail", text);
    put_ahead(params, "preview", text);
}
