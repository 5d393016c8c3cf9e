#include "fields.h"

#include <inttypes.h>
#include <planlatch/request.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A century: far enough, and a deadline still fits any clock. */
#define TIMEOUT_MAX_MS (INT64_C(36525) * 24 * 60 * 60 * 1000)

/* Beyond this a double no longer holds every integer. */
#define EXACT_INTEGER_MAX 9007199254740992.0

struct fields fields_open(const json_t *json, const char *path, struct planlatch_error *error) {
    struct fields fields = {
        .object = json, .path = path, .error = error, .ok = json_is_object(json)};
    if (!fields.ok)
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s must be an object",
                       *path ? path : "params");
    return fields;
}

static struct fields open_below(struct fields *parent, const json_t *json, const char *name,
                                size_t position) {
    struct fields fields = {json, name, parent->error, true, parent, position};
    if (!json_is_object(json))
        fields_fail(&fields, "", "must be an object");
    return fields;
}

struct fields fields_open_member(struct fields *parent, const char *name) {
    return open_below(parent, fields_get(parent, name), name, 0);
}

struct fields fields_open_element(struct fields *parent, const char *name, size_t index) {
    return open_below(parent, json_array_get(fields_get(parent, name), index), name, index + 1);
}

void fields_refuse(struct fields *fields, int code, const char *format, ...) {
    for (; fields->parent; fields = fields->parent)
        fields->ok = false;
    char message[sizeof fields->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fields->ok = fields->ok && planlatch_fail(fields->error, code, "%s", message);
}

void fields_fail(struct fields *fields, const char *name, const char *problem) {
    char index[24] = "", path[256];
    if (fields->position)
        snprintf(index, sizeof index, "[%zu]", fields->position - 1);
    snprintf(path, sizeof path, "%s%s%s%.100s", fields->path, index,
             *fields->path && *name ? "." : "", name);
    if (fields->parent)
        fields_fail(fields->parent, path, problem);
    else
        fields_refuse(fields, PLANLATCH_ERROR_INVALID_PARAMS, "%s %s", path, problem);
    fields->ok = false;
}

json_t *fields_get(const struct fields *fields, const char *name) {
    json_t *value = json_object_get(fields->object, name);
    return json_is_null(value) ? NULL : value;
}

void fields_require(struct fields *fields, const char *name) {
    if (!fields_get(fields, name))
        fields_fail(fields, name, "is required");
}

void fields_allow_only(struct fields *fields, const char *const *names) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)fields->object, key, value) {
        const char *const *name = names;
        while (*name && strcmp(*name, key) != 0)
            name++;
        if (!*name)
            fields_fail(fields, key, "is not a known field");
    }
}

const char *fields_spelling(struct fields *fields, const char *name, const char *other) {
    const json_t *value = fields_get(fields, name);
    const json_t *other_value = fields_get(fields, other);
    if (value && other_value && !json_equal(value, other_value)) {
        char problem[80];
        snprintf(problem, sizeof problem, "and %s disagree", other);
        fields_fail(fields, name, problem);
    }
    return other_value && !value ? other : name;
}

static json_t *get_typed(struct fields *fields, const char *name, json_type type,
                         const char *problem) {
    json_t *value = fields_get(fields, name);
    if (!value || json_typeof(value) == type)
        return value;
    fields_fail(fields, name, problem);
    return NULL;
}

json_t *fields_object(struct fields *fields, const char *name) {
    return get_typed(fields, name, JSON_OBJECT, "must be an object");
}

json_t *fields_array(struct fields *fields, const char *name) {
    return get_typed(fields, name, JSON_ARRAY, "must be an array");
}

struct planlatch_text fields_text(struct fields *fields, const char *name) {
    return planlatch_text_of_json(get_typed(fields, name, JSON_STRING, "must be a string"));
}

enum planlatch_flag fields_flag(struct fields *fields, const char *name) {
    const json_t *value = fields_get(fields, name);
    if (json_is_boolean(value))
        return planlatch_flag_of(json_is_true(value));
    if (value)
        fields_fail(fields, name, "must be true or false");
    return PLANLATCH_ABSENT;
}

bool fields_boolean(struct fields *fields, const char *name) {
    return fields_flag(fields, name) == PLANLATCH_TRUE;
}

