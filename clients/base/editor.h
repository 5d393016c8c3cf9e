#pragma once

#include "file.h"

/* Lets the person change a text in $VISUAL, $EDITOR or vi, on a private file. The result is UTF-8.
 * If the editor fails, so does this; if what it saved is unusable, the error says where it is. */
bool editor_run(struct planlatch_text text, struct file_contents *edited,
                struct planlatch_error *error);

/* Saves an edit that could not be sent, and says where on stderr. */
void editor_rescue(struct planlatch_text text);
