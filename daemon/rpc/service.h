/* Opens and closes what all peers share, and passes the inbox's news on to them. */
#pragma once

#include "service_state.h"

/* Start from {0}. After a failure there is nothing to undo. */
bool service_open(struct service *service, uv_loop_t *loop, const char *folder, int64_t grace_ms,
                  struct planlatch_error *error);

/* To close it, close every peer and call the first; run the loop to its end; call the second. */
void service_stop(struct service *service);
void service_close(struct service *service);
