#pragma once

#include "clients/cli/command.h"

/* Prints a command that answers this record and no other. `options` and `operands` are added as
 * they are, and each is empty or starts with a space. */
void next_command_print(const struct invocation *invocation, const char *verb, const json_t *record,
                        const char *options, const char *operands);
