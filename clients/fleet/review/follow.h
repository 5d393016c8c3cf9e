/* The steps of mirror_advance, and what they use of mirror.c. */
#pragma once

#include "mirror.h"

enum progress {
    RESTING,
    MOVED,
    DAEMON_FAILED,
};

enum progress follow_work(struct mirror *mirror);
enum progress follow_answer(struct mirror *mirror);

struct fleet_io *mirror_io(const struct mirror *mirror);
const char *mirror_host(const struct mirror *mirror);
struct wire_topic mirror_answer_topic(const struct mirror *mirror);
bool mirror_is_caught_up(const struct mirror *mirror);

/* Nothing is asked, wanted or published on old news, or in the pause after the last time. */
bool mirror_is_due(const struct mirror *mirror);
void mirror_make_due(struct mirror *mirror);
void mirror_put_off(struct mirror *mirror);

/* A call to the daemon about the item here. It adds the item's id to `params`. */
json_t *mirror_call_new(struct mirror *mirror, const char *method, json_t *params,
                        struct planlatch_error *error);

/* The item here is done with. If the one at home still waits, it is asked under a new id. */
void mirror_leave_attempt(struct mirror *mirror);
