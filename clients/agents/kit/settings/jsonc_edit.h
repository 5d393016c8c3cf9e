#pragma once

#include <planlatch/value.h>

/* `text`, which jsonc_parse must accept, changed to hold `wanted`. Only the members that differ are
 * touched, and new ones follow the text's own style. Free it. */
char *jsonc_edit(struct planlatch_text text, const json_t *wanted);
