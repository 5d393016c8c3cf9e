/* A snapshot, as it is kept: a heading, and an entry for each file, in the order of their paths. */
#pragma once

#include "clients/base/text/buffer.h"

#include <planlatch/error.h>
#include <sys/stat.h>

#define MODE_FILE 0100644
#define MODE_PROGRAM 0100755
#define MODE_LINK 0120000
#define MODE_SUBMODULE 0160000

#define SHOWN_FILE_BYTES_MAX ((int64_t)4 << 20)

/* Why a file's content is not at hand. In a manifest, the letter stands in place of its id. */
enum gap {
    GAP_NONE = 0,
    GAP_LARGE = 'L',
    GAP_CROWDED = 'C',
    GAP_UNREADABLE = 'U',
    GAP_FILTERED = 'F',
    GAP_MISSING = 'M',
    GAP_INSIDE = 'I',
};

struct entry {
    const char *path; /* NULL where there is no such file */
    const char *id;   /* git's, of `id_length` digits. NULL with a gap */
    /* 0 for a file that is as the user's index has it, and else from stamp_of_status. A submodule's
     * stands for the uncommitted changes in it. */
    uint64_t stamp;
    unsigned mode;
    uint8_t id_length;
    char gap;
};

struct manifest_heading {
    int64_t taken_at;    /* when it was begun */
    int64_t last_change; /* the latest sign that anything had changed */
    const char *branch;
};

struct manifest {
    struct manifest_heading heading;
    struct planlatch_text entries, mapped;
};

#define AUTO_MANIFEST CLEANUP(manifest_close)

/* Leaves it empty on failure. */
bool manifest_open(struct manifest *manifest, const char *folder, const char *name,
                   struct planlatch_error *error);
void manifest_close(struct manifest *manifest);

/* Takes the first of some entries. At their end it gives one with no path. Each is
 * "MODE ID STAMP\tPATH\0", so what `git ls-files --stage -z` prints for a merged file is one. */
struct entry manifest_next(struct planlatch_text *entries);

void manifest_add_heading(struct buffer *out, struct manifest_heading heading);
void manifest_add(struct buffer *out, const struct entry *entry);

/* As `git update-index -z --index-info` takes it. */
void entry_add_for_index(struct buffer *out, const struct entry *entry);

bool entry_has_same_id(const struct entry *a, const struct entry *b);

/* A number that stands for `stamp` and these bytes. It is never 0. */
uint64_t stamp_add(uint64_t stamp, const void *bytes, size_t length);

/* It changes whenever the file does. */
uint64_t stamp_of_status(const struct stat *status);

/* When the file last changed in any way, on the wall clock. */
int64_t change_time_of(const struct stat *status);
