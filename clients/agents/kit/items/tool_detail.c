#include "tool_detail.h"

#include "call_rest.h"
#include "clients/base/system/file.h"
#include "clients/base/text/buffer.h"
#include "edit_detail.h"
#include "json_text.h"
#include "notice.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/items/summary.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <errno.h>
#include <string.h>

#define PREVIEWED_BYTES_MAX ((size_t)256 << 10)

#define OPTIONS_OPENING "# with "

/* Options such as dangerouslyDisableSandbox change what a command can do, so they come first. */
static json_t *detail_of_command(const json_t *input) {
    if (!fields_peek(input, "command").data)
        return NULL;
    json_auto_t *options =
        call_rest_without(input, (const char *[]){"command", "description", NULL});
    AUTO_BUFFER struct buffer detail = {0};
    /* A command's own comment must not pass for its options. */
    if (json_object_size(options) ||
        string_after(fields_peek(input, "command").data, OPTIONS_OPENING)) {
        AUTO_FREE char *text = json_text_indented(options, 0);
        buffer_add_format(&detail, OPTIONS_OPENING "%s\n", text);
    }
    buffer_add(&detail, fields_peek(input, "command"));
    return planlatch_text_encode(buffer_text(&detail));
}

static const char *reach_of_edit(const json_t *input) {
    return fields_is_true(input, "replace_all") ? "everywhere in the file" : "in one place";
}

static json_t *detail_of_edit(const json_t *input) {
    struct planlatch_text path = fields_peek(input, "file_path"),
                          old = fields_peek(input, "old_string"),
                          new = fields_peek(input, "new_string");
    const json_t *replaces_all = json_object_get(input, "replace_all");
    if (!edit_detail_is_exact(path) || !edit_detail_is_exact(old) || !edit_detail_is_exact(new) ||
        (replaces_all && !json_is_boolean(replaces_all)) ||
        !call_rest_is_empty(
            input, (const char *[]){"file_path", "old_string", "new_string", "replace_all", NULL}))
        return NULL;
    /* With text on both sides, the diff shows a last line break that changes. */
    bool moves_break =
        edit_detail_ends_line(old) && edit_detail_ends_line(new) && (!old.length || !new.length);
    AUTO_FREE char *heading =
        alloc_format("%s%s", reach_of_edit(input), moves_break ? ", with the last line break" : "");
    return edit_detail_of(path, heading, old, new);
}

/* False unless the agent would do just this. It may bend an edit to make it fit: to the file's line
 * ends or quotation marks, or by taking the line break away with a text that it deletes. */
static bool apply_edit(struct buffer *edited, struct planlatch_text file, const json_t *input) {
    struct planlatch_text old = fields_peek(input, "old_string"),
                          new = fields_peek(input, "new_string");
    if (!old.length || !edit_detail_is_exact(file) || memchr(file.data, '\r', file.length))
        return false;
    size_t count = 0;
    const char *rest = file.data, *end = file.data + file.length;
    for (const char *at; (at = memmem(rest, (size_t)(end - rest), old.data, old.length)); count++) {
        buffer_add(edited, (struct planlatch_text){rest, (size_t)(at - rest)});
        buffer_add(edited, new);
        rest = at + old.length;
        if (edited->length > 2 * PREVIEWED_BYTES_MAX ||
            (!new.length && !edit_detail_ends_line(old) && *rest == '\n'))
            return false;
    }
    buffer_add(edited, (struct planlatch_text){rest, (size_t)(end - rest)});
    return count == 1 || (count && fields_is_true(input, "replace_all"));
}

/* What is read from the disk goes into a preview alone, since history keeps the detail. */
static json_t *preview_of_edit(const json_t *input) {
    struct planlatch_text path = fields_peek(input, "file_path");
    AUTO_CONTENTS struct file_contents file = {0};
    AUTO_BUFFER struct buffer edited = {0};
    return *path.data == '/' && file_read_regular(path.data, PREVIEWED_BYTES_MAX, &file) &&
                   apply_edit(&edited, file_text(&file), input)
               ? edit_detail_in_hunks(path, reach_of_edit(input), file_text(&file),
                                      buffer_text(&edited))
               : NULL;
}

