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

enum news_weight {
    NEWS_UNWANTED,
    NEWS_QUIET,  /* a turn that would be wanted, but says that the person has been told of it */
    NEWS_WANTED, /* the person has asked to hear of such a notification */
};

void news_dispatch(const struct news_listener *listener, const json_t *notification,
                   enum news_weight weight);

/* Whether it tells of something that has happened, which no answer will end: a prompt outcome, or a
 * reply that its agent never collected. */
bool news_is_event(const json_t *record);

/* Such as "shop (fix-cart)", and "Question in shop (fix-cart)". Safe text; free it. */
char *news_place(const json_t *record);
char *news_heading(const json_t *record);
