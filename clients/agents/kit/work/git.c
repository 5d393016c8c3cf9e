#include "git.h"

#include "clients/base/system/file.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/support/linux.h"
#include "proto/text.h"
#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/paths.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define SECONDS_MAX 30
#define WRITTEN_BYTES_MAX ((rlim_t)32 << 20) /* in any one file */
#define COPIED_BYTES_MAX ((size_t)512 << 20)
#define WORDS_MAX 64

#define OWN_CONFIG                                                                                 \
    "[core]\nbare = true\nquotePath = false\nprotectNTFS = false\nlooseCompression = 1\n"          \
    "bigFileThreshold = 5m\npackedGitWindowSize = 8m\npackedGitLimit = 32m\n"                      \
    "deltaBaseCacheLimit = 16m\n[sparse]\nexpectFilesOutsideOfPatterns = true\n"
#define SHA256_CONFIG "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"

static const char *const file_settings[] = {
    "core.filemode",   "core.symlinks",  "core.ignorecase",   "core.autocrlf",      "core.eol",
    "core.trustctime", "core.checkstat", "core.excludesfile", "core.attributesfile"};
static const char *const sparse_settings[] = {"core.sparsecheckout", "core.sparsecheckoutcone",
                                              "index.sparse"};

/* For the one command that reads the user's config, in the user's environment. It runs nothing. */
#define GIT_USERS_CONFIG 256

/* Not from a folder in a repository, such as node_modules/.bin, which an agent may write. */
static char *find_program(void) {
    for (const char *path = getenv("PATH"); path && *path; path += strspn(path, ":")) {
        int length = (int)strcspn(path, ":");
        AUTO_FREE char *folder = alloc_format("%.*s", length, path);
        AUTO_FREE char *program = alloc_format("%s/git", folder);
        AUTO_REPOSITORY struct repository around = {0};
        if (folder[0] == '/' && access(program, X_OK) == 0 &&
            (!repository_find(&around, folder) || strcmp(around.root, "/") == 0))
            return TAKE(program);
        path += length;
    }
    return NULL;
}

static size_t add_settings(const struct git *git, const char *const *names, size_t count,
                           const char **argv) {
    size_t added = 0;
    for (size_t i = 0; i < count; i++) {
        const char *value = fields_peek(git->config, names[i]).data;
        if (value) {
            argv[added++] = "-c";
            argv[added++] = alloc_format("%s=%s", names[i], value);
        }
    }
    return added;
}

static void set_environment(const struct git *git, unsigned reach) {
    const struct repository *repository = git->repository;
    if (reach & GIT_USERS_CONFIG) {
        unsetenv("GIT_CONFIG");
        unsetenv("GIT_COMMON_DIR");
        setenv("GIT_DIR", repository->git, 1);
        return;
    }
    clearenv();
    setenv("GIT_DIR", git->folder, 1);
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    setenv("GIT_FLUSH", "0", 1);
    if (reach & GIT_FILES)
        setenv("GIT_WORK_TREE", repository->root, 1);
    if (reach & GIT_INDEX)
        setenv("GIT_INDEX_FILE", alloc_format("%s/index", repository->git), 1);
    if (reach & GIT_OBJECTS) /* a link, since a path with a colon would be two */
        setenv("GIT_ALTERNATE_OBJECT_DIRECTORIES", "users-objects", 1);
}

