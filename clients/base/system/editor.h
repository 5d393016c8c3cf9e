/* Lets the person change a text in $VISUAL, $EDITOR or vi, on a private file. */
#pragma once

#include "file.h"

/* Start from {0}. */
struct edit {
    struct file_contents contents; /* UTF-8, as last read */
    char *path;                    /* of the file, if it was left in place */
};

#define AUTO_EDIT CLEANUP(edit_deinit)

void edit_deinit(struct edit *edit);

enum edit_result {
    EDIT_FAILED, /* if what was saved is unusable, the error says where it is */
    EDIT_CHANGED,
    EDIT_UNCHANGED,
};

/* An editor that comes back with the text unchanged may still be open, as `code` is without --wait.
 * So that file is left in place. */
enum edit_result editor_run(struct planlatch_text text, struct edit *edit,
                            struct planlatch_error *error);

/* Looks again at a file that was left in place. */
enum edit_result editor_reread(struct edit *edit, struct planlatch_error *error);

/* Saves an edit that could not be sent, and says where on stderr. */
void editor_rescue(struct planlatch_text text);
