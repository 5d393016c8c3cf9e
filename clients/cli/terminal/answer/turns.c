/* The commands that answer a turn. */
#include "arguments.h"
#include "batch.h"
#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/base/system/editor.h"
#include "clients/cli/terminal/handlers.h"
#include "clients/cli/terminal/query.h"
#include "clients/cli/terminal/work.h"
#include "clients/view/form/form.h"
#include "clients/view/wording.h"
#include "comments.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"

#define PATIENCE_MS 3000 /* for an agent to bring a turn back, or to confirm a reply */

static bool has_turn(const json_t *session, const json_t *before) {
    (void)before;
    return json_object_get(session, "turnRequestId") != NULL;
}

static bool take_turn_of_session(struct batch_entry *entry, const struct invocation *invocation,
                                 const json_t *session, struct planlatch_error *error) {
    json_auto_t *turn = query_get(invocation, fields_peek(session, "turnRequestId").data, error);
    if (turn)
        json_keep(&entry->record, turn);
    return turn != NULL;
}

static json_t *dismissal(void) {
    return json_pack("{sb}", "dismissed", true);
}

static bool check_session_takes_reply(const json_t *session, struct planlatch_error *error) {
    const char *id = fields_peek(session, "id").data;
    if (session_state_of(session) == SESSION_WORKING)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "this session is working. Wait for its turn to end, or %s %s' first",
                              record_can_stop(session)
                                  ? "run 'planlatch stop"
                                  : "stop it in its terminal, with 'planlatch jump",
                              id);
    if (has_turn(session, NULL) || record_can_reopen(session))
        return true;
    if (session_state_of(session) == SESSION_WAITING)
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "this session waits for an answer, which a reply does not give. "
                              "'planlatch show %s' says what it needs",
                              id);
    return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                          "this session has left no turn to reply to. Use its own terminal");
}

static bool check_turn_takes_reply(const json_t *record, struct planlatch_error *error) {
    if (!arguments_check_verb("reply", record, error))
        return false;
    json_auto_t *form = form_of(record, NULL);
    const char *why = fields_peek(form, "whyNoYes").data;
    if (!why || record_state(record) != PLANLATCH_STATE_PENDING)
        return true;
    AUTO_FREE char *id = word_id(record);
    if (start_can_resume(record))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "this turn takes no reply. %s Try 'planlatch resume %s PROMPT'", why,
                              id);
    return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "this turn takes no reply. %s",
                          why);
}

/* Puts a session's turn in its place. One that had to be brought back is added to `reopened`. */
static bool open_turn(struct batch_entry *entry, const struct invocation *invocation,
                      json_t *reopened, struct planlatch_error *error) {
    if (has_turn(entry->record, NULL))
        return take_turn_of_session(entry, invocation, entry->record, error);
    json_auto_t *asked =
        query_call_new(invocation, "session.reopen", record_session_target(entry->record), error);
    if (!asked)
        return false;
    json_auto_t *session =
        query_await(invocation, entry->record, has_turn, deadline_in(PATIENCE_MS));
    if (!has_turn(session, NULL))
        return planlatch_fail(error, PLANLATCH_ERROR_CONFLICT,
                              "this session did not bring its turn back, so nothing was sent");
    if (!take_turn_of_session(entry, invocation, session, error))
        return false;
    /* Any other is a turn that has only just ended. */
    if (fields_is_true(json_object_get(entry->record, "ask"), "quiet"))
        json_array_append(reopened, entry->record);
    return true;
}

static void find_turns_for_reply(struct batch *batch, json_t *reopened) {
    struct planlatch_error error;
    batch_add_operands(batch, batch->invocation->operand_count, true);
    for (size_t i = 0; i < batch->count; i++) {
        const json_t *record = batch->entries[i].record;
        if (!(record_session_ref(record) ? check_session_takes_reply
                                         : check_turn_takes_reply)(record, &error))
            batch_refuse(batch, record, &error);
    }
    for (size_t i = 0; i < batch->count && !batch->status; i++) {
        struct batch_entry *entry = &batch->entries[i];
        if (record_session_ref(entry->record) &&
            !(open_turn(entry, batch->invocation, reopened, &error) &&
              check_turn_takes_reply(entry->record, &error)))
            batch_refuse(batch, entry->record, &error);
    }
}

/* A turn that was brought back for a reply does not stay without one. For one that has its reply,
 * this changes nothing. */
static void dismiss_again(const struct invocation *invocation, const json_t *reopened) {
    query_register(invocation, NULL);
    for (size_t i = 0; i < json_array_size(reopened); i++) {
        json_t *params = record_target(json_array_get(reopened, i));
        fields_put_new(params, "answer", dismissal());
        json_decref(query_call_new(invocation, "item.answer", params, NULL));
    }
}

static bool has_verdict(const json_t *turn, const json_t *before) {
    (void)before;
    return json_object_get(turn, "applied") != NULL;
}

static void await_arrivals(struct batch *batch) {
    int64_t deadline = deadline_in(PATIENCE_MS);
    for (size_t i = 0; i < batch->count; i++) {
        struct batch_entry *entry = &batch->entries[i];
        json_auto_t *now =
            entry->was_sent ? query_await(batch->invocation, entry->record, has_verdict, deadline)
                            : NULL;
        if (now)
            json_keep(&entry->record, now);
        if (json_is_false(json_object_get(now, "applied")) && !batch->status)
            batch->status = EXIT_FAILURE;
    }
}

