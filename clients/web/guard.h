/* Who may use the server.
 *
 * The token is the first part of every path. It is never a cookie, because a browser would send
 * that to every port of 127.0.0.1, whoever listens there. */
#pragma once

#include <microhttpd.h>
#include <planlatch/error.h>

#define TOKEN_LENGTH 40

struct guard {
    char token[TOKEN_LENGTH + 1];
};

bool guard_init(struct guard *guard, struct planlatch_error *error);

/* The path after "/TOKEN/", or NULL if the token, Host or Origin is wrong. */
const char *guard_admit(const struct guard *guard, struct MHD_Connection *connection,
                        const char *method, const char *url);
