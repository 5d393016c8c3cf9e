/* Scope-bound ownership, as json_auto_t gives for JSON. Not part of the public API. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEANUP(function) __attribute__((cleanup(function), unused))
#define AUTO_FREE CLEANUP(cleanup_memory)
#define AUTO_CLOSE CLEANUP(cleanup_descriptor)

/* Moves a pointer out of a variable that would otherwise free it. */
#define TAKE(pointer)                                                                              \
    __extension__({                                                                                \
        __typeof__(pointer) taken = (pointer);                                                     \
        (pointer) = NULL;                                                                          \
        taken;                                                                                     \
    })

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline void cleanup_memory(void *pointer) {
    free(*(void **)pointer);
}

static inline void cleanup_descriptor(const int *fd) {
    if (*fd >= 0)
        close(*fd);
}
