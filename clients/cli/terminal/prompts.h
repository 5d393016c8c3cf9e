#pragma once

#include <planlatch/outcome.h>

/* Ends a line with what ended the prompt, and prints the hook's reason beneath. */
void prompts_print_outcome(const json_t *record, const struct planlatch_report *report);
