#include "model_words.h"

#include "clients/base/text/buffer.h"
#include "json_text.h"
#include "proto/text.h"

#include <string.h>

/* These claim no approval, because the model may read them after someone else's rejection. */
#define WORDS_CHANGED "The plan changed during review. This text replaces the one you proposed:"
#define WORDS_NOTES "The user's notes on the plan:"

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
    add_part(&words, WORDS_CHANGED "\n\n", edit);
    add_part(&words, WORDS_NOTES "\n\n", notes);
    return words.length ? planlatch_text_encode(buffer_text(&words)) : NULL;
}

bool words_are_ours(const char *message) {
    static const char *const openings[] = {WORDS_REJECTED, WORDS_DENIED, WORDS_DECLINED,
                                           WORDS_CHANGED,  WORDS_NOTES,  WORDS_IMPLEMENT};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (string_after(message, openings[i]))
            return true;
    return false;
}

static json_t *without_angles(json_t *words) {
    struct planlatch_text text = planlatch_text_of_json(words);
    if (!text.data ||
        (!memchr(text.data, '<', text.length) && !memchr(text.data, '>', text.length)))
        return json_incref(words);
    AUTO_FREE char *json = json_text_indented(words, 0);
    AUTO_BUFFER struct buffer exact = {0};
    buffer_add_string(&exact, "Decode this JSON string, and read it as the exact text: ");
    for (const char *at = json; *at; at++)
        buffer_add_format(&exact, *at == '<' || *at == '>' ? "\\u%04x" : "%c", *at);
    return planlatch_text_encode(buffer_text(&exact));
}

json_t *words_from_hook_new(const char *event_name, json_t *words) {
    json_auto_t *owned = words;
    return json_pack("{s{ss so}}", "hookSpecificOutput", "hookEventName", event_name,
                     "additionalContext", without_angles(owned));
}
