#include "clients/base/print_json.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "script_asking.h"

static void print_line(struct planlatch_text text) {
    if (!text.length)
        return;
    fwrite(text.data, 1, text.length, stdout);
    putchar('\n');
}

/* The answer is not made safe, since a script compares it with its own labels. */
static int report(const struct invocation *invocation, const json_t *result) {
    const json_t *answer = json_object_get(result, "answer");
    bool is_declined = fields_is_true(answer, "declined");
    if (invocation_option(invocation, "json")) {
        print_json(result);
    } else if (is_declined) {
        struct planlatch_text feedback = fields_peek(answer, "feedback");
        complain("the question was declined%s%s", feedback.length ? ": " : "",
                 feedback.length ? feedback.data : "");
    } else {
        const json_t *given = json_array_get(json_object_get(answer, "answers"), 0), *label;
        size_t i;
        json_array_foreach (json_object_get(given, "selected"), i, label)
            print_line(planlatch_text_of_json(label));
        print_line(fields_peek(given, "text"));
    }
    return is_declined ? EXIT_REJECTED : EXIT_SUCCESS;
}

static json_t *flag_if_given(const struct invocation *invocation, const char *option) {
    return invocation_option(invocation, option) ? json_true() : NULL;
}

int command_ask(const struct invocation *invocation) {
    struct planlatch_error error;
    const char *text = invocation->operands[0];
    if (!script_check_utf8(planlatch_text_of(text), "the question", &error))
        return complain_of(&error);
    json_auto_t *options = json_array();
    for (char **label = invocation->repeats; *label; label++) {
        if (!script_check_utf8(planlatch_text_of(*label), "an option", &error))
            return complain_of(&error);
        json_array_append_new(options, json_pack("{ss}", "label", *label));
    }
    json_auto_t *params = json_pack(
        "{ss s{s[{ss sO* so* so*}]}}", "kind", kind_name(KIND_QUESTION), "ask", "questions", "text",
        text, "options", json_array_size(options) ? options : NULL, "multiple",
        flag_if_given(invocation, "multiple"), "freeText", flag_if_given(invocation, "free-text"));
    return script_ask(invocation, params, report);
}
