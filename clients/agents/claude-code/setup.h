/* The descriptor's install, remove and check: see kit/descriptor.h. */
#pragma once

#include "clients/agents/kit/change.h"

bool claude_install(const char *folder, const char *socket, struct changes *changes,
                    struct planlatch_error *error);
bool claude_remove(const char *folder, struct changes *changes, struct planlatch_error *error);
bool claude_check(const char *folder, struct planlatch_error *error);
