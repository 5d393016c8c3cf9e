#pragma once

#include "tests/unit/support.h"

/* A pending plan's record, with these members added or replaced. It lasts until the test ends. */
json_t *record_with(const char *members);
