/* The systemd user units. */
#pragma once

#include <stdbool.h>

bool service_manager_is_there(void);
bool service_is_enabled(void);

/* These say what they do, or would do. False if systemctl failed. */
bool service_enable(const char *socket, bool dry_run);
bool service_disable(bool dry_run);
