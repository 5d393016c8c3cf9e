/* The topics under which a machine may have something on the server. A machine may not read its own
 * stream, so only this file tells the next run what to erase. It has a line `TOPIC PARTS` for each.
 */
#pragma once

#include <planlatch/error.h>

struct sent_topics {
    char *path;
    json_t *parts; /* by topic, the most that it has had */
};

/* A file that is missing or damaged costs only time: the server drops everything after a day. */
bool sent_topics_open(struct sent_topics *sent, const char *machine, struct planlatch_error *error);
void sent_topics_deinit(struct sent_topics *sent);

void sent_topics_note(struct sent_topics *sent, const char *topic, size_t parts);

/* Once the topics of earlier boots have been erased. */
void sent_topics_keep_only(struct sent_topics *sent, const char *boot);
