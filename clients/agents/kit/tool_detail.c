#include "tool_detail.h"

#include "clients/base/buffer.h"
#include "clients/base/file.h"
#include "edit_detail.h"
#include "json_text.h"
#include "proto/fields.h"
#include "proto/kind.h"
#include "proto/summary.h"
#include "proto/support/alloc.h"

#include <errno.h>
#include <string.h>

#define OLD_FILE_BYTES_MAX ((size_t)256 << 10)

/* The members of an input that are not in a NULL-terminated list. */
static json_t *rest_of(const json_t *input, const char *const *shown) {
    json_t *rest = json_copy((json_t *)input);
    for (; *shown; shown++)
        json_object_del(rest, *shown);
    return rest;
}

static bool has_only(const json_t *input, const char *const *shown) {
    json_auto_t *rest = rest_of(input, shown);
    return json_object_size(rest) == 0;
}

/* Options such as dangerouslyDisableSandbox change what a command can do, so they come first. */
static json_t *detail_of_command(const json_t *input) {
    if (!fields_peek(input, "command").data)
        return NULL;
    json_auto_t *options =
        rest_of(input, (const char *[]){"command", "description", "timeout", NULL});
    AUTO_BUFFER struct buffer detail = {0};
    if (json_object_size(options)) {
        AUTO_FREE char *text = json_text_indented(options, 0);
        buffer_add_format(&detail, "# with %s\n", text);
    }
    buffer_add(&detail, fields_peek(input, "command"));
    return planlatch_text_encode(buffer_text(&detail));
}

static json_t *detail_of_edit(const json_t *input) {
    struct planlatch_text old = fields_peek(input, "old_string");
    struct planlatch_text new = fields_peek(input, "new_string");
    if (!old.data || !new.data ||
        !has_only(input,
                  (const char *[]){"file_path", "old_string", "new_string", "replace_all", NULL}))
        return NULL;
    return edit_detail_of(
        fields_peek(input, "file_path"),
        fields_is_true(input, "replace_all") ? "everywhere in the file" : "in one place", old, new);
}

static json_t *detail_of_write(const json_t *input) {
    struct planlatch_text path = fields_peek(input, "file_path"),
                          new = fields_peek(input, "content");
    if (!path.data || !new.data || !has_only(input, (const char *[]){"file_path", "content", NULL}))
        return NULL;
    if (access(path.data, F_OK) < 0 && errno == ENOENT)
        return edit_detail_of(path, "a new file", (struct planlatch_text){0}, new);
    AUTO_CONTENTS struct file_contents old = {0};
    json_t *detail = file_read_regular(path.data, OLD_FILE_BYTES_MAX, &old)
                         ? edit_detail_of(path, "the whole file", file_text(&old), new)
                         : NULL;
    return detail ? detail
                  : edit_detail_of(path, "replaces the whole file, whose old text is not shown",
                                   planlatch_text_of(""), new);
}

static const struct {
    const char *format;
    json_t *(*detail_of)(const json_t *input);
} views[TOOL_VIEW_COUNT] = {
    [TOOL_VIEW_COMMAND] = {"command", detail_of_command},
    [TOOL_VIEW_EDIT] = {"diff", detail_of_edit},
    [TOOL_VIEW_WRITE] = {"diff", detail_of_write},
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
    AUTO_FREE char *as_json = detail ? NULL : json_text_indented(input, 2);
    json_t *params = detail ? tool_detail_params_of_new(tool, views[view].format, detail)
                            : tool_detail_params_of_new(tool, "text", json_string(as_json));
    fields_put_new(params, "summary", is_command ? NULL : summary_of_call(tool, input, cwd));
    return params;
}
