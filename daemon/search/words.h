/* The words of a record, as the index takes them. */
#pragma once

#include <planlatch/value.h>
#include <stdio.h>

/* Writes a text for FTS5's tokenizer, which splits at anything but letters and digits. In a script
 * that has no spaces each character becomes a word, so that a phrase can match anywhere. */
void words_write(FILE *out, struct planlatch_text text);

/* Writes all that a person might remember of an item, a session or a blocked prompt. */
void words_write_record(FILE *out, const json_t *record);
