/* An ntfy topic. Whoever knows its URL can read it, so no message of ours names that or the token.
 */
#pragma once

#include <planlatch/error.h>

struct topic {
    char *url, *token; /* `token` may be NULL */
};

/* `given` is the URL, or "@" and a file that has the URL on one line and perhaps a token on
 * another. */
bool topic_open(struct topic *topic, const char *given, struct planlatch_error *error);
void topic_deinit(struct topic *topic);

/* Blocks for up to 10 s. `link` may be NULL. */
bool topic_publish(const struct topic *topic, const char *message, const char *link,
                   struct planlatch_error *error);
