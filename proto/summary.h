#pragma once

#include <planlatch/value.h>

/* A plan's default summary, as a part of the plan: the text of its first heading, else its first
 * line that is not blank, cut to 200 characters. Absent for a blank plan. */
struct planlatch_text summary_of(struct planlatch_text plan);
