/* JSON as people write it in settings: with comments and trailing commas. */
#pragma once

#include "clients/base/text/buffer.h"

#include <planlatch/error.h>

enum jsonc_extra {
    JSONC_COMMENTS = 1,
    JSONC_TRAILING_COMMAS = 2,
    JSONC_BOM = 4,
};

struct jsonc {
    char *plain; /* the text with its BOM, comments and trailing commas blanked, so offsets hold */
    struct buffer comments; /* all of them, end to end */
    int extras;             /* that the text has */
};

#define AUTO_JSONC CLEANUP(jsonc_deinit)

struct jsonc jsonc_scan(struct planlatch_text text);
void jsonc_deinit(struct jsonc *jsonc);

/* A text with no value counts as {}. Anything else but an object is refused. */
json_t *jsonc_parse(struct planlatch_text text, struct planlatch_error *error);

/* The same for a file. NULL on any failure. */
json_t *jsonc_read(const char *path);
