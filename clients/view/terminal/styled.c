#include "styled.h"

#include "clients/view/markdown/document.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"

#include <string.h>

void styled_deinit(struct styled *styled) {
    buffer_deinit(&styled->text);
    buffer_deinit(&styled->looks);
}

void styled_add(struct styled *styled, int look, const char *text) {
    size_t start = styled->text.length;
    buffer_add_string(&styled->text, text);
    buffer_add_string(&styled->looks, text);
    memset(styled->looks.data + start, look, styled->looks.length - start);
}

void styled_take(struct styled *styled, int look, char *text) {
    styled_add(styled, look, text);
    free(text);
}

void styled_take_fact(struct styled *styled, int look, char *fact) {
    styled_add(styled, TONE_FAINT, styled->text.length ? " · " : "");
    styled_take(styled, look, fact);
}

void styled_add_part(struct styled *styled, const struct styled *from, size_t start, size_t end) {
    buffer_add(&styled->text,
               (struct planlatch_text){buffer_text(&from->text).data + start, end - start});
    buffer_add(&styled->looks,
               (struct planlatch_text){buffer_text(&from->looks).data + start, end - start});
}

static int look_of_span(int look, int style) {
    static const struct {
        int style, look;
    } looks[] = {
        {SPAN_STRONG, LOOK_BOLD},    {SPAN_EMPHASIS, LOOK_ITALIC},
        {SPAN_LINK, LOOK_UNDERLINE}, {SPAN_TARGET, TONE_FAINT},
        {SPAN_HTML, TONE_WARNING},   {SPAN_CODE, TONE_ACCENT},
        {SPAN_TASK, TONE_ACCENT},    {SPAN_ALERT, TONE_WARNING | LOOK_BOLD},
    };
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        if (style & looks[i].style)
            look = (looks[i].look & LOOK_TONE ? look & ~LOOK_TONE : look) | looks[i].look;
    return look;
}

void styled_add_spans(struct styled *styled, int look, const json_t *spans) {
    size_t i;
    const json_t *span;
    json_array_foreach (spans, i, span) {
        int style = (int)fields_peek_integer(span, "style");
        styled_add(styled, look_of_span(look, style),
                   style & SPAN_BREAK ? "\n" : json_string_value(json_object_get(span, "text")));
    }
}

void styled_repeat(struct styled *styled, int look, const char *text, int count) {
    while (count-- > 0)
        styled_add(styled, look, text);
}

void styled_add_column(struct styled *styled, int look, const char *text, int columns) {
    struct buffer clipped = {0};
    int width = text_add_clipped(&clipped, text, columns);
    styled_take(styled, look, buffer_take(&clipped));
    styled_repeat(styled, look, " ", columns - width);
}

int styled_width(const struct styled *styled) {
    return text_width(buffer_text(&styled->text).data);
}

size_t styled_run_end(const struct styled *styled, size_t start) {
    size_t end = start;
    while (end < styled->looks.length && styled->looks.data[end] == styled->looks.data[start])
        end++;
    return end;
}

size_t styled_wrap(const struct styled *styled, size_t *start, int columns, bool by_words) {
    const char *text = buffer_text(&styled->text).data + *start;
    size_t left = styled->text.length - *start;
    int used;
    size_t length = text_fit(text, left, columns, &used);
    const char *gap = memchr(text, '\n', length < left ? length + 1 : left);
    if (!gap && by_words && length < left)
        gap = memrchr(text + 1, ' ', length);
    if (gap)
        length = (size_t)(gap - text);
    /* Even a character that is too wide has to go somewhere. */
    while (!gap && length < left && (!length || (text[length] & 0xC0) == 0x80))
        length++;
    size_t end = *start + length;
    *start = end + (gap != NULL);
    return end;
}
