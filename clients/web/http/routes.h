/* What each path serves. Anyone may have the page's files, which hold nothing of the user's, and
 * try to get in. "events" and "api/NAME" are under "/TOKEN/", or for a paired device "/paired/". */
#pragma once

#include "clients/web/access/access.h"
#include "clients/web/access/browser_key.h"
#include "clients/web/api/events.h"

#include <microhttpd.h>

/* What all requests are served from. */
struct site {
    struct access access;
    struct browser_key key;
    struct events *events;
    const char *socket; /* the daemon's, or NULL for the default */
};

struct request {
    const struct site *site;
    struct MHD_Connection *connection;
    const char *method, *path;
    enum caller caller;
    char *device;       /* the name of the paired device that sent it, or NULL */
    const char *inside; /* the rest of the path, if a secret has admitted it */
    struct buffer body;
};

/* Reads the headers, and fills in `caller`, `device` and `inside`. */
void routes_admit(struct request *request);
enum MHD_Result routes_refuse(const struct request *request);

/* Replies to a request whose body has come. It blocks for as long as that takes. */
enum MHD_Result routes_serve(struct request *request);
