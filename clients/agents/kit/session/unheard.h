#pragma once

#include "session.h"

/* Takes NULL. Ends a wait as not applied, because its answer has not reached the model. */
void wait_unheard(struct wait *wait, const char *why);
