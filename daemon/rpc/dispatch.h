/* From lines of JSON-RPC to methods. */
#pragma once

#include "daemon/net/connection.h"

/* For a pool whose context is a struct served_socket. */
extern const struct connection_handler dispatch_handler;
