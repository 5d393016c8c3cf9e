#pragma once

/* Runs the terminal inbox until the person leaves, and gives the exit status. It starts on the item
 * with that whole id, unless that is NULL. */
int tui_run(const char *socket, const char *first_id);
