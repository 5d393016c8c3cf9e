/* The commands that answer a plan, a question or a permission prompt. */
#include "arguments.h"
#include "batch.h"
#include "clients/base/daemon/record.h"
#include "clients/cli/terminal/handlers.h"
#include "clients/cli/terminal/query.h"
#include "form_text.h"
#include "plan_edit.h"
#include "proto/fields.h"

int command_answer(const struct invocation *invocation) {
    int count = command_takes(invocation->command, "VALUE") ? 1 : invocation->operand_count;
    bool edits = invocation_option(invocation, "edit");
    if (edits && count > 1) {
        complain("--edit is for one plan at a time");
        return EXIT_USAGE;
    }
    struct planlatch_error error;
    AUTO_BATCH struct batch batch = {.invocation = invocation};
    batch_add_operands(&batch, count, false);
    for (size_t i = 0; i < batch.count; i++) {
        struct batch_entry *entry = &batch.entries[i];
        entry->answer = arguments_answer(invocation, entry->record, &error);
        if (!entry->answer)
            batch_refuse(&batch, entry->record, &error);
    }
    if (!batch_check(&batch))
        return batch.status;

    AUTO_EDIT struct edit edit = {0};
    const struct batch_entry *first = batch.entries;
    if (edits && record_state(first->record) == PLANLATCH_STATE_PENDING) {
        query_hang_up();
        if (!plan_edit(first->record, json_object_get(first->answer, "response"), &edit, &error))
            return complain_of(&error);
        fields_put_text(first->answer, "editedPlan", file_text(&edit.contents));
    }
    batch_send(&batch);
    batch_print(&batch);
    if (batch.status && edit.contents.data)
        editor_rescue(file_text(&edit.contents));
    return batch.status;
}

int command_hand_back(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *record = query_item(invocation, invocation->operands[0], false, &error);
    if (!record)
        return complain_of(&error);
    if (record_state(record) != PLANLATCH_STATE_PENDING)
        return form_text_complain_ended("", record);
    if (!fields_is_true(record, "canHandBack")) {
        complain("this %s's agent has no dialog that waits for planlatch to let go",
                 kind_noun(kind_of(record)));
        return EXIT_USAGE;
    }
    json_auto_t *result =
        query_call_new(invocation, "item.cancel", record_hand_back(record), &error);
    if (!result)
        return complain_of(&error);
    if (!fields_is_true(result, "success")) {
        complain("the %s has just ended", kind_noun(kind_of(record)));
        return EXIT_ENDED;
    }
    puts("Its agent now asks in its own terminal.");
    return EXIT_SUCCESS;
}
