/* A libuv loop in a program that shares its standard streams with others. */
#pragma once

#include <planlatch/error.h>
#include <uv.h>

bool loop_open(uv_loop_t *loop, struct planlatch_error *error);

/* Closes the handles that are still open, whose memory must still be there, and then the loop. */
void loop_close(uv_loop_t *loop);

/* Closes a handle, and then frees its `data`, which is the struct that holds it. */
void loop_close_and_free(uv_handle_t *handle);
