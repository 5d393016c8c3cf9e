#include "model_words.h"

#include "clients/base/buffer.h"

json_t *words_of_refusal(enum kind kind, struct planlatch_text feedback) {
    AUTO_BUFFER struct buffer words = {0};
    buffer_add_string(&words, kind == KIND_PLAN       ? WORDS_REJECTED
                              : kind == KIND_QUESTION ? WORDS_DECLINED
                                                      : WORDS_DENIED);
    if (!planlatch_text_is_blank(feedback)) {
        buffer_add_string(&words, kind == KIND_PLAN
                                      ? " Stay in plan mode and revise it. The user said:\n\n"
                                      : " They said:\n\n");
        buffer_add(&words, feedback);
    }
    return planlatch_text_encode(buffer_text(&words));
}

static void add_part(struct buffer *words, const char *heading, struct planlatch_text text) {
    if (planlatch_text_is_blank(text))
        return;
    buffer_add_format(words, "%s%s", words->length ? "\n\n" : "", heading);
    buffer_add(words, text);
}

json_t *words_beside_approval(const char *opening, struct planlatch_text edit,
                              struct planlatch_text notes) {
    AUTO_BUFFER struct buffer words = {0};
    add_part(&words, "", planlatch_text_of(opening));
    add_part(&words, "The user edited the plan. This text replaces the one you proposed:\n\n",
             edit);
    add_part(&words, "The user approved the plan with these notes:\n\n", notes);
    return words.length ? planlatch_text_encode(buffer_text(&words)) : NULL;
}
