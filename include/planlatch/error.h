#pragma once

#include <jansson.h>
#include <stdbool.h>

enum planlatch_error_code {
    PLANLATCH_ERROR_PARSE = -32700,
    PLANLATCH_ERROR_INVALID_REQUEST = -32600,
    PLANLATCH_ERROR_UNKNOWN_METHOD = -32601,
    PLANLATCH_ERROR_INVALID_PARAMS = -32602,
    PLANLATCH_ERROR_INTERNAL = -32603,
    PLANLATCH_ERROR_NOT_ALLOWED = -32001,
    PLANLATCH_ERROR_NOT_FOUND = -32002,
    PLANLATCH_ERROR_CONFLICT = -32003,
    PLANLATCH_ERROR_LIMIT = -32004,
    PLANLATCH_ERROR_NOT_STORED = -32005,

    /* These are never on the wire. */
    PLANLATCH_ERROR_UNREACHABLE = -1, /* no daemon, a lost connection, or no reply in time */
    PLANLATCH_ERROR_SYSTEM = -2,      /* a local failure, such as a file that cannot be read */
    PLANLATCH_ERROR_TOO_LARGE = -3,   /* sent as LIMIT with `data.lasting`: no other try fits */
};

struct planlatch_error {
    int code;
    char message[512]; /* names the cause; may quote untrusted input */
};

/* Fills in the error, unless it is NULL. Returns false, for `return planlatch_fail(...)`. */
bool planlatch_fail(struct planlatch_error *error, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A JSON-RPC error object. */
json_t *planlatch_error_encode(const struct planlatch_error *error);
void planlatch_error_decode(struct planlatch_error *error, const json_t *json);
