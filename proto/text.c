#include "text.h"

#include <ctype.h>
#include <string.h>

const char *string_after(const char *string, const char *opening) {
    size_t length = strlen(opening);
    return string && strncmp(string, opening, length) == 0 ? string + length : NULL;
}

static bool starts_a_word(struct planlatch_text text, struct planlatch_text word) {
    for (size_t at = 0; at + word.length <= text.length; at++)
        if ((!at || !isalnum(text.data[at - 1] & 0xFF)) &&
            strncasecmp(text.data + at, word.data, word.length) == 0)
            return true;
    return false;
}

bool text_has_words(struct planlatch_text text, struct planlatch_text words) {
    for (size_t start = 0, end = 0; end <= words.length; end++) {
        if (end < words.length && !isspace(words.data[end] & 0xFF))
            continue;
        if (end > start &&
            !starts_a_word(text, (struct planlatch_text){words.data + start, end - start}))
            return false;
        start = end + 1;
    }
    return true;
}

struct planlatch_text text_folder_name(struct planlatch_text path) {
    while (path.length > 1 && path.data[path.length - 1] == '/')
        path.length--;
    const char *slash = path.length > 1 ? memrchr(path.data, '/', path.length) : NULL;
    if (!slash)
        return path;
    return (struct planlatch_text){slash + 1, path.length - (size_t)(slash + 1 - path.data)};
}

struct planlatch_text text_cut(struct planlatch_text text, size_t bytes_max) {
    if (text.length <= bytes_max)
        return text;
    text.length = bytes_max;
    while (text.length && (text.data[text.length] & 0xC0) == 0x80)
        text.length--;
    return text;
}
