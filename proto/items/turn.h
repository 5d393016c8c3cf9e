/* How a turn ended, and the limits on its texts. Not part of the public API. */
#pragma once

#include <planlatch/value.h>

#define TURN_TEXT_BYTES_MAX ((size_t)1 << 20) /* of a message, and of a reply */
#define TURN_ERROR_BYTES_MAX ((size_t)64 << 10)

enum turn_outcome {
    TURN_UNKNOWN,
    TURN_FINISHED,
    TURN_FAILED,
    TURN_STOPPED,
    TURN_DIED,
    TURN_OUTCOME_COUNT,
};

/* The first is NULL. */
extern const char *const turn_outcome_names[TURN_OUTCOME_COUNT];

/* Of a turn's record, or of the last turn in a session's. */
enum turn_outcome turn_outcome_of(const json_t *record);

/* Failed or died. */
bool turn_is_failure(enum turn_outcome outcome);

/* A JSON string of at most `bytes_max`. A longer text keeps its start and its end, and says so
 * between them. NULL for a blank one. */
json_t *turn_text_within(struct planlatch_text text, size_t bytes_max);
