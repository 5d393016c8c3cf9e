#include "work.h"

#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/layout_work.h"
#include "clients/view/terminal/output.h"
#include "proto/fields.h"
#include "proto/items/raw_bytes.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"
#include "proto/support/deadline.h"
#include "query.h"

#include <inttypes.h>

#define PATIENCE_MS 8000

static bool is_settled(const json_t *turn, const json_t *before) {
    (void)before;
    return record_state(turn) != PLANLATCH_STATE_PENDING ||
           !fields_is_true(json_object_get(turn, "work"), "pending");
}

static bool is_whole(const json_t *turn, const json_t *before) {
    (void)before;
    return record_state(turn) != PLANLATCH_STATE_PENDING ||
           !fields_is_true(json_object_get(turn, "work"), "partial");
}

static json_t *read_when(const struct invocation *invocation, json_t **turn,
                         query_condition *is_ready, struct planlatch_error *error) {
    json_auto_t *now = query_await(invocation, *turn, is_ready, deadline_in(PATIENCE_MS));
    if (now)
        json_keep(turn, now);
    return query_call_new(invocation, "work.get", json_pack("{ss}", "requestId", record_id(*turn)),
                          error);
}

/* Reading a partial work is what makes its asker fetch the rest. */
json_t *work_read(const struct invocation *invocation, json_t **turn,
                  struct planlatch_error *error) {
    json_auto_t *work = read_when(invocation, turn, is_settled, error);
    if (fields_is_true(work, "partial")) {
        json_decref(work);
        work = read_when(invocation, turn, is_whole, error);
    }
    if (!fields_is_true(work, "partial"))
        return TAKE(work);
    planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                   "the diff has not come from its machine yet; try again in a moment");
    return NULL;
}

static void print_patch(const json_t *turn, const json_t *work, bool of_turn) {
    size_t i;
    const json_t *file, *note;
    json_array_foreach (json_object_get(json_object_get(turn, "work"), "notes"), i, note) {
        AUTO_FREE char *safe = safe_line(planlatch_text_of_json(note));
        fprintf(stderr, "%s\n", safe);
    }
    json_array_foreach (work_files(work, of_turn), i, file) {
        if (json_object_get(file, "patch")) {
            raw_bytes_write(stdout, fields_peek(file, "patch"));
            continue;
        }
        AUTO_FREE char *path = safe_line(fields_peek(file, "path"));
        AUTO_FREE char *why = safe_label(fields_peek(file, "whyNoPatch"));
        fprintf(stderr, "Left out: %s (%s)\n", path, why);
    }
    if (work_more_files(work, of_turn))
        fprintf(stderr, "Left out: %" PRId64 " more, which are not listed\n",
                work_more_files(work, of_turn));
}

static void print_diff(const json_t *turn, const json_t *work, bool of_turn) {
    AUTO_LAYOUT struct layout layout = output_new_layout(0);
    layout_add_diff_notice(&layout, turn, work, of_turn);
    size_t i;
    const json_t *file;
    json_array_foreach (work_files(work, of_turn), i, file) {
        CLEANUP(file_lines_deinit) struct file_lines lines = file_lines_of(file);
        layout_add_file_head(&layout, file, false, 0);
        for (size_t line = 0; line < lines.diff.count; line++)
            layout_add_file_line(&layout, &lines, line, 0);
    }
    output_layout("", &layout);
}

int work_show_diff(const struct invocation *invocation, json_t **turn) {
    struct planlatch_error error;
    json_auto_t *work = work_read(invocation, turn, &error);
    if (!work) {
        int status = complain_of(&error);
        return error.code != PLANLATCH_ERROR_NOT_FOUND          ? status
               : record_state(*turn) == PLANLATCH_STATE_PENDING ? EXIT_FAILURE
                                                                : EXIT_ENDED;
    }
    if (invocation_option(invocation, "json")) {
        print_json(work);
        return EXIT_SUCCESS;
    }
    output_start(true);
    (output_columns() ? print_diff : print_patch)(*turn, work,
                                                  invocation_option(invocation, "turn"));
    output_finish();
    return EXIT_SUCCESS;
}
