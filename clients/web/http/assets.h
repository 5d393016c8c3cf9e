/* The files of page/, built in by embed.cmake. */
#pragma once

#include <planlatch/value.h>

struct asset {
    const char *name, *type;
    struct planlatch_text content, gzipped;
};

/* The last has no name. */
extern const struct asset assets[];
