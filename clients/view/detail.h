#pragma once

#include <planlatch/value.h>

/* All that a permission prompt would run or write, safe and a line at a time: [{text, mark}]. It is
 * the record's `preview` if it has one. In a diff, `mark` is "+", "-", "@" for the start of a hunk,
 * or "file" for a file's name; otherwise it is empty. */
json_t *detail_lines(const json_t *record);
