/* One HTTP request. Anyone may have the page's files, which hold nothing of the user's, and try to
 * get in. "events" and "api/NAME" are under "/TOKEN/", or for a paired device under "/paired/". */
#pragma once

#include "anonymous_connections.h"
#include "clients/web/access/sign_in.h"
#include "clients/web/api/jobs.h"
#include "clients/web/events/streams.h"

/* What all requests are served from. */
struct services {
    struct entrance entrance;
    struct strangers strangers;
    struct jobs jobs;
    struct streams streams;
    uv_async_t run_server; /* resuming a connection does not wake libmicrohttpd's epoll fd */
};

/* libmicrohttpd's handler, with the services as its context. It is called for the headers, for each
 * piece of the body, at the end, and after a suspension. */
enum MHD_Result request_handle(void *services, struct MHD_Connection *connection, const char *url,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **request);

/* For its notice that the request is over, which is its one place of death. That never comes while
 * a worker has the request, because the connection is suspended. */
void request_on_end(void *context, struct MHD_Connection *connection, void **request,
                    enum MHD_RequestTerminationCode cause);
