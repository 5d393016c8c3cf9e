#include "text.h"

#include <string.h>

const char *string_after(const char *string, const char *opening) {
    size_t length = strlen(opening);
    return string && strncmp(string, opening, length) == 0 ? string + length : NULL;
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

int text_line_count(struct planlatch_text text) {
    int count = 0;
    for (struct planlatch_text line; planlatch_text_next_line(&text, &line);)
        count++;
    return count;
}
