#include "worktree.h"

#include "clients/agents/kit/daemon/repository.h"
#include "clients/base/system/program.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* A checkout takes as long as it takes. */
#define GIT(worktree, error, ...)                                                                  \
    program_output((const char *[]){"git", "-C", (worktree)->source, __VA_ARGS__, NULL}, -1, error)

static bool succeeded(char *output) {
    free(output);
    return output != NULL;
}

void worktree_deinit(struct worktree *worktree) {
    free(worktree->source);
    free(worktree->path);
    free(worktree->folder);
    free(worktree->new_branch);
}

static bool is_branch_name(const struct worktree *worktree, const char *branch) {
    /* git prints another name for one such as @{-1}, and takes a lone @ for HEAD. */
    AUTO_FREE char *meant = GIT(worktree, NULL, "check-ref-format", "--branch", branch);
    return meant && strcmp(meant, branch) == 0 && strcmp(branch, "@") != 0;
}

static char *path_beside(const char *top, const char *branch) {
    json_auto_t *found = json_object();
    repository_add(found, top);
    const char *own_name = basename(top), *repository = fields_peek(found, "repo").data;
    char *path = alloc_format("%.*s%s-%s", (int)(own_name - top), top,
                              repository ? repository : own_name, branch);
    for (char *slash = path + (own_name - top); (slash = strchr(slash, '/'));)
        *slash = '-';
    return path;
}

static bool check_out(struct worktree *worktree, const char *branch,
                      struct planlatch_error *error) {
    AUTO_FREE char *local = alloc_format("refs/heads/%s", branch);
    if (succeeded(GIT(worktree, NULL, "show-ref", "--verify", "-q", local)))
        return succeeded(GIT(worktree, error, "worktree", "add", "-q", worktree->path, branch));
    AUTO_FREE char *pattern = alloc_format("refs/remotes/*/%s", branch);
    AUTO_FREE char *remote =
        GIT(worktree, NULL, "for-each-ref", "--count=1", "--format=%(refname)", pattern);
    if (!succeeded(GIT(worktree, error, "branch", branch, remote && *remote ? remote : "HEAD")))
        return false;
    worktree->new_branch = alloc_format("%s", branch);
    return succeeded(GIT(worktree, error, "worktree", "add", "-q", worktree->path, branch));
}

static char *counterpart_of_source(const struct worktree *worktree) {
    AUTO_FREE char *below = GIT(worktree, NULL, "rev-parse", "--show-prefix");
    AUTO_FREE char *folder = alloc_format("%s/%s", worktree->path, below ? below : "");
    char *real = realpath(folder, NULL);
    return real ? real : alloc_format("%s", worktree->path);
}

bool worktree_add(struct worktree *worktree, const char *source, const char *branch,
                  struct planlatch_error *error) {
    worktree->source = alloc_format("%s", source);
    struct planlatch_error cause;
    AUTO_FREE char *top = GIT(worktree, &cause, "rev-parse", "--show-toplevel");
    if (!top)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "a worktree needs a git repository, and %s is in none: %s", source,
                              cause.message);
    if (!is_branch_name(worktree, branch))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "\"%s\" cannot be the name of a git branch", branch);
    /* Of two that start at once, only the one that makes the folder goes on. */
    AUTO_FREE char *path = path_beside(top, branch);
    if (mkdir(path, ACCESSPERMS) < 0)
        return planlatch_fail(
            error, PLANLATCH_ERROR_INVALID_PARAMS, "cannot make the worktree %s: %s", path,
            errno == EEXIST ? "it is there already. Start in that folder, or name another branch"
                            : strerror(errno));
    worktree->path = TAKE(path);
    if (!check_out(worktree, branch, &cause))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "git made no worktree: %s",
                              cause.message);
    worktree->folder = counterpart_of_source(worktree);
    return true;
}

void worktree_undo(const struct worktree *worktree, bool force) {
    if (!worktree->path)
        return;
    free(GIT(worktree, NULL, "worktree", "remove", force ? "--force" : "--", worktree->path));
    rmdir(worktree->path);
    /* git keeps a branch that is checked out, or has commits of its own. */
    if (worktree->new_branch)
        free(GIT(worktree, NULL, "branch", "-d", worktree->new_branch));
}
