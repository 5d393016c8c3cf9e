/* Takes a phone's way to the page: through the proxy, to this machine's `planlatch web`. */
#pragma once

#include "clients/base/services/page_address.h"

struct proxy_finding {
    const char *state, *fix; /* `fix` is NULL if all is well */
};

struct proxy_finding proxy_check(const struct page_address *address);
