#include "access.h"

#include "proto/support/alloc.h"
#include "proto/text.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

#define HTTPS "https://"
#define DIGITS "0123456789"

/* Any port will do, since `ssh -L` may give the page another. */
static bool is_loopback(const char *host) {
    for (const char *const *name = (const char *[]){"127.0.0.1", "localhost", "[::1]", NULL}; *name;
         name++) {
        if (strncasecmp(host, *name, strlen(*name)) != 0)
            continue;
        const char *port = host + strlen(*name);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, DIGITS)]);
    }
    return false;
}

static bool is_from(const struct access_request *request, const char *scheme, const char *host) {
    /* Browsers leave Origin out of a GET, and no GET changes anything. */
    if (!request->origin)
        return strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    AUTO_FREE char *own_origin = alloc_format("%s%s", scheme, host);
    return strcasecmp(request->origin, own_origin) == 0;
}

/* A forwarding header can only get a request refused, so forging one gains nothing. */
enum caller access_caller(const struct access *access, const struct access_request *request) {
    const char *public_host = access->url ? access->url + strlen(HTTPS) : NULL;
    /* No web page can reach a Unix socket under a name of its own, so there Host is of no account.
     * nginx and Tailscale both replace it. */
    if (access->way == WAY_FOR_PROXY)
        return is_from(request, HTTPS, public_host) ? CALLER_PROXY : CALLER_REFUSED;
    if (!request->host)
        return CALLER_REFUSED;
    if (public_host && strcasecmp(request->host, public_host) == 0)
        return access->way == WAY_FOR_BOTH && is_from(request, HTTPS, public_host) ? CALLER_PROXY
                                                                                   : CALLER_REFUSED;
    if (access->url && request->is_forwarded)
        return CALLER_REFUSED;
    return is_loopback(request->host) && is_from(request, "http://", request->host)
               ? CALLER_LOCAL
               : CALLER_REFUSED;
}

static const char *past_any_token(const char *path) {
    if (*path != '/' || strspn(path + 1, DIGITS "abcdef") != ACCESS_TOKEN_LENGTH)
        return NULL;
    const char *rest = path + 1 + ACCESS_TOKEN_LENGTH;
    return *rest == '/' ? rest + 1 : *rest ? NULL : rest;
}

const char *access_past_token(const struct access *access, const char *path) {
    const char *rest = past_any_token(path);
    return rest && sodium_memcmp(path + 1, access->token, ACCESS_TOKEN_LENGTH) == 0 ? rest : NULL;
}

bool access_is_stale_page(const char *path) {
    return past_any_token(path) && !*past_any_token(path);
}

char *access_read_url(const char *typed, struct planlatch_error *error) {
    AUTO_FREE char *url = alloc_string(planlatch_text_trim(planlatch_text_of(typed)));
    for (char *letter = url; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (!string_after(url, HTTPS)) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "--url or $PLANLATCH_URL must start with " HTTPS);
        return NULL;
    }
    char *host = url + strlen(HTTPS),
         *end = host + strspn(host, DIGITS "abcdefghijklmnopqrstuvwxyz.-_:[]");
    if (end == host || end[strspn(end, "/")]) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "--url or $PLANLATCH_URL takes a host's name and perhaps a port, with no "
                       "path or comment: " HTTPS "NAME");
        return NULL;
    }
    *end = '\0';
    char *port = strrchr(host, ':');
    if (port && strcmp(port, ":443") == 0)
        *port = '\0';
    return TAKE(url);
}
