#include "access.h"

#include "proto/support/alloc.h"

#include <string.h>

/* Takes the same time wherever the first wrong character is. */
static bool has_token(const char *token, const char *url) {
    if (strlen(url) < ACCESS_TOKEN_LENGTH + 2 || url[0] != '/' ||
        url[ACCESS_TOKEN_LENGTH + 1] != '/')
        return false;
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < ACCESS_TOKEN_LENGTH; i++)
        difference |= (unsigned char)(url[i + 1] ^ token[i]);
    return difference == 0;
}

/* Any port will do, since `ssh -L` may give the page another. */
static bool is_loopback(const char *host) {
    struct planlatch_text name = {host, strcspn(host, ":")};
    const char *port = host + name.length + (host[name.length] == ':');
    return (planlatch_text_is(name, "127.0.0.1") || planlatch_text_is(name, "localhost")) &&
           strspn(port, "0123456789") == strlen(port);
}

static bool is_own_origin(const struct access_request *request) {
    /* Browsers leave Origin out of a GET, and no GET changes anything. */
    if (!request->origin)
        return strcmp(request->method, "GET") == 0;
    AUTO_FREE char *own_origin = alloc_format("http://%s", request->host);
    return strcmp(request->origin, own_origin) == 0;
}

const char *access_admit(const char *token, const struct access_request *request) {
    if (!request->host || !is_loopback(request->host))
        return NULL;
    if (!is_own_origin(request) || !has_token(token, request->url))
        return NULL;
    return request->url + ACCESS_TOKEN_LENGTH + 2;
}
