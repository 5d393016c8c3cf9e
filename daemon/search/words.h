/* The words of a record, as the index takes them. */
#pragma once

#include <planlatch/value.h>
#include <stdio.h>

/* Writes a text for FTS5's tokenizer, which splits at anything but letters and digits. In a script
 * that has no spaces each character becomes a word, so that a phrase can match anywhere. */
void words_write(FILE *out, struct planlatch_text text);

/* All that a person might remember of an item, a session or a blocked prompt, and of its long
 * texts. Free it. */
char *words_of(const json_t *record, const struct planlatch_text *texts, size_t count,
               size_t *length);
