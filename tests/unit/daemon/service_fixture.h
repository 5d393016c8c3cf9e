/* The whole daemon but its listeners: both sockets' pools, the inbox, the store and its threads. */
#pragma once

#include "daemon/rpc/service.h"
#include "loop_fixture.h"
#include "store_fixture.h"

extern struct service service;

/* One connection on each socket, and a UI that has registered and watches. */
extern struct far_end control, agent, watcher;

void service_set_up(void);
void service_tear_down(void);

/* Sends a call with the id 1. */
void send_call(struct far_end *end, const char *method, const char *params);
json_t *next_message(struct far_end *end);

/* The result of a call, which must succeed. */
json_t *call(struct far_end *end, const char *method, const char *params);

/* The error of a call, which must fail. */
struct planlatch_error refusal(struct far_end *end, const char *method, const char *params);

/* Sends a request on the control socket, and waits until the watcher has heard of it. */
void request_plan(const char *id);
