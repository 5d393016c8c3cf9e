/* What the desktop and the phone are both told of: that something needs a person, or no longer
 * does. */
#pragma once

#include <planlatch/value.h>

struct news_listener {
    /* Of an item, a session or a prompt outcome. `key` names it, and may be that of an earlier one.
     */
    void (*arrived)(void *context, const char *key, json_t *record);
    void (*left)(void *context, const char *key);
    void *context;
};

/* `is_wanted` is whether the person has asked to hear of such a notification. */
void news_tell(const struct news_listener *listener, const json_t *notification, bool is_wanted);

/* Such as "Question in shop". Safe text; free it. */
char *news_heading(const json_t *record);
