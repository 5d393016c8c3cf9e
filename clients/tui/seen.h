/* When the person last looked at prompt outcomes, so that those that came since are marked. */
#pragma once

#include <stdint.h>

int64_t seen_load(void);

/* A failure only means that some outcomes are marked again. */
void seen_save(int64_t time);
