#include "comments.h"

#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/items/comment.h"
#include "proto/items/raw_bytes.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

/* Takes out "." and "..", by the text alone: a file that was deleted has no real path. */
static char *tidied(const char *path) {
    struct buffer out = {0};
    for (const char *rest = path; *rest; rest += *rest == '/') {
        struct planlatch_text name = {rest, strcspn(rest, "/")};
        rest += name.length;
        if (planlatch_text_is(name, "..") && out.length)
            buffer_cut(&out, (size_t)(strrchr(out.data, '/') - out.data));
        else if (name.length && !planlatch_text_is(name, "."))
            buffer_add_format(&out, "/%.*s", (int)name.length, name.data);
    }
    return buffer_take(&out);
}

/* Of the repository that a file is in, as the length of a start of its path; -1 for none. */
static int root_length(const char *path) {
    for (const char *end = strrchr(path, '/'); end;
         end = memrchr(path, '/', (size_t)(end - path))) {
        AUTO_FREE char *git = alloc_format("%.*s/.git/HEAD", (int)(end - path), path);
        if (access(git, F_OK) == 0 || errno == ENOTDIR) /* in a worktree, .git is a file */
            return (int)(end - path);
    }
    return -1;
}

/* A path as the shell means it, from its repository's root. Outside of any, the current folder
 * stands for the root. */
static char *from_root(const char *path) {
    AUTO_FREE char *folder = getcwd(NULL, 0);
    AUTO_FREE char *joined = alloc_format("%s/%s", *path == '/' || !folder ? "" : folder, path);
    AUTO_FREE char *whole = tidied(joined);
    int length = root_length(whole);
    if (length >= 0)
        return alloc_format("%s", whole + length + 1);
    AUTO_FREE char *alone = tidied(path);
    return alloc_format("%s", *path == '/' || !*alone ? path : alone + 1);
}

static const json_t *file_at(const json_t *work, const char *path, bool of_turn) {
    json_auto_t *encoded = raw_bytes_encode(planlatch_text_of(path));
    const json_t *file = work_find_file(work_files(work, of_turn), planlatch_text_of_json(encoded));
    return file ? file
                : work_find_file(work_files(work, !of_turn), planlatch_text_of_json(encoded));
}

/* A path as `show` prints it comes first. */
static const json_t *file_named(const json_t *work, const char *path, bool of_turn) {
    const json_t *file = file_at(work, path, of_turn);
    AUTO_FREE char *other = file ? NULL : from_root(path);
    return file ? file : file_at(work, other, of_turn);
}

static bool take_line(const char **text, int *line) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    long number = strtol(*text, &end, 10);
    *line = number < INT_MAX ? (int)number : INT_MAX;
    *text = end;
    return true;
}

/* Reads what follows the path and its colon. */
static bool read_lines_and_text(const char *rest, struct comment *comment) {
    comment->is_old = strncasecmp(rest, "old", strlen("old")) == 0;
    rest += comment->is_old ? strlen("old") : 0;
    if (!take_line(&rest, &comment->start_line))
        return false;
    comment->end_line = comment->start_line;
    if (*rest == '-' && (rest++, !take_line(&rest, &comment->end_line)))
        return false;
    comment->text = planlatch_text_of(rest + (*rest == ':'));
    return *rest == ':';
}

static json_t *encode_on(const json_t *file, struct comment comment,
                         struct planlatch_error *error) {
    json_auto_t *text = json_string(comment.text.data);
    const char *fault = !comment.start_line                     ? "names line 0; lines start at 1"
                        : comment.end_line < comment.start_line ? "ends before it starts"
                        : planlatch_text_is_blank(comment.text) ? "has no text"
                        : !text                                 ? "is not UTF-8 text"
                                                                : NULL;
    comment.path = fields_peek(file, "path");
    comment.is_old |= fields_is(file, "status", "deleted");
    if (!fault)
        return comment_encode(&comment);
    planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the comment on \"%.200s\" %s",
                   comment.path.data, fault);
    return NULL;
}

/* A path may hold colons, so it ends at the first that leaves the name of a changed file. */
static json_t *comment_given(const char *given, const json_t *work, bool of_turn,
                             struct planlatch_error *error) {
    AUTO_FREE char *first_path = NULL;
    for (const char *colon = strchr(given, ':'); colon && colon - given < PATH_MAX;
         colon = strchr(colon + 1, ':')) {
        struct comment comment = {.is_of_turn = of_turn};
        if (colon == given || !read_lines_and_text(colon + 1, &comment))
            continue;
        AUTO_FREE char *path = alloc_format("%.*s", (int)(colon - given), given);
        const json_t *file = file_named(work, path, of_turn);
        if (file)
            return encode_on(file, comment, error);
        if (!first_path)
            first_path = TAKE(path);
    }
    if (first_path)
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "\"%.200s\" is not among the files in this turn's diff, which 'planlatch "
                       "show' lists",
                       first_path);
    else
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "--comment takes PATH:LINE[-LINE]:TEXT, not \"%.200s\"", given);
    return NULL;
}

json_t *comments_given(const struct invocation *invocation, const json_t *work,
                       struct planlatch_error *error) {
    json_auto_t *comments = json_array();
    for (char **given = invocation->repeats; *given; given++) {
        json_t *comment = comment_given(*given, work, invocation_option(invocation, "turn"), error);
        if (!comment)
            return NULL;
        json_array_append_new(comments, comment);
    }
    return TAKE(comments);
}
