#include "questions.h"

#include "call_rest.h"
#include "clients/base/text/buffer.h"
#include "json_text.h"
#include "proto/fields.h"
#include "proto/items/kind.h"

#include <string.h>

/* A dialog shows a preview, such as a piece of code, beside its option. */
static json_t *option_of(const json_t *given) {
    AUTO_BUFFER struct buffer note = {0};
    buffer_add(&note, fields_peek(given, "description"));
    if (fields_peek(given, "preview").length) {
        buffer_add_string(&note, "\n");
        buffer_add(&note, fields_peek(given, "preview"));
    }
    return json_pack("{sO* so*}", "label", json_object_get(given, "label"), "description",
                     note.length ? planlatch_text_encode(buffer_text(&note)) : NULL);
}

json_t *questions_params(const json_t *questions) {
    json_t *parts = json_array();
    size_t i, j;
    const json_t *question, *option;
    json_array_foreach (questions, i, question) {
        json_t *options = json_array();
        json_array_foreach (json_object_get(question, "options"), j, option)
            json_array_append_new(options, option_of(option));
        json_array_append_new(
            parts,
            json_pack("{sO* sO* so sb sb}", "text", json_object_get(question, "question"), "header",
                      json_object_get(question, "header"), "options", options, "multiple",
                      fields_is_true(question, "multiSelect"), "freeText", true));
    }
    return json_pack("{ss s{so}}", "kind", kind_name(KIND_QUESTION), "ask", "questions", parts);
}

static void complete_part(json_t *part, const json_t *question) {
    call_rest_add_to_text(
        part, "text", question,
        (const char *[]){"question", "header", "multiSelect", "options", "type", NULL});
    json_t *options = json_object_get(part, "options");
    for (size_t i = 0; i < json_array_size(options); i++)
        call_rest_add_to_text(json_array_get(options, i), "description",
                              json_array_get(json_object_get(question, "options"), i),
                              (const char *[]){"label", "description", "preview", NULL});
    if (fields_is(question, "type", "yesno"))
        fields_put_new(part, "options", json_pack("[{ss} {ss}]", "label", "Yes", "label", "No"));
}

json_t *questions_params_of_call(const json_t *input) {
    const json_t *questions = json_object_get(input, "questions");
    json_t *params = questions_params(questions);
    json_t *parts = json_object_get(json_object_get(params, "ask"), "questions");
    for (size_t i = 0; i < json_array_size(parts); i++)
        complete_part(json_array_get(parts, i), json_array_get(questions, i));
    call_rest_add_to_text(json_array_get(parts, 0), "text", input,
                          (const char *[]){"questions", NULL});
    return params;
}

json_t *questions_pieces(const json_t *part) {
    json_t *pieces = json_array();
    json_array_extend(pieces, json_object_get(part, "selected"));
    json_array_append(pieces, json_object_get(part, "text"));
    return pieces;
}

json_t *questions_joined(const json_t *question, const json_t *part) {
    AUTO_BUFFER struct buffer text = {0};
    json_auto_t *pieces = questions_pieces(part);
    bool is_list = json_array_size(pieces) > 1 || fields_is_true(question, "multiSelect");
    size_t i;
    const json_t *piece;
    json_array_foreach (pieces, i, piece) {
        const char *words = json_string_value(piece);
        bool needs_quotes = is_list && words && (strstr(words, ", ") || strpbrk(words, "\"\n\r"));
        AUTO_FREE char *quoted = needs_quotes ? json_text_indented(piece, 0) : NULL;
        buffer_add_string(&text, i ? ", " : "");
        buffer_add(&text, quoted ? planlatch_text_of(quoted) : planlatch_text_of_json(piece));
    }
    return planlatch_text_encode(buffer_text(&text));
}

json_t *questions_in_words(const json_t *questions, const json_t *parts) {
    AUTO_BUFFER struct buffer words = {0};
    buffer_add_string(&words, "The user answered outside the dialog. Do not ask again.");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        json_auto_t *answer =
            questions_joined(json_array_get(questions, i), json_array_get(parts, i));
        buffer_add_string(&words, "\n\nQuestion: ");
        buffer_add(&words, fields_peek(json_array_get(questions, i), "question"));
        buffer_add_string(&words, "\nAnswer: ");
        buffer_add(&words, planlatch_text_of_json(answer));
    }
    return planlatch_text_encode(buffer_text(&words));
}
