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

static char *find_git_folder(const char *start) {
    AUTO_FREE char *folder = realpath(start, NULL);
    for (char *end = folder ? strchr(folder, '\0') : NULL; end; end = strrchr(folder, '/')) {
        *end = '\0';
        char *git = git_folder_in(folder);
        if (git)
            return git;
    }
    return NULL;
}

static void add_name(json_t *params, const char *git) {
    AUTO_FREE char *line = read_line(git, "commondir");
    AUTO_FREE char *shared = resolve(git, line ? line : ".");
    if (!shared)
        return;
    /* shop/.git, shop/.bare and shop.git are all "shop". */
    if (basename(shared)[0] == '.')
        *strrchr(shared, '/') = '\0';
    char *name = basename(shared), *suffix = strrchr(name, '.');
    if (suffix && suffix != name && strcmp(suffix, ".git") == 0)
        *suffix = '\0';
    fields_put_text(params, "repo", planlatch_text_of(*name ? name : NULL));
}

static void add_branch(json_t *params, const char *git) {
    AUTO_FREE char *head = read_line(git, "HEAD");
    struct planlatch_text branch = planlatch_text_of(string_after(head, "ref: refs/heads/"));
    if (head && strspn(head, "0123456789abcdef") > ID_SHORT_LENGTH)
        branch = (struct planlatch_text){head, ID_SHORT_LENGTH}; /* a commit, on no branch */
    /* A repository in the reftable format keeps its real HEAD in a binary file. */
    if (!planlatch_text_is(branch, ".invalid"))
        fields_put_text(params, "branch", branch);
}

void repository_add(json_t *params, const char *folder) {
    AUTO_FREE char *git = folder ? find_git_folder(folder) : NULL;
    if (!git)
        return;
    add_name(params, git);
    add_branch(params, git);
}
