/* A growing string. Start from {0}; `data` is NUL-terminated once anything has been added. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/value.h>

struct buffer {
    char *data;
    size_t length, capacity;
};

#define AUTO_BUFFER CLEANUP(buffer_deinit)

void buffer_deinit(struct buffer *buffer);
void buffer_add(struct buffer *buffer, struct planlatch_text text);
void buffer_add_string(struct buffer *buffer, const char *string);
void buffer_add_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_cut(struct buffer *buffer, size_t length);

/* Empty rather than absent when nothing was added. */
struct planlatch_text buffer_text(const struct buffer *buffer);

/* Hands the string over, never NULL, and leaves the buffer empty. */
char *buffer_take(struct buffer *buffer);
