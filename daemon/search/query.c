#include "query.h"

#include "proto/items/ids.h"
#include "proto/support/alloc.h"
#include "words.h"

#include <string.h>
#include <utf8proc.h>

static bool is_gap(utf8proc_int32_t character) {
    return character <= ' ' || utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

/* A phone's keyboard makes the curly ones. */
static bool is_quote(utf8proc_int32_t character) {
    return character == '"' || (character >= 0x201C && character <= 0x201E);
}

/* Takes all up to the first gap outside quotes off `rest`, and gives it without the quotes. */
static char *take_term(struct planlatch_text *rest, size_t *name_length) {
    char *term = alloc_zeroed(rest->length + 1, 1);
    size_t length = 0;
    *name_length = 0;
    for (bool is_quoted = false; rest->length;) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)rest->data,
                                                 (utf8proc_ssize_t)rest->length, &character);
        struct planlatch_text bytes = {rest->data, size > 0 ? (size_t)size : 1};
        *rest = (struct planlatch_text){rest->data + bytes.length, rest->length - bytes.length};
        if (is_gap(character) && (!is_quoted || character <= 0))
            break;
        if (character == ':' && !is_quoted && !*name_length)
            *name_length = length;
        if (is_quote(character))
            is_quoted = !is_quoted;
        else
            length = (size_t)((char *)mempcpy(term + length, bytes.data, bytes.length) - term);
    }
    return term;
}

struct search_query search_query_parse(struct planlatch_text typed) {
    struct search_query query = {0};
    size_t length, words = 0;
    FILE *out = alloc_check(open_memstream(&query.match, &length));
    while (typed.length) {
        size_t name_length;
        AUTO_FREE char *term = take_term(&typed, &name_length);
        enum filter_name name = filter_named((struct planlatch_text){term, name_length});
        if (name && term[name_length + 1])
            filters_add(&query.filters, name, planlatch_text_of(term + name_length + 1));
        if (name || !*term)
            continue;
        /* In quotes, nothing that was typed is query syntax. */
        fputc('"', out);
        words_write(out, planlatch_text_of(term));
        fputs("\"* ", out);
        free(query.id);
        query.id = !words++ && strlen(term) >= ID_PREFIX_MIN ? TAKE(term) : NULL;
    }
    fclose(out);
    if (!words)
        free(TAKE(query.match));
    return query;
}

void search_query_deinit(struct search_query *query) {
    filters_deinit(&query->filters);
    database_close(&query->scratch);
    free(query->match);
    free(query->id);
}
