#include "ask_form.h"

#include "clients/base/text/buffer.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/items/question.h"
#include "proto/support/alloc.h"

#include <string.h>

#define KEYED_CHOICES 9

static json_t *safe_string(struct planlatch_text text) {
    AUTO_FREE char *safe = safe_block(planlatch_text_trim(text));
    return json_string(safe);
}

static void add_choice(json_t *choices, struct planlatch_text label, struct planlatch_text note,
                       bool is_preset) {
    size_t index = json_array_size(choices);
    char key[] = {(char)(index < KEYED_CHOICES ? '1' + index : 0), '\0'};
    /* On one line, so that a label cannot pass for several choices. */
    AUTO_FREE char *safe_label = safe_line(label);
    json_array_append_new(choices, json_pack("{ss so ss sb}", "label", safe_label, "note",
                                             safe_string(note), "key", key, "preset", is_preset));
}

static json_t *given_for(const struct question_part *part, const json_t *answer) {
    if (!answer)
        return NULL;
    json_t *chosen = json_array();
    size_t i;
    const json_t *label;
    json_array_foreach (json_object_get(answer, "selected"), i, label)
        json_array_append_new(chosen, json_integer((json_int_t)question_find_label(
                                          part, planlatch_text_of_json(label))));
    return json_pack("{so so}", "chosen", chosen, "text", safe_string(fields_peek(answer, "text")));
}

static json_t *parts_of_question(const json_t *record) {
    const json_t *ask = json_object_get(record, "ask");
    const json_t *answers = json_object_get(word_answer_given(record), "answers");
    json_t *parts = json_array();
    for (size_t i = 0; i < question_part_count(ask); i++) {
        struct question_part part = question_part_at(ask, i);
        json_t *choices = json_array();
        for (size_t option = 0; option < part.option_count; option++)
            add_choice(choices, question_label_at(&part, option),
                       fields_peek(json_array_get(part.options, option), "description"), false);
        json_array_append_new(
            parts, json_pack("{so so sb sb so so*}", "header", safe_string(part.header), "text",
                             safe_string(part.text), "multiple", part.is_multiple, "freeText",
                             part.takes_text, "choices", choices, "given",
                             given_for(&part, json_array_get(answers, i))));
    }
    return parts;
}

static const json_t *grants_of(const json_t *record) {
    return json_object_get(json_object_get(record, "ask"), "options");
}

static json_t *parts_of_permission(const json_t *record) {
    json_t *choices = json_array();
    add_choice(choices, planlatch_text_of("Allow once"), (struct planlatch_text){0}, true);
    size_t i;
    const json_t *grant;
    json_array_foreach (grants_of(record), i, grant)
        add_choice(choices, fields_peek(grant, "label"), fields_peek(grant, "note"), false);
    return json_pack("[{ss ss sb sb so}]", "header", "", "text", "", "multiple", false, "freeText",
                     false, "choices", choices);
}

json_t *ask_form_of(const json_t *record) {
    if (kind_of(record) == KIND_PERMISSION)
        return json_pack("{so ss ss}", "parts", parts_of_permission(record), "yes", "Allow", "no",
                         "Deny");
    return json_pack("{so ss ss}", "parts", parts_of_question(record), "yes", "Answer", "no",
                     "Decline");
}

json_t *ask_form_part(const json_t *form_or_picks, size_t part) {
    return json_array_get(json_object_get(form_or_picks, "parts"), part);
}

/* Its place among those that are chosen, or their count. */
static size_t place_of(const json_t *pick, size_t choice) {
    const json_t *chosen = json_object_get(pick, "chosen");
    for (size_t i = 0; i < json_array_size(chosen); i++) {
        const json_t *index = json_array_get(chosen, i);
        if (json_is_integer(index) && (size_t)json_integer_value(index) == choice)
            return i;
    }
    return json_array_size(chosen);
}

bool ask_form_is_chosen(const json_t *pick, size_t choice) {
    return place_of(pick, choice) < json_array_size(json_object_get(pick, "chosen"));
}

bool ask_form_is_filled(const json_t *pick) {
    return json_array_size(json_object_get(pick, "chosen")) ||
           !planlatch_text_is_blank(fields_peek(pick, "text"));
}

void ask_form_pick(const json_t *form, json_t *picks, size_t part, size_t choice) {
    json_t *pick = ask_form_part(picks, part), *chosen = json_object_get(pick, "chosen");
    if (!fields_is_true(ask_form_part(form, part), "multiple"))
        json_array_clear(chosen);
    if (json_array_remove(chosen, place_of(pick, choice)) < 0)
        json_array_append_new(chosen, json_integer((json_int_t)choice));
}

