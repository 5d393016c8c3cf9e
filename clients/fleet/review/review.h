/* `planlatch fleet review`: an agent that asks this daemon whatever waits on the fleet's machines,
 * and signs the answers. */
#pragma once

#include "reviewer.h"

extern const struct fleet_role review_role;
