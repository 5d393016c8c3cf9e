/* Parses a line, and keeps two of its values as they were written.
 *
 * A reply carries its call's id as it was sent, but jansson refuses a number past 64 bits, and
 * spells 1.10 another way. And jansson reads and writes strings a character at a time, which would
 * be two thirds of the loop's work for a plan. So its text goes to UIs as the bytes that came. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/error.h>
#include <planlatch/value.h>

#define ID_BYTES_MAX 1024

struct parsed_line {
    json_t *message;    /* as planlatch_message_parse gives it, but for an id too large for that */
    char *id;           /* as JSON text; NULL if there is none that a reply could carry */
    const json_t *plan; /* params.planContent, if it has only plain escapes; else NULL */
    struct planlatch_text written_plan; /* that string's place in the line, with its quotes */
};

#define AUTO_PARSED_LINE CLEANUP(parsed_line_deinit)

struct parsed_line line_parse(char *line, size_t length, struct planlatch_error *error);
void parsed_line_deinit(struct parsed_line *parsed);
