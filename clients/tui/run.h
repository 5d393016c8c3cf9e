#pragma once

/* Runs the terminal inbox until the person leaves, and gives the exit status. */
int tui_run(const char *socket);
