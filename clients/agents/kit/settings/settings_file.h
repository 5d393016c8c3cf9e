/* An agent's JSON settings, changed so that all else stays as its owner wrote it. */
#pragma once

#include "change.h"

struct settings_file {
    char *path, *backup_path;
    struct file_contents text, backup_text;
    json_t *original;
    json_t *backup;     /* as it was before planlatch; NULL if there is no backup */
    json_t *json;       /* change this */
    bool has_our_hooks; /* already, so that it needs no backup */
};

#define AUTO_SETTINGS CLEANUP(settings_file_deinit)

/* A missing or blank file counts as {}. Anything else but a JSON object is refused. */
bool settings_file_read(struct settings_file *file, const char *folder, const char *name,
                        struct planlatch_error *error);
void settings_file_deinit(struct settings_file *file);

/* Gives the member of that type, making it if it is missing. Refuses one of another type. */
json_t *settings_file_member(const struct settings_file *file, json_t *parent, const char *name,
                             json_type type, struct planlatch_error *error);

/* Gives `member` of the top-level object `group` the value that it had before planlatch. */
void settings_file_put_back(struct settings_file *file, const char *group, const char *member);

/* `extras` are those of jsonc.h that its agent reads. */
bool settings_file_install(const struct settings_file *file, int extras, struct changes *changes,
                           struct planlatch_error *error);

/* If no other setting or comment has changed since the backup, this puts its very bytes back. */
bool settings_file_remove(const struct settings_file *file, struct changes *changes,
                          struct planlatch_error *error);