int64_t fields_integer(struct fields *fields, const char *name, int64_t least, int64_t most) {
    const json_t *value = fields_get(fields, name);
    if (!value)
        return 0;
    /* Read as a double, because some encoders write 5000 as 5000.0 or 5e3. */
    double number = json_number_value(value);
    if (json_is_number(value) && number >= (double)least && number <= (double)most &&
        number <= EXACT_INTEGER_MAX && number == (double)(int64_t)number)
        return (int64_t)number;
    char problem[96];
    snprintf(problem, sizeof problem, "must be a whole number from %" PRId64 " to %" PRId64, least,
             most);
    fields_fail(fields, name, problem);
    return 0;
}

int64_t fields_time(struct fields *fields, const char *name) {
    struct planlatch_text text = fields_text(fields, name);
    int64_t time = 0;
    if (text.data && !planlatch_time_parse(text.data, &time))
        fields_fail(fields, name, "must be an RFC 3339 time, such as 2026-01-31T09:00:00Z");
    return time;
}

int fields_choice(struct fields *fields, const char *name, const char *const *names, int count) {
    struct planlatch_text text = fields_text(fields, name);
    int index = fields_name_index(text, names, count);
    if (index || !text.data || planlatch_text_is(text, names[0]))
        return index;
    char problem[160] = "must be";
    for (int i = 1, last = names[0] ? count : count - 1; i <= last; i++)
        snprintf(strchr(problem, '\0'), sizeof problem - strlen(problem), "%s %s",
                 i == 1      ? ""
                 : i == last ? " or"
                             : ",",
                 names[i % count]);
    fields_fail(fields, name, problem);
    return 0;
}

struct planlatch_text fields_request_id(struct fields *fields) {
    struct planlatch_text id = fields_text(fields, "requestId");
    bool valid = id.length >= 1 && id.length <= PLANLATCH_ID_MAX;
    for (size_t i = 0; valid && i < id.length; i++)
        valid = id.data[i] >= ' ' && id.data[i] <= '~';
    if (id.data && !valid)
        fields_fail(fields, "requestId", "must be 1 to 128 printable ASCII characters");
    return id;
}

int64_t fields_timeout(struct fields *fields) {
    return fields_integer(fields, "timeoutMs", 1, TIMEOUT_MAX_MS);
}

struct planlatch_text fields_words(struct fields *fields, const char *name) {
    struct planlatch_text text = fields_text(fields, name);
    if (planlatch_text_is_blank(text))
        fields_fail(fields, name, "must hold some text");
    return text;
}

void fields_copy_texts(struct fields *fields, const char *const *names, json_t *into) {
    for (; *names; names++)
        if (fields_text(fields, *names).data)
            json_object_set_nocheck(into, *names, fields_get(fields, *names));
}

void fields_read_texts(struct fields *fields, const struct text_member *members, void *into) {
    for (; members->name; members++)
        *(struct planlatch_text *)((char *)into + members->offset) =
            fields_text(fields, members->name);
}

json_t *fields_encode_texts(const struct text_member *members, const void *from) {
    json_t *json = json_object();
    for (; members->name; members++)
        fields_put_text(json, members->name,
                        *(const struct planlatch_text *)((const char *)from + members->offset));
    return json;
}

int fields_name_index(struct planlatch_text name, const char *const *names, int count) {
    for (int i = 1; i < count; i++)
        if (planlatch_text_is(name, names[i]))
            return i;
    return 0;
}

void fields_put_new(json_t *object, const char *name, json_t *value) {
    if (value)
        json_object_set_new_nocheck(object, name, value);
}

void fields_put_text(json_t *object, const char *name, struct planlatch_text text) {
    fields_put_new(object, name, planlatch_text_encode(text));
}

void fields_put_flag(json_t *object, const char *name, enum planlatch_flag flag) {
    if (flag != PLANLATCH_ABSENT)
        fields_put_new(object, name, json_boolean(flag == PLANLATCH_TRUE));
}

struct planlatch_text fields_peek(const json_t *object, const char *name) {
    return planlatch_text_of_json(json_object_get(object, name));
}

json_int_t fields_peek_integer(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

int64_t fields_peek_time(const json_t *object, const char *name) {
    int64_t time;
    return planlatch_time_parse(fields_peek(object, name).data, &time) ? time : 0;
}

bool fields_is(const json_t *object, const char *name, const char *value) {
    return planlatch_text_is(fields_peek(object, name), value);
}

bool fields_is_true(const json_t *object, const char *name) {
    return json_is_true(json_object_get(object, name));
}
