/* Allocation for planlatch's own programs, which stop when memory runs out: a crash loses nothing,
 * while carrying on with half of a decision could. The library itself reports errors instead. */
#pragma once

#include "cleanup.h"
#include <planlatch/value.h>

/* Gives its argument back, or aborts if that is NULL. */
void *alloc_check(void *allocation) __attribute__((returns_nonnull));

/* Makes jansson abort as well. */
void alloc_guard_json(void);

void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Any value as compact JSON. NULL stands for null. */
char *alloc_json(const json_t *json) __attribute__((returns_nonnull));

/* A NUL-terminated copy; empty for an absent text. */
char *alloc_string(struct planlatch_text text) __attribute__((returns_nonnull));