static _Noreturn void become(const struct git *git, unsigned reach, const char *const *words) {
    const char *argv[WORDS_MAX] = {"git"};
    size_t count = 1;
    if (reach & GIT_FILES)
        count += add_settings(git, file_settings, COUNT_OF(file_settings), argv + count);
    if (reach & GIT_SPARSE)
        count += add_settings(git, sparse_settings, COUNT_OF(sparse_settings), argv + count);
    while (*words)
        argv[count++] = *words++;
    set_environment(git, reach);
    linux_die_with_parent();
    alarm(SECONDS_MAX);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){WRITTEN_BYTES_MAX, WRITTEN_BYTES_MAX});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (chdir(reach & GIT_FILES ? git->repository->root : git->folder) == 0)
        execv(git->program, (char **)argv);
    dprintf(STDERR_FILENO, "fatal: %s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

static int open_nameless(const struct git *git) {
    AUTO_FREE char *path = alloc_format("%s/XXXXXX", git->folder);
    int fd = mkostemp(path, O_CLOEXEC);
    unlink(path);
    return fd;
}

struct git_run git_start(const struct git *git, unsigned reach, const struct buffer *input,
                         const char *const *words) {
    struct git_run run = {git, -1, .complaints = open_nameless(git)};
    AUTO_CLOSE int in = open_nameless(git);
    int ends[2];
    if (in < 0 || run.complaints < 0 || (input && !file_write_fd(in, buffer_text(input))) ||
        lseek(in, 0, SEEK_SET) < 0 || pipe2(ends, O_CLOEXEC) < 0) {
        file_fail_to_change(git->folder, git->error);
        return run;
    }
    /* After fork, libuv would close two descriptors by the numbers that its own once had. */
    run.process = _Fork();
    if (run.process == 0) {
        dup2(in, STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        dup2(run.complaints, STDERR_FILENO);
        become(git, reach, words);
    }
    if (run.process < 0)
        planlatch_fail(git->error, PLANLATCH_ERROR_SYSTEM, "cannot start git: %s", strerror(errno));
    close(ends[1]);
    run.out = alloc_check(fdopen(ends[0], "r"));
    return run;
}

bool git_read(struct git_run *run, char end) {
    ssize_t length = run->out ? getdelim(&run->record, &run->capacity, end, run->out) : -1;
    run->length = length < 0 ? 0 : (size_t)length;
    return length > 0;
}

static bool fail_as_told(const struct git_run *run, int status) {
    struct planlatch_error *error = run->git->error;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return planlatch_fail(error, PLANLATCH_ERROR_LIMIT, "git took more than %d s", SECONDS_MAX);
    char told[4096] = "";
    const char *cause =
        pread(run->complaints, told, sizeof told - 1, 0) > 0 ? strstr(told, "fatal: ") : NULL;
    cause = cause ? cause + strlen("fatal: ") : *told ? told : "it gave no reason";
    return planlatch_fail(error, PLANLATCH_ERROR_SYSTEM, "git failed: %.*s",
                          (int)strcspn(cause, "\n"), cause);
}

bool git_finish(struct git_run *run) {
    AUTO_CLOSE int complaints = run->complaints;
    free(run->record);
    if (run->out)
        fclose(run->out);
    int status = -1;
    return run->process > 0 &&
           ((waitpid(run->process, &status, 0) > 0 && status == 0) || fail_as_told(run, status));
}

bool git_call(const struct git *git, unsigned reach, const struct buffer *input, struct buffer *out,
              const char *const *words) {
    struct git_run run = git_start(git, reach, input, words);
    while (git_read(&run, '\n'))
        if (out)
            buffer_add(out, (struct planlatch_text){run.record, run.length});
    return git_finish(&run);
}

void git_add_record(struct buffer *records, const char *string) {
    buffer_add(records, (struct planlatch_text){string, strlen(string) + 1});
}

/* git will have no HOME to find these by. */
static void locate_setting(struct git *git, const char *name, const char *usual) {
    const char *given = fields_peek(git->config, name).data, *home = getenv("HOME"),
               *config = getenv("XDG_CONFIG_HOME");
    AUTO_FREE char *path = NULL;
    if (!given && config && *config)
        path = alloc_format("%s/git/%s", config, usual);
    else if (!given && home)
        path = alloc_format("%s/.config/git/%s", home, usual);
    else if (string_after(given, "~/"))
        path = alloc_format("%s%s", home ? home : "", given + 1);
    if (path)
        json_object_set_new(git->config, name, json_string_nocheck(path));
}

static bool read_config(struct git *git) {
    struct git_run run =
        git_start(git, GIT_USERS_CONFIG, NULL, GIT_WORDS("config", "-z", "--list"));
    while (git_read(&run, '\0')) {
        char *value = run.record;
        const char *name = strsep(&value, "\n");
        json_object_set_new(git->config, name, json_string_nocheck(value ? value : "true"));
    }
    locate_setting(git, "core.excludesfile", "ignore");
    locate_setting(git, "core.attributesfile", "attributes");
    return git_finish(&run);
}

bool git_config_is_true(const struct git *git, const char *name) {
    const char *value = fields_peek(git->config, name).data;
    return value && (strcasecmp(value, "true") == 0 || strcasecmp(value, "yes") == 0 ||
                     strcasecmp(value, "on") == 0 || strtol(value, NULL, 10));
}

/* The copy is empty, but for `more`, if the user has no such file. */
static bool copy_file(const struct git *git, const char *from, const char *name, const char *more) {
    AUTO_FREE char *path = alloc_format("%s/%s", from, name);
    AUTO_CONTENTS struct file_contents contents = {0};
    AUTO_BUFFER struct buffer copy = {0};
    if (file_read_regular(path, COPIED_BYTES_MAX, &contents))
        buffer_add(&copy, file_text(&contents));
    buffer_add_string(&copy, more);
    return scratch_write(git->folder, name, buffer_text(&copy), git->error);
}

/* git touches the shared part of a split index whenever it reads that, so it gets a copy. */
static void copy_shared_index(const char *path, void *context) {
    const struct git *git = context;
    AUTO_FREE char *copy = alloc_format("%s/%s", git->folder, basename(path));
    if (string_after(basename(path), "sharedindex.") && access(copy, F_OK) < 0)
        copy_file(git, git->repository->git, basename(path), "");
}

static bool make_folders(const struct git *git) {
    for (const char *const *name = GIT_WORDS("objects/pack", "refs", "info"); *name; name++) {
        AUTO_FREE char *path = alloc_format("%s/%s", git->folder, *name);
        if (!planlatch_make_dirs(path, git->error))
            return false;
    }
    AUTO_FREE char *objects = alloc_format("%s/objects", git->repository->shared);
    AUTO_FREE char *link = alloc_format("%s/users-objects", git->folder);
    return symlink(objects, link) == 0 || errno == EEXIST || file_fail_to_change(link, git->error);
}

static bool fill_folder(struct git *git) {
    const struct repository *repository = git->repository;
    const char *config = fields_is(git->config, "extensions.objectformat", "sha256")
                             ? OWN_CONFIG SHA256_CONFIG
                             : OWN_CONFIG;
    scratch_each(repository->git, copy_shared_index, git);
    return scratch_write(git->folder, "HEAD", planlatch_text_of("ref: refs/heads/none\n"),
                         git->error) &&
           scratch_write(git->folder, "config", planlatch_text_of(config), git->error) &&
           copy_file(git, repository->shared, "info/exclude", "") &&
           /* No attribute may pass a text off as binary, and so hide it from the reader. */
           copy_file(git, repository->shared, "info/attributes", "\n* !diff\n") &&
           (!git_config_is_true(git, "index.sparse") ||
            copy_file(git, repository->git, "info/sparse-checkout", ""));
}

bool git_open(struct git *git, const struct repository *repository, const char *folder,
              struct planlatch_error *error) {
    *git =
        (struct git){repository, alloc_format("%s", folder), find_program(), json_object(), error};
    if (!git->program)
        return planlatch_fail(
            error, PLANLATCH_ERROR_SYSTEM,
            "there is no git on the agent's PATH, in a folder outside any repository");
    return make_folders(git) && read_config(git) && fill_folder(git);
}

void git_deinit(struct git *git) {
    free(git->folder);
    free(git->program);
    json_decref(git->config);
}

void git_clear_index(const struct git *git) {
    for (const char *const *name = GIT_WORDS("index", "index.lock"); *name; name++) {
        AUTO_FREE char *path = alloc_format("%s/%s", git->folder, *name);
        unlink(path);
    }
}
