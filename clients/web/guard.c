#include "guard.h"

#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>

bool guard_init(struct guard *guard, struct planlatch_error *error) {
    unsigned char random[TOKEN_LENGTH / 2];
    if (getentropy(random, sizeof random) < 0)
        return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "cannot make a token: %s",
                              strerror(errno));
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(guard->token + 2 * i, 3, "%02x", random[i]);
    return true;
}

/* Takes the same time wherever the first wrong character is. */
static bool has_token(const struct guard *guard, const char *url) {
    if (strlen(url) < TOKEN_LENGTH + 2 || url[0] != '/' || url[TOKEN_LENGTH + 1] != '/')
        return false;
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= (unsigned char)(url[i + 1] ^ guard->token[i]);
    return difference == 0;
}

/* Any port will do, since `ssh -L` may give the page another. */
static bool is_loopback(const char *host) {
    struct planlatch_text name = {host, strcspn(host, ":")};
    const char *port = host + name.length + (host[name.length] == ':');
    return (planlatch_text_is(name, "127.0.0.1") || planlatch_text_is(name, "localhost")) &&
           strspn(port, "0123456789") == strlen(port);
}

const char *guard_admit(const struct guard *guard, struct MHD_Connection *connection,
                        const char *method, const char *url) {
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
    if (!host || !is_loopback(host))
        return NULL;
    AUTO_FREE char *own_origin = alloc_format("http://%s", host);
    /* Browsers leave Origin out of a GET, and no GET changes anything. */
    bool origin_fits = origin ? strcmp(origin, own_origin) == 0 : strcmp(method, "GET") == 0;
    return origin_fits && has_token(guard, url) ? url + TOKEN_LENGTH + 2 : NULL;
}
