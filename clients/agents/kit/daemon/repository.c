#include "repository.h"

#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "proto/items/ids.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <limits.h>
#include <string.h>

/* The first line of one of git's small files, or NULL. */
static char *read_line(const char *folder, const char *name) {
    AUTO_FREE char *path = alloc_format("%s/%s", folder, name);
    AUTO_CONTENTS struct file_contents contents = {0};
    if (!file_read_regular(path, PATH_MAX, &contents))
        return NULL;
    return alloc_format("%.*s", (int)strcspn(contents.data, "\r\n"), contents.data);
}

static char *resolve(const char *folder, const char *path) {
    AUTO_FREE char *joined = alloc_format("%s/%s", path[0] == '/' ? "" : folder, path);
    return realpath(joined, NULL);
}

/* In a worktree or a submodule, .git is a file that says where git's folder is. */
static char *git_folder_in(const char *folder) {
    AUTO_FREE char *line = read_line(folder, ".git");
    const char *elsewhere = string_after(line, "gitdir: ");
    AUTO_FREE char *git = resolve(folder, elsewhere ? elsewhere : ".git");
    AUTO_FREE char *head = git ? read_line(git, "HEAD") : NULL;
    return head ? TAKE(git) : NULL;
}

bool repository_open(struct repository *repository, const char *root) {
    AUTO_FREE char *git = git_folder_in(root);
    AUTO_FREE char *line = git ? read_line(git, "commondir") : NULL;
    char *shared = git ? resolve(git, line ? line : ".") : NULL;
    *repository = (struct repository){0};
    if (shared)
        *repository =
            (struct repository){alloc_format("%s", *root ? root : "/"), TAKE(git), shared};
    return shared != NULL;
}

bool repository_find(struct repository *repository, const char *folder) {
    AUTO_FREE char *root = folder ? realpath(folder, NULL) : NULL;
    *repository = (struct repository){0};
    for (char *end = root ? strchr(root, '\0') : NULL; end; end = strrchr(root, '/')) {
        *end = '\0';
        if (repository_open(repository, root))
            return true;
    }
    return false;
}

void repository_deinit(struct repository *repository) {
    free(repository->root);
    free(repository->git);
    free(repository->shared);
}

static void add_name(json_t *params, const struct repository *repository) {
    AUTO_FREE char *shared = alloc_format("%s", repository->shared);
    /* shop/.git, shop/.bare and shop.git are all "shop". */
    if (basename(shared)[0] == '.')
        *strrchr(shared, '/') = '\0';
    char *name = basename(shared), *suffix = strrchr(name, '.');
    if (suffix && suffix != name && strcmp(suffix, ".git") == 0)
        *suffix = '\0';
    fields_put_text(params, "repo", planlatch_text_of(*name ? name : NULL));
}

char *repository_branch(const struct repository *repository) {
    AUTO_FREE char *head = read_line(repository->git, "HEAD");
    if (head && strspn(head, "0123456789abcdef") > ID_SHORT_LENGTH)
        return alloc_string((struct planlatch_text){head, ID_SHORT_LENGTH});
    const char *branch = string_after(head, "ref: refs/heads/");
    /* A repository in the reftable format keeps its real HEAD in a binary file. */
    return branch && strcmp(branch, ".invalid") != 0 ? alloc_format("%s", branch) : NULL;
}

void repository_add(json_t *params, const char *folder) {
    AUTO_REPOSITORY struct repository repository = {0};
    if (!repository_find(&repository, folder))
        return;
    AUTO_FREE char *branch = repository_branch(&repository);
    add_name(params, &repository);
    fields_put_text(params, "branch", planlatch_text_of(branch));
    fields_put_text(params, "root", planlatch_text_of(repository.root));
}
