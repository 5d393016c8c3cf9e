#include "kinds.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"

#include <string.h>

#define KEYED_CHOICES 9

const struct form_kind *form_kind_of(const json_t *record) {
    static const struct form_kind *const kinds[KIND_COUNT] = {
        [KIND_ANY] = &question_form, /* an unknown kind has no parts, and grants nothing */
        [KIND_PLAN] = &plan_form,
        [KIND_QUESTION] = &question_form,
        [KIND_PERMISSION] = &permission_form,
        [KIND_TURN] = &turn_form,
    };
    return kinds[kind_of(record)];
}

json_t *form_safe_text(struct planlatch_text text) {
    AUTO_FREE char *safe = safe_block(planlatch_text_trim(text));
    return json_string(safe);
}

json_t *form_add_choice(json_t *choices, const char *name, char key, struct planlatch_text label,
                        struct planlatch_text note) {
    /* On one line, so that a label cannot pass for several choices. */
    AUTO_FREE char *safe_label = safe_line(label);
    json_t *choice = json_pack("{ss ss ss so sb}", "name", name, "key", (char[]){key, '\0'},
                               "label", safe_label, "note", form_safe_text(note), "preset", false);
    json_array_append_new(choices, choice);
    return choice;
}

json_t *form_add_numbered(json_t *choices, size_t part, struct planlatch_text label,
                          struct planlatch_text note) {
    size_t index = json_array_size(choices);
    AUTO_FREE char *name = alloc_format("%zu.%zu", part, index);
    return form_add_choice(choices, name, (char)(index < KEYED_CHOICES ? '1' + index : 0), label,
                           note);
}

json_t *form_words(const json_t *object, const char *name) {
    return planlatch_text_is_blank(fields_peek(object, name)) ? NULL
                                                              : json_object_get(object, name);
}

json_t *form_own_words(const json_t *draft, size_t part) {
    AUTO_FREE char *name = alloc_format("%zu", part);
    return form_words(json_object_get(draft, "texts"), name);
}

size_t form_part_count(const json_t *form) {
    return json_array_size(json_object_get(form, "parts"));
}

json_t *form_part(const json_t *form, size_t part) {
    return json_array_get(json_object_get(form, "parts"), part);
}

json_t *form_choices(const json_t *part) {
    return json_object_get(part, "choices");
}

json_t *form_chosen(const json_t *part) {
    size_t i;
    json_t *choice;
    json_array_foreach (form_choices(part), i, choice)
        if (fields_is_true(choice, "chosen"))
            return choice;
    return NULL;
}

json_t *form_choice_named(const json_t *form, const char *name) {
    size_t i;
    json_t *choice;
    for (size_t part = 0; part < form_part_count(form); part++)
        json_array_foreach (form_choices(form_part(form, part)), i, choice)
            if (fields_is(choice, "name", name))
                return choice;
    return NULL;
}

void form_pick(json_t *part, json_t *choice) {
    if (!fields_is_true(part, "multiple"))
        json_object_set(form_chosen(part), "chosen", json_false());
    json_object_set(choice, "chosen", json_boolean(!fields_is_true(choice, "chosen")));
}

static void fill_in(json_t *part, const char *picked, const json_t *words) {
    AUTO_FREE char *names = alloc_format(",%s,", picked);
    size_t i;
    json_t *choice;
    json_array_foreach (form_choices(part), i, choice) {
        AUTO_FREE char *name = alloc_format(",%s,", fields_peek(choice, "name").data);
        json_object_set(choice, "chosen", json_false());
        json_object_set(choice, "off", fields_is_true(part, "areToggles") ? json_true() : NULL);
        if (*picked ? strstr(names, name) != NULL : fields_is_true(choice, "preset"))
            form_pick(part, choice);
    }
    if (words)
        fields_put_new(part, "words", form_safe_text(planlatch_text_of_json(words)));
}