static bool is_standard_input(const struct invocation *invocation) {
    return planlatch_text_is(planlatch_text_of(invocation_option(invocation, "message")), "-");
}

static json_t *read_reply(const struct invocation *invocation, struct planlatch_error *error) {
    const char *message = invocation_option(invocation, "message"),
               *path = invocation_option(invocation, "file");
    if (!message && !path && *invocation->repeats)
        return json_string("");
    if (!message == !path) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "give the reply in one way: -m TEXT, -m - for standard input, or --file");
        return NULL;
    }
    AUTO_CONTENTS struct file_contents contents = {0};
    if (path ? !file_read(path, TURN_TEXT_BYTES_MAX, &contents, error)
             : is_standard_input(invocation) &&
                   !file_read_fd(STDIN_FILENO, "the reply", TURN_TEXT_BYTES_MAX, &contents, error))
        return NULL;
    struct planlatch_text text = contents.data ? file_text(&contents) : planlatch_text_of(message);
    bool is_blank = planlatch_text_is_blank(text) && !*invocation->repeats;
    json_t *reply = is_blank ? NULL : json_stringn(text.data, text.length);
    if (!reply)
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the reply is %s",
                       is_blank ? "empty" : "not UTF-8 text");
    return reply;
}

static void add_comments(struct batch *batch, struct batch_entry *entry) {
    struct planlatch_error error;
    json_auto_t *work = work_read(batch->invocation, &entry->record, &error);
    json_t *comments = work ? comments_given(batch->invocation, work, &error) : NULL;
    fields_put_new(entry->answer, "comments", comments);
    /* Sending says how a turn has ended. */
    if (!comments && record_state(entry->record) == PLANLATCH_STATE_PENDING)
        batch_refuse(batch, entry->record, &error);
}

int command_reply(const struct invocation *invocation) {
    bool has_comments = *invocation->repeats, is_dry_run = invocation_option(invocation, "dry-run");
    if (has_comments && invocation->operand_count > 1) {
        complain("--comment is for one turn's work, so name only one");
        return EXIT_USAGE;
    }
    struct planlatch_error error;
    json_auto_t *reply = read_reply(invocation, &error);
    if (!reply)
        return complain_of(&error);
    AUTO_BATCH struct batch batch = {.invocation = invocation};
    json_auto_t *reopened = json_array();
    find_turns_for_reply(&batch, reopened);
    for (size_t i = 0; i < batch.count; i++)
        batch.entries[i].answer = json_pack("{sO}", "reply", reply);
    if (has_comments && !batch.status)
        add_comments(&batch, &batch.entries[0]);
    if (batch_check(&batch))
        (is_dry_run ? batch_print_unsent : batch_send)(&batch);
    if ((batch.status || is_dry_run) && json_array_size(reopened))
        dismiss_again(invocation, reopened);
    if (batch.status && is_standard_input(invocation))
        editor_rescue(planlatch_text_of_json(reply));
    await_arrivals(&batch);
    batch_print(&batch);
    return batch.status;
}

static bool add_finished(struct batch *batch, struct planlatch_error *error) {
    json_auto_t *params = json_pack("{ss}", "kind", kind_name(KIND_TURN));
    json_auto_t *turns = query_list(batch->invocation, "item.list", params, SIZE_MAX, error);
    for (size_t i = 0; i < json_array_size(turns); i++)
        if (record_group(json_array_get(turns, i)) == GROUP_FINISHED)
            batch_add(batch, json_array_get(turns, i), NULL);
    batch->is_several = true;
    return turns != NULL;
}

static bool find_turn_to_dismiss(struct batch_entry *entry, const struct invocation *invocation,
                                 struct planlatch_error *error) {
    if (!record_session_ref(entry->record))
        return arguments_check_verb("dismiss", entry->record, error);
    if (has_turn(entry->record, NULL))
        return take_turn_of_session(entry, invocation, entry->record, error);
    return planlatch_fail(error, PLANLATCH_ERROR_NOT_FOUND,
                          "this session has no turn in the inbox");
}

int command_dismiss(const struct invocation *invocation) {
    bool all_finished = invocation_option(invocation, "finished");
    if (all_finished ? invocation->operand_count || invocation_option(invocation, "digest")
                     : !invocation->operand_count) {
        complain("name the turns to dismiss, or give --finished, but not both");
        return EXIT_USAGE;
    }
    struct planlatch_error error;
    AUTO_BATCH struct batch batch = {.invocation = invocation};
    if (!all_finished)
        batch_add_operands(&batch, invocation->operand_count, true);
    else if (!add_finished(&batch, &error))
        return complain_of(&error);
    else if (!batch.count)
        fputs("No finished turn is waiting.\n", stderr);
    for (size_t i = 0; i < batch.count; i++) {
        batch.entries[i].answer = dismissal();
        if (!find_turn_to_dismiss(&batch.entries[i], invocation, &error))
            batch_refuse(&batch, batch.entries[i].record, &error);
    }
    if (all_finished || batch_check(&batch))
        batch_send(&batch);
    batch_print(&batch);
    /* A turn that has gone by itself meanwhile is as good as dismissed. */
    return all_finished && batch.status == EXIT_ENDED ? EXIT_SUCCESS : batch.status;
}
