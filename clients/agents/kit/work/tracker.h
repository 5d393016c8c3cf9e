/* Follows what a session changes in its repository, and attaches that to its turns' items.
 *
 * Nothing here waits for git. Each call notes the time and queues a job, and a child process does
 * the jobs in order, once the agent has had its reply. An idle session has no such process. */
#pragma once

#include <planlatch/value.h>
#include <uv.h>

struct tracker;

/* NULL if PLANLATCH_DIFF is 0. The functions below take that, and do nothing. `socket` may be NULL,
 * and must outlive the tracker. */
struct tracker *tracker_new(uv_loop_t *loop, const char *socket);

/* `left_id` is an item that outlasts the session, or NULL. A process stays behind to attach its
 * work, and to remove the scratch folder. The loop must run on to release the tracker. */
void tracker_free(struct tracker *tracker, const char *left_id);

/* Where the agent works now; NULL for this process's folder. Call it before the rest. */
void tracker_follow(struct tracker *tracker, const char *folder);

/* Does nothing while a turn is under way. */
void tracker_begin_turn(struct tracker *tracker);

/* A task starts anew here. `id` is the plan's item, or NULL. */
void tracker_approve_plan(struct tracker *tracker, const char *id, struct planlatch_text plan);

enum tracker_ending {
    TRACKER_NO_ITEM,    /* nobody will ask what this turn did */
    TRACKER_WHOLE,      /* it may be attached from now on */
    TRACKER_UNPROMPTED, /* the same, for a session whose first prompt was never seen */
};

/* Does nothing unless a turn is under way. */
void tracker_end_turn(struct tracker *tracker, enum tracker_ending ending);

/* Gives that item the work of the last turn that can have one. */
void tracker_attach(struct tracker *tracker, const char *id);
