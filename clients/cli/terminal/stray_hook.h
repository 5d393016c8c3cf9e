/* An agent that reads another's hooks may drop their arguments. It then runs a bare planlatch with
 * an event on stdin, and passes what that prints to its model. */
#pragma once

#include <stdbool.h>

/* Whether stdin holds a JSON object. It is read only if it does. */
bool stray_hook_takes_input(void);
