/* The block half of document.h. */
#pragma once

#include <planlatch/value.h>

/* The blocks of a safe text with no tabs, or NULL if there is too much of it to render. */
json_t *blocks_of(struct planlatch_text text);
