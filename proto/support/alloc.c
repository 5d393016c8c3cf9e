#include "alloc.h"

#include <stdarg.h>
#include <string.h>

void *alloc_check(void *allocation) {
    if (!allocation) {
        fputs("planlatch: out of memory\n", stderr);
        abort();
    }
    return allocation;
}

static void *allocate(size_t size) {
    return alloc_check(malloc(size));
}

void alloc_guard_json(void) {
    json_set_alloc_funcs(allocate, free);
}

void *alloc_zeroed(size_t count, size_t size) {
    return alloc_check(calloc(count ? count : 1, size));
}

char *alloc_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return alloc_check(length < 0 ? NULL : text);
}

char *alloc_json(const json_t *json) {
    return alloc_check(json_dumps(json ? json : json_null(), JSON_COMPACT | JSON_ENCODE_ANY));
}

char *alloc_string(struct planlatch_text text) {
    char *copy = allocate(text.length + 1);
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return copy;
}
