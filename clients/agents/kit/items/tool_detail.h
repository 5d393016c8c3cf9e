#pragma once

#include <planlatch/value.h>

/* How to show a call. An input that a view cannot show in full is shown as JSON. */
enum tool_view {
    TOOL_VIEW_JSON,
    TOOL_VIEW_COMMAND, /* of {command} */
    TOOL_VIEW_EDIT,    /* of {file_path, old_string, new_string, replace_all} */
    TOOL_VIEW_WRITE,   /* of {file_path, content} */
    TOOL_VIEW_COUNT,
};

/* The `kind`, `ask`, `summary`, and any `preview` and `notice` of a permission prompt for a call.
 * NULL unless there is a tool, and its input is an object. */
json_t *tool_detail_params(const char *tool, enum tool_view view, const json_t *input,
                           struct planlatch_text cwd);

/* The same for a detail that is ready. It takes over `detail`. */
json_t *tool_detail_params_of_new(const char *tool, const char *format, json_t *detail);
