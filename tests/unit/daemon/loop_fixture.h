/* A libuv loop that tests turn by hand, and the far ends of connections on it. */
#pragma once

#include "daemon/net/connection.h"
#include "tests/unit/support.h"

extern uv_loop_t loop;

void loop_set_up(void);

/* Closes every handle that is left, and waits for the threads. */
void loop_tear_down(void);

/* One turn, which waits a millisecond at most. */
void loop_turn(void);

#define TURN_UNTIL(condition)                                                                      \
    while (!(condition))                                                                           \
    loop_turn()

struct far_end {
    int fd;
    struct planlatch_framer input;
};

struct far_end far_end_connect(struct pool *pool);
void far_end_close(struct far_end *end);

/* These turn the loop until they are done. The line lasts until the test ends; NULL is EOF. */
void far_end_send(struct far_end *end, const char *bytes);
const char *far_end_next_line(struct far_end *end);
