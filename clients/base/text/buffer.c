#include "buffer.h"

#include "proto/support/alloc.h"

#include <stdarg.h>
#include <string.h>

void buffer_deinit(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_add(struct buffer *buffer, struct planlatch_text text) {
    if (!buffer->data || buffer->length + text.length >= buffer->capacity) {
        buffer->capacity = buffer->length * 2 + text.length + 16;
        buffer->data = alloc_check(realloc(buffer->data, buffer->capacity));
    }
    if (text.length)
        memcpy(buffer->data + buffer->length, text.data, text.length);
    buffer_cut(buffer, buffer->length + text.length);
}

void buffer_add_string(struct buffer *buffer, const char *string) {
    buffer_add(buffer, planlatch_text_of(string));
}

void buffer_add_format(struct buffer *buffer, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    buffer_add(buffer,
               (struct planlatch_text){alloc_check(length < 0 ? NULL : text), (size_t)length});
    free(text);
}

void buffer_cut(struct buffer *buffer, size_t length) {
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

struct planlatch_text buffer_text(const struct buffer *buffer) {
    return (struct planlatch_text){buffer->data ? buffer->data : "", buffer->length};
}

char *buffer_take(struct buffer *buffer) {
    buffer_add_string(buffer, "");
    char *string = buffer->data;
    *buffer = (struct buffer){0};
    return string;
}
