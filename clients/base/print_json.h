#pragma once

#include <jansson.h>
#include <stdio.h>

/* One line, in ASCII, so that no text in it can act on a terminal. */
static inline void print_json(const json_t *json) {
    json_dumpf(json, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY);
    putchar('\n');
}
