#include "schema_form.h"

#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/items/question.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define LEAVE_EMPTY "Leave empty"
#define NAME_BYTES_MAX 100

static bool is_required(const json_t *schema, const char *name) {
    const json_t *required = json_object_get(schema, "required");
    for (size_t i = 0; i < json_array_size(required); i++)
        if (planlatch_text_is(planlatch_text_of_json(json_array_get(required, i)), name))
            return true;
    return false;
}

/* Where two values would have one label, the second is written out beside it. */
static void add_choice(json_t *choices, const json_t *title, json_t *value) {
    AUTO_FREE char *written = alloc_check(json_dumps(value, JSON_ENCODE_ANY));
    const char *label = json_is_string(title) ? json_string_value(title) : json_string_value(value);
    label = label && *label ? label : written;
    AUTO_FREE char *longer = alloc_format("%s (%s)", label, written);
    json_object_set(choices, json_object_get(choices, label) ? longer : label, value);
}

/* A property's values by their labels. It is empty for one that is typed. */
static json_t *choices_of(const json_t *property) {
    if (fields_is(property, "type", "boolean"))
        return json_pack("{sb sb}", "Yes", true, "No", false);
    if (fields_is(property, "type", "array"))
        property = json_object_get(property, "items");
    json_t *choices = json_object(), *titled = json_object_get(property, "oneOf"), *each;
    size_t i;
    json_array_foreach (titled ? titled : json_object_get(property, "anyOf"), i, each)
        if (json_object_get(each, "const"))
            add_choice(choices, json_object_get(each, "title"), json_object_get(each, "const"));
    json_array_foreach (json_object_get(property, "enum"), i, each)
        add_choice(choices, json_array_get(json_object_get(property, "enumNames"), i), each);
    return choices;
}

static bool is_number(const json_t *property) {
    return fields_is(property, "type", "number") || fields_is(property, "type", "integer");
}

static void add_paragraph(struct buffer *text, struct planlatch_text paragraph) {
    buffer_add_string(text, text->length && paragraph.length ? "\n\n" : "");
    buffer_add(text, paragraph);
}

static void add_limits(struct buffer *text, const json_t *property) {
    static const char *const limits[][3] = {
        {"minimum", "At least", ""},
        {"maximum", "At most", ""},
        {"minLength", "At least", " characters"},
        {"maxLength", "At most", " characters"},
        {"minItems", "Pick at least", ""},
        {"maxItems", "Pick at most", ""},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const json_t *limit = json_object_get(property, limits[i][0]);
        if (json_is_number(limit))
            buffer_add_format(text, "%s%s %.15g%s.", text->length ? " " : "", limits[i][1],
                              json_number_value(limit), limits[i][2]);
    }
}

/* NULL for a property that neither choices nor a typed line can fill in. */
static json_t *part_of(const json_t *schema, const char *name, struct buffer *text) {
    const json_t *property = json_object_get(json_object_get(schema, "properties"), name), *value;
    json_auto_t *choices = choices_of(property);
    bool is_typed = !json_object_size(choices);
    if (is_typed && !is_number(property) && !fields_is(property, "type", "string"))
        return NULL;
    if (!is_required(schema, name) && !json_object_get(choices, LEAVE_EMPTY))
        json_object_set(choices, LEAVE_EMPTY, json_null());
    if (json_object_size(choices) > QUESTION_OPTIONS_MAX)
        return NULL;
    json_t *options = json_array();
    const char *label, *title = fields_peek(property, "title").data;
    json_object_foreach (choices, label, value)
        json_array_append_new(options, json_pack("{ss}", "label", label));
    title = title ? title : name;
    add_paragraph(text, fields_peek(property, "description"));
    add_paragraph(text, planlatch_text_of(is_typed && is_number(property) ? "Give a number." : ""));
    add_limits(text, property);
    return json_pack("{ss ss so sb sb}", "text", text->length ? text->data : title, "header", title,
                     "options", options, "multiple", fields_is(property, "type", "array"),
                     "freeText", is_typed);
}

