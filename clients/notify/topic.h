/* An ntfy topic. Whoever knows its URL can read it, so no message names that or the token. */
#pragma once

#include <planlatch/error.h>
#include <stdint.h>

struct topic {
    char *url, *token; /* `token` may be NULL */
    char *alias;       /* names it in a file's name, and does not give it away */
};

/* `given` is the URL, or "@" and a file that has the URL on one line and perhaps a token on
 * another. */
bool topic_open(struct topic *topic, const char *given, struct planlatch_error *error);
void topic_deinit(struct topic *topic);

struct topic_request {
    enum {
        TOPIC_PUSH,
        TOPIC_WITHDRAW,
        TOPIC_CHECK
    } kind;               /* a check sends no message */
    int64_t push_id;      /* for the first two */
    char *message, *link; /* for a push; `link` may be NULL */
};

struct topic_result {
    enum {
        TOPIC_DONE,
        TOPIC_FAILED,  /* for a cause that may pass */
        TOPIC_REFUSED, /* as it will be again, until someone changes a setting */
        TOPIC_OVER_QUOTA,
    } outcome;
    bool is_withdrawable;  /* the server has kept the push's id, as ntfy does since 2.16 */
    int64_t messages_left; /* of today's quota; -1 if the server does not say */
    struct planlatch_error error;
};

/* Blocks for up to 12 s. */
struct topic_result topic_run(const struct topic *topic, const struct topic_request *request);
