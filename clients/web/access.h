/* Who may use the server.
 *
 * The token is the first part of every path. It is never a cookie, because a browser would send
 * that to every port of 127.0.0.1, whoever listens there. */
#pragma once

#define ACCESS_TOKEN_LENGTH 40

/* `host` and `origin` are those headers, or NULL. */
struct access_request {
    const char *method, *url, *host, *origin;
};

/* The path after "/TOKEN/", or NULL if the token, Host or Origin is wrong. */
const char *access_admit(const char *token, const struct access_request *request);
