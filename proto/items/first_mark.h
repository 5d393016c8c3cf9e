/* Not part of the public API. */
#pragma once

#include <planlatch/value.h>

/* The character by which an agent tells a command from a message: the first that is no space of any
 * kind, since one that is written in JavaScript trims them all. 0 if that is not ASCII. */
char first_mark(struct planlatch_text text);