static json_t *diff_of_write(const json_t *input, const char *heading, struct planlatch_text old) {
    struct planlatch_text new = fields_peek(input, "content");
    AUTO_FREE char *full = alloc_format(
        "%s%s", heading, edit_detail_ends_line(new) ? "" : ", with no last line break");
    return edit_detail_of(fields_peek(input, "file_path"), full, old, new);
}

static json_t *detail_of_write(const json_t *input) {
    if (!edit_detail_is_exact(fields_peek(input, "file_path")) ||
        !edit_detail_is_exact(fields_peek(input, "content")) ||
        !call_rest_is_empty(input, (const char *[]){"file_path", "content", NULL}))
        return NULL;
    return diff_of_write(input, "the whole file, in place of any old text", planlatch_text_of(""));
}

static json_t *preview_of_write(const json_t *input) {
    const char *path = fields_peek(input, "file_path").data;
    if (*path != '/' || fields_peek(input, "content").length > PREVIEWED_BYTES_MAX)
        return NULL;
    if (access(path, F_OK) < 0 && errno == ENOENT)
        return diff_of_write(input, "a new file", (struct planlatch_text){0});
    AUTO_CONTENTS struct file_contents old = {0};
    return file_read_regular(path, PREVIEWED_BYTES_MAX, &old)
               ? diff_of_write(input, "the whole file", file_text(&old))
               : NULL;
}

static const struct {
    const char *format;
    json_t *(*detail_of)(const json_t *input), *(*preview_of)(const json_t *input);
} views[TOOL_VIEW_COUNT] = {
    [TOOL_VIEW_COMMAND] = {"command", detail_of_command, NULL},
    [TOOL_VIEW_EDIT] = {"diff", detail_of_edit, preview_of_edit},
    [TOOL_VIEW_WRITE] = {"diff", detail_of_write, preview_of_write},
};

/* "Edit: src/cart.c", or the tool and its input on one line. A command needs none. */
static json_t *summary_of_call(const char *tool, const json_t *input, struct planlatch_text cwd) {
    const char *path = fields_peek(input, "file_path").data;
    if (path && cwd.length && strncmp(path, cwd.data, cwd.length) == 0 && path[cwd.length] == '/')
        path += cwd.length + 1;
    AUTO_FREE char *one_line = path ? NULL : json_text_indented(input, 0);
    AUTO_FREE char *summary = alloc_format("%s: %s", tool, path ? path : one_line);
    return planlatch_text_encode(summary_of_plain(planlatch_text_of(summary)));
}

json_t *tool_detail_params_of_new(const char *tool, const char *format, json_t *detail) {
    return json_pack("{ss s{ss so ss}}", "kind", kind_name(KIND_PERMISSION), "ask", "tool", tool,
                     "detail", detail, "format", format);
}

json_t *tool_detail_params(const char *tool, enum tool_view view, const json_t *input,
                           struct planlatch_text cwd) {
    if (!tool || !json_is_object(input))
        return NULL;
    json_t *detail = view ? views[view].detail_of(input) : NULL;
    bool is_command = detail && view == TOOL_VIEW_COMMAND;
    json_t *preview = detail && !is_command ? views[view].preview_of(input) : NULL;
    AUTO_FREE char *as_json = detail ? NULL : json_text_indented(input, 2);
    json_t *params = detail ? tool_detail_params_of_new(tool, views[view].format, detail)
                            : tool_detail_params_of_new(tool, "text", json_string(as_json));
    fields_put_new(params, "summary", is_command ? NULL : summary_of_call(tool, input, cwd));
    fields_put_new(params, "preview", preview);
    if (is_command)
        notice_add_claim(params, fields_peek(input, "description"));
    return params;
}
