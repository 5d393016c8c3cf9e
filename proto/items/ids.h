/* Ids: making them up, and shortening them for people. Not part of the public API. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

#define ID_SHORT_LENGTH 8
#define ID_PREFIX_MIN 4 /* the shortest start of an id that may name it */

/* Whether lists show only the first ID_SHORT_LENGTH characters: true for a random-looking id. */
bool id_is_shortened(struct planlatch_text id);

/* Fills a buffer with random hex digits and a NUL. `size` is odd, and 257 at most. */
bool id_fill_random(char *hex, size_t size, struct planlatch_error *error);
