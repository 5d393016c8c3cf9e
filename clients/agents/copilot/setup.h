/* The descriptor's install, remove and check: see kit/descriptor.h. */
#pragma once

#include "clients/agents/kit/change.h"

bool copilot_install(const char *folder, const char *socket, struct changes *changes,
                     struct planlatch_error *error);
bool copilot_install_permissions(const char *folder, const char *socket, struct changes *changes,
                                 struct planlatch_error *error);
bool copilot_remove(const char *folder, struct changes *changes, struct planlatch_error *error);
bool copilot_check(const char *folder, struct planlatch_error *error);
