/* A pending plan without its content, in memory of its own. */
#pragma once

#include <planlatch/plan.h>

/* The bytes of all its texts but the content. */
size_t brief_text_bytes(const struct planlatch_plan *plan);

/* Drops the content, and moves the other texts into one new allocation. Free that when done. */
char *brief_detach(struct planlatch_plan *plan);
