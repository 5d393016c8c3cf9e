/* Runs git on a user's repository, through a git folder of our own.
 *
 * An agent can write its repository's config, which names programs for git to run. So git gets only
 * those settings that say what the files are, and a clean environment. It then runs no filter, hook
 * or monitor, fetches nothing, and has nothing of the user's to lock. */
#pragma once

#include "clients/agents/kit/daemon/repository.h"
#include "clients/base/text/buffer.h"

#include <planlatch/error.h>
#include <sys/types.h>

struct git {
    const struct repository *repository;
    char *folder; /* our git folder */
    char *program;
    json_t *config; /* the user's, by name */
    struct planlatch_error *error;
};

#define AUTO_GIT CLEANUP(git_deinit)

/* The repository and the error must outlast it. Objects that are in `folder` already stay. */
bool git_open(struct git *git, const struct repository *repository, const char *folder,
              struct planlatch_error *error);
void git_deinit(struct git *git);

bool git_config_is_true(const struct git *git, const char *name);

/* Empties our own index. */
void git_clear_index(const struct git *git);

/* What a command gets, beside our own index and objects. */
enum git_reach {
    GIT_NOTHING = 0,
    GIT_FILES = 1, /* the working tree */
    GIT_INDEX = 2, /* the user's, in place of ours. Only for a command that reads it */
    /* The user's. Only for a command that writes no object: git touches one that it has already. */
    GIT_OBJECTS = 4,
    GIT_SPARSE = 8, /* a sparse index stays so */
};

#define GIT_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct git_run {
    const struct git *git;
    pid_t process;
    FILE *out;
    int complaints;
    char *record; /* the last that git_read gave */
    size_t length, capacity;
};

/* `input` may be NULL. A failure shows in git_finish, which must follow. */
struct git_run git_start(const struct git *git, unsigned reach, const struct buffer *input,
                         const char *const *words);

/* Reads up to and with `end`. False when the output is over. */
bool git_read(struct git_run *run, char end);

bool git_finish(struct git_run *run);

/* All three. `out` may be NULL. */
bool git_call(const struct git *git, unsigned reach, const struct buffer *input, struct buffer *out,
              const char *const *words);

/* Adds a string with its NUL, as -z has it. */
void git_add_record(struct buffer *records, const char *string);
