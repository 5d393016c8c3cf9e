#pragma once

#include "peer.h"

/* Carries out one line of JSON-RPC, and replies unless the call is a notification or must wait. */
void dispatch_line(struct peer *peer, char *line, size_t length);
