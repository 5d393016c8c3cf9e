#pragma once

#include <jansson.h>

/* JSON for people to read, with each number as short as it can be and stay the same. Free it. */
char *json_text_indented(const json_t *json, size_t spaces);
