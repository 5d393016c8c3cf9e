/* Whole files. */
#pragma once

#include <planlatch/error.h>
#include <planlatch/value.h>

#include "proto/support/cleanup.h"

struct file_contents {
    char *data; /* NUL-terminated */
    size_t length;
};

#define AUTO_CONTENTS CLEANUP(file_contents_deinit)

void file_contents_deinit(struct file_contents *contents);
struct planlatch_text file_text(const struct file_contents *contents);

/* These stop reading, and fail, once they are past `limit`. errno survives a failure. */
bool file_read_fd(int fd, const char *name, size_t limit, struct file_contents *contents,
                  struct planlatch_error *error);
bool file_read(const char *path, size_t limit, struct file_contents *contents,
               struct planlatch_error *error);

/* For a path that someone else chose: a FIFO or a device fails, where it could block. */
bool file_read_regular(const char *path, size_t limit, struct file_contents *contents);

/* The same for a file of JSON. NULL on any failure. */
json_t *file_read_json(const char *path);

bool file_write_fd(int fd, struct planlatch_text text);

/* As one line. */
bool file_write_json_new(int fd, json_t *json);

/* All at once, and synced. A new file is the user's alone; an old one keeps its owner and mode.
 * One that is mounted or has hard links cannot be swapped for another, and is written over. */
bool file_replace(const char *path, struct planlatch_text text, struct planlatch_error *error);
bool file_replace_with_json(const char *path, const json_t *json, struct planlatch_error *error);

/* All at once too. Of several programs that try it together, one wins. */
bool file_create_unless_there(const char *path, struct planlatch_text text,
                              struct planlatch_error *error);

/* Names the path and errno's cause. Gives false. */
bool file_fail_to_change(const char *path, struct planlatch_error *error);

/* The path of a file in planlatch's state folder. Free it. */
char *file_state_path(const char *name, struct planlatch_error *error);
