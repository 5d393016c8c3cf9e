#include "arguments.h"

#include "clients/base/text/typed.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/items/question.h"
#include "proto/support/alloc.h"

#include <string.h>

/* The options of `approve`. Each is for one kind, and most set a member of the answer. */
static const struct answer_option {
    const char *name;
    const char *holder, *member; /* with no holder, the member is the answer's own */
    enum kind kind;
    enum {
        TRUE_FLAG,
        FALSE_FLAG,
        NAME,
        EXACT_TEXT
    } value;
} options[] = {
    {"action", "response", "selectedAction", KIND_PLAN, NAME},
    {"auto-approve-edits", "response", FORM_AUTO_APPROVE_EDITS, KIND_PLAN, TRUE_FLAG},
    {"defer", "response", FORM_DEFER, KIND_PLAN, TRUE_FLAG},
    {"no-defer", "response", FORM_DEFER, KIND_PLAN, FALSE_FLAG},
    {"keep-mode", NULL, "keepMode", KIND_PLAN, TRUE_FLAG},
    {"edit", .kind = KIND_PLAN},
    {"message", .kind = KIND_PLAN},
    {"option", NULL, "optionId", KIND_PERMISSION, EXACT_TEXT},
};

static bool put_option(json_t *answer, const struct answer_option *option, const char *given,
                       enum kind kind, struct planlatch_error *error) {
    /* Ignoring an option would allow something in another way than the person meant. */
    if (option->kind != kind)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "--%s is for approving a %s, and this is a %s", option->name,
                              kind_noun(option->kind), kind_noun(kind));
    if (!option->member)
        return true;
    json_t *holder = option->holder ? json_object_get(answer, option->holder) : answer;
    if (json_object_get(holder, option->member))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "give --%s or --%s, but not both", option[-1].name, option->name);
    AUTO_FREE char *name = typed_name_as_meant(given);
    json_t *value = option->value < NAME ? json_boolean(option->value == TRUE_FLAG)
                                         : json_string(option->value == NAME ? name : given);
    return json_object_set_new(holder, option->member, value) == 0 ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "--%s is not UTF-8 text",
                          option->name);
}

/* Adds the name of the option that was typed: as it is or, if only one fits, in another case. */
static bool pick_label(struct buffer *names, size_t index, const struct question_part *part,
                       struct planlatch_text typed) {
    size_t found = question_find_label(part, typed), fits = found < part->option_count;
    bool is_exact = fits;
    typed = planlatch_text_trim(typed);
    for (size_t option = 0; !is_exact && option < part->option_count; option++) {
        struct planlatch_text label = planlatch_text_trim(question_label_at(part, option));
        if (label.length == typed.length &&
            strncasecmp(label.data, typed.data, typed.length) == 0) {
            found = option;
            fits++;
        }
    }
    if (fits == 1)
        buffer_add_format(names, "%zu.%zu,", index, found);
    return fits == 1;
}

/* Picks nothing unless the value is a label or, where several are taken, a list of them. */
static bool pick_labels(struct buffer *names, size_t index, const struct question_part *part,
                        const char *value) {
    size_t before = names->length;
    if (pick_label(names, index, part, planlatch_text_of(value)))
        return true;
    for (const char *rest = value; part->is_multiple && *rest; rest += *rest == ',') {
        struct planlatch_text piece = {rest, strcspn(rest, ",")};
        if (!pick_label(names, index, part, piece)) {
            buffer_cut(names, before);
            break;
        }
        rest += piece.length;
    }
    return names->length > before;
}

static bool put_own_words(json_t *texts, size_t index, const struct question_part *part,
                          const char *value, struct planlatch_error *error) {
    AUTO_FREE char *name = alloc_format("%zu", index);
    if (part->takes_text)
        return json_object_set_new(texts, name, json_string(value)) == 0 ||
               planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "the answer is not UTF-8 text");
    AUTO_BUFFER struct buffer labels = {0};
    for (size_t option = 0; option < part->option_count; option++) {
        buffer_add_string(&labels, option ? ", " : "");
        safe_add_line(&labels, question_label_at(part, option));
    }
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                          "\"%.100s\" does not name %s of the options: %s", value,
                          part->is_multiple ? "some" : "one", labels.data);
}

/* One value for each part of a question. Other kinds have none. */
static bool put_values(json_t *draft, const struct invocation *invocation, const json_t *ask,
                       struct planlatch_error *error) {
    size_t count = question_part_count(ask);
    if (command_takes(invocation->command, "VALUE") &&
        (size_t)invocation->operand_count != count + 1)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "give %zu value%s, one for each part of the question; quote a value "
                              "that has spaces",
                              count, count == 1 ? "" : "s");
    json_t *texts = json_object();
    fields_put_new(draft, "texts", texts);
    AUTO_BUFFER struct buffer names = {0};
    buffer_add_string(&names, ","); /* so that nothing is preset */
    for (size_t i = 0; i < count; i++) {
        struct question_part part = question_part_at(ask, i);
        const char *value = invocation->operands[i + 1];
        if (!pick_labels(&names, i, &part, value) && !put_own_words(texts, i, &part, value, error))
            return false;
    }
    fields_put_text(draft, "choice", buffer_text(&names));
    return true;
}

bool arguments_check_verb(const char *command, const json_t *record,
                          struct planlatch_error *error) {
    const struct form_kind *kind = form_kind_of(record);
    return strcmp(command, kind->command) == 0 || strcmp(command, kind->no_command) == 0 ||
           planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                          "this is a %s, which takes 'planlatch %s' or 'planlatch %s'",
                          kind_noun(kind_of(record)), kind->command, kind->no_command);
}

json_t *arguments_answer(const struct invocation *invocation, const json_t *record,
                         struct planlatch_error *error) {
    const char *command = invocation->command->name;
    json_auto_t *draft = json_object();
    if (!arguments_check_verb(command, record, error) ||
        !invocation_put_option(draft, "feedback", invocation, "message", error))
        return NULL;
    if (strcmp(command, form_kind_of(record)->no_command) == 0)
        return form_answer(record, draft, false);
    if (!put_values(draft, invocation, json_object_get(record, "ask"), error))
        return NULL;
    json_auto_t *answer = form_answer(record, draft, true);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *given = invocation_option(invocation, options[i].name);
        if (given && !put_option(answer, &options[i], given, kind_of(record), error))
            return NULL;
    }
    return TAKE(answer);
}
