/* A plan's text is most of a call, and jansson reads and writes strings a character at a time. So
 * a text with only plain escapes is cut out of the line, and goes to UIs as the bytes that came. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/value.h>

struct plan_text {
    json_t *text;
    json_t *literal; /* a string that holds the text as JSON, with its quotes */
};

#define AUTO_PLAN_TEXT CLEANUP(plan_text_deinit)

void plan_text_deinit(struct plan_text *plan);

/* Gives just what planlatch_message_parse would, and fills in `plan` from params.planContent. For
 * any line that it cannot do that for, it gives NULL. */
json_t *plan_text_parse_message(const char *line, size_t length, struct plan_text *plan);
