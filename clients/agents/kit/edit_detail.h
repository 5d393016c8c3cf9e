/* A change to a file, as the `detail` of a permission prompt in the format "diff". */
#pragma once

#include <planlatch/value.h>

/* Every line of both texts, under `heading`. An absent `old` stands for a new file. */
json_t *edit_detail_of(struct planlatch_text path, const char *heading, struct planlatch_text old,
                       struct planlatch_text new);
