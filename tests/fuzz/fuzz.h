/* What the libFuzzer targets share. */
#pragma once

#include "proto/support/alloc.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Not assert, which a build may turn off. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

static inline _Noreturn void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

static inline struct planlatch_text fuzz_text(const uint8_t *data, size_t size) {
    return (struct planlatch_text){size ? (const char *)data : "", size};
}

/* Cuts off the next piece, as a pipe might. The input's length picks the size. */
static inline struct planlatch_text fuzz_next_piece(struct planlatch_text *rest, size_t whole) {
    size_t length = whole % 3 ? 1 + whole % 251 : whole;
    struct planlatch_text piece = {rest->data, length < rest->length ? length : rest->length};
    *rest = (struct planlatch_text){rest->data + piece.length, rest->length - piece.length};
    return piece;
}
