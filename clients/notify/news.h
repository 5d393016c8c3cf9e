/* What the desktop and the phone are both told of: that something needs a person, or no longer
 * does. */
#pragma once

#include <planlatch/value.h>

struct news_listener {
    /* `record` is an item, a session or a prompt outcome. Its `key` may be an earlier one's. */
    void (*arrived)(void *context, const char *key, json_t *record);
    void (*left)(void *context, const char *key);
    void *context;
};

/* `is_wanted` is whether the person has asked to hear of such a notification. */
void news_dispatch(const struct news_listener *listener, const json_t *notification,
                   bool is_wanted);

/* Such as "Question in shop". Safe text; free it. */
char *news_heading(const json_t *record);
