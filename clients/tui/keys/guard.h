/* The one guard against slips. Every request passes it, and it knows no view.
 *
 * Keys with no pause between them are a run. From its first stray character on, a run is text, and
 * does nothing. A request that answers or leaves needs the pauses that the key table names, so it
 * is never the middle of a sentence, half of a doubled key, or meant for what was there before.
 *
 * A subject is any JSON that stands for what such a request would act on, or NULL if the screen
 * does not show that. Times are in milliseconds. */
#pragma once

#include "table.h"

#include <jansson.h>
#include <stdint.h>

#define GUARD_MOMENT_MS 500

struct guard {
    json_t *shown; /* the subject of the last frame */
    bool is_drawn; /* since the last key */
    bool run_is_text;
    int64_t run_ends_at;
    int64_t seen_at;     /* from when the person has had a moment to see `shown` */
    struct request held; /* until the run ends */
};

/* Gives the request that the views get in its place. Takes over the subject. */
struct request guard_admit(struct guard *guard, struct request request, json_t *subject,
                           int64_t now);

/* Gives the held request once its pause is over, and otherwise none. Takes over the subject. */
struct request guard_release(struct guard *guard, json_t *subject, int64_t now);

/* After each frame, and with NULL when something else has had the screen. Takes over the subject.
 */
void guard_note_shown(struct guard *guard, json_t *subject, int64_t now);
