/* What a person types into a UI's search box. */
#pragma once

#include <planlatch/value.h>

/* Adds it to the params of item.list. A word such as "project:shop" or "kind:question" becomes that
 * filter, and the others the search. */
void search_words_put(json_t *params, const char *typed);