json_t *form_of(const json_t *record, const json_t *draft) {
    const struct form_kind *kind = form_kind_of(record);
    json_t *form = json_pack("{so ss ss ss sb sb sb sb}", "parts", kind->parts(record), "yes",
                             kind->yes, "no", kind->no, "noWithWords", kind->no_with_words,
                             "picksFirst", kind->picks_first, "keepsChoice", kind->keeps_choice,
                             "takesNotes", kind->takes_notes, "needsWords", kind->needs_words);
    const char *why_no_yes = kind->why_no_yes ? kind->why_no_yes(record) : NULL;
    if (why_no_yes)
        fields_put_new(form, "whyNoYes", form_safe_text(planlatch_text_of(why_no_yes)));
    const char *picked = fields_peek(draft, "choice").data;
    for (size_t i = 0; i < form_part_count(form); i++)
        fill_in(form_part(form, i), picked ? picked : "", form_own_words(draft, i));
    size_t i;
    const json_t *toggle;
    json_array_foreach (json_object_get(form_chosen(form_part(form, 0)), "allows"), i, toggle)
        json_object_del(form_choice_named(form, json_string_value(toggle)), "off");
    return form;
}

char *form_picked_names(const json_t *form) {
    struct buffer names = {0};
    bool is_preset = true;
    size_t i;
    const json_t *choice;
    for (size_t part = 0; part < form_part_count(form); part++) {
        json_array_foreach (form_choices(form_part(form, part)), i, choice) {
            is_preset &= fields_is_true(choice, "chosen") == fields_is_true(choice, "preset");
            if (fields_is_true(choice, "chosen"))
                buffer_add_format(&names, "%s%s", names.length ? "," : "",
                                  fields_peek(choice, "name").data);
        }
    }
    if (is_preset)
        buffer_deinit(&names);
    return buffer_take(&names);
}

static bool is_filled(const json_t *part) {
    return fields_is_true(part, "areToggles") || form_chosen(part) ||
           (fields_is_true(part, "freeText") && json_object_get(part, "words"));
}

size_t form_first_empty(const json_t *form) {
    size_t part = 0;
    while (part < form_part_count(form) && is_filled(form_part(form, part)))
        part++;
    return part;
}

json_t *form_answer(const json_t *record, const json_t *draft, bool accepts) {
    json_auto_t *form = form_of(record, draft);
    return form_kind_of(record)->answer(record, form, draft, accepts);
}

const json_t *form_answer_given(const json_t *record) {
    return json_object_get(record, record_state(record) == PLANLATCH_STATE_ANSWERED
                                       ? form_kind_of(record)->answer_member
                                       : "answeredElsewhere");
}

enum verdict form_verdict(const json_t *record) {
    const struct form_kind *kind = form_kind_of(record);
    const json_t *flag = json_object_get(form_answer_given(record), kind->verdict_member);
    if (!flag && !kind->verdict_is_negated)
        return VERDICT_UNKNOWN;
    return json_is_true(flag) == kind->verdict_is_negated ? VERDICT_NO : VERDICT_YES;
}

struct planlatch_text form_words_given(const json_t *record) {
    return fields_peek(form_answer_given(record), form_kind_of(record)->words_member);
}

json_t *form_draft_sent(const json_t *record) {
    const json_t *given = form_answer_given(record);
    if (!given)
        return NULL;
    AUTO_BUFFER struct buffer names = {0};
    json_t *texts = json_object(), *comments = json_object_get(record, "comments");
    comments = comments ? comments : json_object_get(given, "comments");
    const struct form_kind *kind = form_kind_of(record);
    if (kind->read_answer)
        kind->read_answer(record, given, &names, texts);
    /* With comments, the answer's own feedback has them worked in. */
    json_t *feedback = json_array_size(comments) ? json_object_get(record, "generalFeedback")
                                                 : json_object_get(given, kind->words_member);
    return json_pack("{ss* so sO* sO* sO*}", "choice", names.length ? names.data + 1 : NULL,
                     "texts", texts, "feedback", feedback, "comments", comments, "editedPlan",
                     json_object_get(record, "editedPlan"));
}

bool form_was_sent(const json_t *record, const json_t *draft, bool accepts) {
    json_auto_t *sent = form_draft_sent(record);
    json_auto_t *theirs = form_answer(record, sent, form_verdict(record) == VERDICT_YES);
    json_auto_t *ours = form_answer(record, draft, accepts);
    return record_state(record) == PLANLATCH_STATE_ANSWERED && json_equal(ours, theirs);
}