void ask_form_write(const json_t *form, json_t *picks, size_t part, struct planlatch_text text) {
    json_t *pick = ask_form_part(picks, part);
    fields_put_text(pick, "text", text);
    if (!fields_is_true(ask_form_part(form, part), "multiple") && !planlatch_text_is_blank(text))
        json_array_clear(json_object_get(pick, "chosen"));
}

json_t *ask_form_picks(const json_t *form, const json_t *draft) {
    json_t *parts = json_array(), *part, *choice;
    json_t *picks =
        json_pack("{so sO*}", "parts", parts, "feedback", json_object_get(draft, "feedback"));
    const char *chosen = fields_peek(draft, "choice").data;
    AUTO_FREE char *names = alloc_format(",%s,", chosen ? chosen : "");
    size_t i, at;
    json_array_foreach (json_object_get(form, "parts"), i, part) {
        AUTO_FREE char *field = alloc_format("%zu", i);
        json_t *text = json_object_get(json_object_get(draft, "texts"), field);
        json_array_append_new(parts, json_pack("{s[] sO*}", "chosen", "text",
                                               fields_is_true(part, "freeText") ? text : NULL));
        json_array_foreach (json_object_get(part, "choices"), at, choice) {
            AUTO_FREE char *name = alloc_format(",%zu.%zu,", i, at);
            if (fields_is_true(choice, "preset") || strstr(names, name))
                ask_form_pick(form, picks, i, at);
        }
    }
    return picks;
}

char *ask_form_choice(const json_t *picks) {
    struct buffer names = {0};
    size_t i, at;
    const json_t *pick, *index;
    json_array_foreach (json_object_get(picks, "parts"), i, pick)
        json_array_foreach (json_object_get(pick, "chosen"), at, index)
            buffer_add_format(&names, "%s%zu.%lld", names.length ? "," : "", i,
                              json_integer_value(index));
    return buffer_take(&names);
}

static json_t *words_in(const json_t *object, const char *name) {
    return planlatch_text_is_blank(fields_peek(object, name)) ? NULL
                                                              : json_object_get(object, name);
}

static json_t *answer_to_part(const struct question_part *part, const json_t *pick) {
    json_auto_t *selected = json_array();
    for (size_t option = 0; option < part->option_count; option++)
        if (ask_form_is_chosen(pick, option))
            json_array_append_new(selected, planlatch_text_encode(question_label_at(part, option)));
    bool is_picked = json_array_size(selected) > 0;
    return json_pack("{sO* sO*}", "selected", is_picked ? selected : NULL, "text",
                     is_picked && !part->is_multiple ? NULL : words_in(pick, "text"));
}

static json_t *answer_to_question(const json_t *ask, const json_t *picks) {
    json_t *answers = json_array();
    for (size_t i = 0; i < question_part_count(ask); i++) {
        struct question_part part = question_part_at(ask, i);
        json_array_append_new(answers, answer_to_part(&part, ask_form_part(picks, i)));
    }
    return json_pack("{so}", "answers", answers);
}

/* With nothing chosen it is empty, which allows nothing. */
static json_t *answer_to_permission(const json_t *record, const json_t *pick) {
    for (size_t choice = 0; choice <= json_array_size(grants_of(record)); choice++) {
        const json_t *grant = choice ? json_array_get(grants_of(record), choice - 1) : NULL;
        if (ask_form_is_chosen(pick, choice))
            return json_pack("{sb sO*}", "allowed", true, "optionId", json_object_get(grant, "id"));
    }
    return json_object();
}

json_t *ask_form_answer(const json_t *record, const json_t *picks) {
    bool is_permission = kind_of(record) == KIND_PERMISSION;
    if (fields_is_true(picks, "refuses"))
        return json_pack("{sb sO*}", is_permission ? "allowed" : "declined", !is_permission,
                         "feedback", words_in(picks, "feedback"));
    return is_permission ? answer_to_permission(record, ask_form_part(picks, 0))
                         : answer_to_question(json_object_get(record, "ask"), picks);
}

json_t *ask_form_words_given(const json_t *record) {
    const json_t *answer = word_answer_given(record), *part;
    json_t *words = json_pack("[O*]", words_in(answer, "feedback"));
    size_t i;
    json_array_foreach (json_object_get(answer, "answers"), i, part)
        json_array_append(words, words_in(part, "text"));
    return words;
}
