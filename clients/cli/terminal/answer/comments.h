/* `reply --comment PATH:[old]LINE[-LINE]:TEXT`. */
#pragma once

#include "clients/cli/command.h"

/* The `comments` of an answer to the turn that has this work. */
json_t *comments_given(const struct invocation *invocation, const json_t *work,
                       struct planlatch_error *error);
