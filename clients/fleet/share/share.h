/* `planlatch fleet share`: a UI that offers this daemon's items to reviewers, and does what those
 * whom it trusts have signed. */
#pragma once

#include "sharer.h"

extern const struct fleet_role share_role;