json_t *schema_form_params(struct planlatch_text server, struct planlatch_text message,
                           const json_t *schema) {
    AUTO_BUFFER struct buffer text = {0};
    if (server.length)
        buffer_add_format(&text, "The MCP server %.*s asks: ", (int)server.length, server.data);
    buffer_add(&text, message);
    json_auto_t *parts = json_array();
    const char *name;
    const json_t *property;
    json_object_foreach (json_object_get(schema, "properties"), name, property) {
        if (json_array_append_new(parts, part_of(schema, name, &text)) < 0)
            return NULL;
        buffer_cut(&text, 0);
    }
    if (!json_array_size(parts))
        json_array_append_new(parts, json_pack("{ss s[{ss}]}", "text",
                                               text.length ? text.data : "Do you accept?",
                                               "options", "label", "Accept"));
    if (json_array_size(parts) > QUESTION_PARTS_MAX)
        return NULL;
    return json_pack("{ss s{sO}}", "kind", "question", "ask", "questions", parts);
}

static bool is_outside(double value, const json_t *property, const char *least, const char *most) {
    const json_t *low = json_object_get(property, least), *high = json_object_get(property, most);
    return (json_is_number(low) && value < json_number_value(low)) ||
           (json_is_number(high) && value > json_number_value(high));
}

static size_t count_characters(struct planlatch_text text) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += (text.data[i] & 0xC0) != 0x80;
    return count;
}

/* These give NULL if the property does not allow the answer. */
static json_t *value_of_typed(const json_t *property, json_t *typed) {
    struct planlatch_text text = planlatch_text_of_json(typed);
    if (!is_number(property))
        return is_outside((double)count_characters(text), property, "minLength", "maxLength")
                   ? NULL
                   : json_incref(typed);
    json_auto_t *number = json_loadb(text.data, text.length, JSON_DECODE_ANY, NULL);
    bool fits =
        fields_is(property, "type", "integer") ? json_is_integer(number) : json_is_number(number);
    return fits && !is_outside(json_number_value(number), property, "minimum", "maximum")
               ? TAKE(number)
               : NULL;
}

/* JSON null for a property that is left empty. */
static json_t *value_of(const json_t *property, const json_t *answer) {
    if (json_object_get(answer, "text"))
        return value_of_typed(property, json_object_get(answer, "text"));
    json_auto_t *choices = choices_of(property), *values = json_array();
    size_t i;
    const json_t *label;
    json_array_foreach (json_object_get(answer, "selected"), i, label)
        json_array_append(values, json_object_get(choices, json_string_value(label)));
    if (!json_array_size(values))
        return json_null();
    if (!fields_is(property, "type", "array"))
        return json_incref(json_array_get(values, 0));
    return is_outside((double)json_array_size(values), property, "minItems", "maxItems")
               ? NULL
               : TAKE(values);
}

static const char *noun_of(const json_t *property) {
    if (is_number(property))
        return fields_is(property, "type", "integer") ? "a whole number" : "a number";
    return fields_is(property, "type", "array") ? "a count of choices" : "a text of a length";
}

static json_t *content_of(const json_t *schema, const json_t *answers,
                          struct planlatch_error *error) {
    json_auto_t *content = json_object();
    size_t index = 0;
    const char *name;
    const json_t *property;
    json_object_foreach (json_object_get(schema, "properties"), name, property) {
        json_auto_t *value = value_of(property, json_array_get(answers, index++));
        if (!value) {
            AUTO_FREE char *start = alloc_string(text_cut(planlatch_text_of(name), NAME_BYTES_MAX));
            planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                           "the form's field \"%s\" takes %s within its limits", start,
                           noun_of(property));
            return NULL;
        }
        if (!json_is_null(value))
            json_object_set(content, name, value);
    }
    return TAKE(content);
}

json_t *schema_form_result(const json_t *schema, const json_t *answer,
                           struct planlatch_error *error) {
    const json_t *answers = json_object_get(answer, "answers");
    if (!answers)
        return json_pack("{ss}", "action", "decline");
    json_t *content = content_of(schema, answers, error);
    return content ? json_pack("{ss so}", "action", "accept", "content", content) : NULL;
}
