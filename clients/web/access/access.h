/* Whether a request comes from this machine or through the proxy, and what lets it in from there.
 *
 * On this machine that is the token, as the first part of the path. It is never a cookie, because a
 * browser would send that to every port of 127.0.0.1. Through the proxy it is a paired device's
 * cookie. Neither counts in the other's place. */
#pragma once

#include <planlatch/error.h>

#define ACCESS_TOKEN_LENGTH 40

struct access {
    char token[ACCESS_TOKEN_LENGTH + 1];
    const char *url; /* the proxy's, as access_read_url gives it; NULL for none */
    enum {
        WAY_FOR_BOTH,  /* the port, where Host tells them apart */
        WAY_FOR_LOCAL, /* the port, when the proxy has a socket */
        WAY_FOR_PROXY, /* that socket */
    } way;
};

enum caller {
    CALLER_REFUSED,
    CALLER_LOCAL,
    CALLER_PROXY,
};

/* `host` and `origin` are those headers, or NULL. */
struct access_request {
    const char *method, *host, *origin;
    bool is_forwarded; /* it has a header that only proxies add */
};

enum caller access_caller(const struct access *access, const struct access_request *request);

/* The path after "/TOKEN/", or NULL if the token is not there. */
const char *access_past_token(const struct access *access, const char *path);

/* Whether the path is the page's under another token, such as an earlier run's. */
bool access_is_stale_page(const char *path);

/* What a person gave as --url, spelled as a browser's Origin is. Free it. */
char *access_read_url(const char *typed, struct planlatch_error *error);
