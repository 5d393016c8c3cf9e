/* One admitted HTTP request: GET for the page's files and "events", POST for "api/NAME". */
#pragma once

#include "jobs.h"
#include "streams.h"

#include <planlatch/framing.h>

/* With its envelope, a body must fit in one line to the daemon. */
#define REQUEST_BODY_MAX (PLANLATCH_LINE_MAX - 1024)

/* What all requests are served from. */
struct services {
    struct jobs jobs;
    struct streams streams;
    uv_async_t run_server; /* resuming a connection does not wake libmicrohttpd's epoll fd */
};

struct request;

struct request *request_new(struct services *services, struct MHD_Connection *connection);

/* For libmicrohttpd's notice that the request is over, which is its one place of death. That never
 * comes while a worker has the request, because the connection is suspended. Takes NULL. */
void request_free(struct request *request);

/* False once the body is larger than REQUEST_BODY_MAX. */
bool request_add_body(struct request *request, struct planlatch_text piece);

/* Replies to a request whose body is complete, or suspends it until it can be called again. */
enum MHD_Result request_serve(struct request *request, const char *method, const char *path);
