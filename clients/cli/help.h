#pragma once

#include "command_table.h"

/* For NULL, the list of commands. */
void command_print_help(const struct command *command);
