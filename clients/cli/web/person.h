/* The page's link and a paired device can answer, so an agent gets neither. */
#pragma once

#include "clients/cli/command.h"

/* Complains if this runs below an agent. `act` completes "an agent cannot". */
bool web_check_person(const struct invocation *invocation, const char *act);
