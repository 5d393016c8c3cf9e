#include "search_words.h"

#include "buffer.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

static bool put_filter(json_t *params, const char *word) {
    static const char *const filters[] = {"project", "branch", "host", "agent", "kind"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        size_t length = strlen(filters[i]);
        if (strncasecmp(word, filters[i], length) != 0 || word[length] != ':')
            continue;
        if (word[length + 1])
            fields_put_text(params, filters[i], planlatch_text_of(word + length + 1));
        return true;
    }
    return false;
}

void search_words_put(json_t *params, const char *typed) {
    AUTO_FREE char *copy = alloc_format("%s", typed ? typed : "");
    AUTO_BUFFER struct buffer search = {0};
    for (char *rest, *word = strtok_r(copy, " \t", &rest); word;
         word = strtok_r(NULL, " \t", &rest))
        if (!put_filter(params, word))
            buffer_add_format(&search, "%s%s", search.length ? " " : "", word);
    if (search.length)
        fields_put_text(params, "search", buffer_text(&search));
}
