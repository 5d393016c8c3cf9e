#pragma once

#include <stdbool.h>

/* Runs the terminal inbox until the person leaves, and gives the exit status. It starts on the item
 * with that whole id, unless that is NULL. With `closes_on_jump`, going to an agent's pane leaves
 * it too, which closes the tmux popup that it runs in. */
int tui_run(const char *socket, const char *first_id, bool closes_on_jump);
