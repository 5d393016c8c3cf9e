#include "batch.h"

#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/base/text/typed.h"
#include "clients/cli/terminal/query.h"
#include "clients/view/form/form.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "form_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <string.h>

#define DIGEST_LENGTH 64

void batch_deinit(struct batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        json_decref(batch->entries[i].record);
        json_decref(batch->entries[i].answer);
        json_decref(batch->entries[i].as_taken);
        free(batch->entries[i].digest);
    }
    free(batch->entries);
}

void batch_add(struct batch *batch, json_t *record, const char *digest) {
    batch->entries =
        alloc_check(reallocarray(batch->entries, batch->count + 1, sizeof *batch->entries));
    batch->entries[batch->count++] = (struct batch_entry){
        json_incref(record), .digest = digest ? alloc_format("%s", digest) : NULL};
}

static void note_status(struct batch *batch, int status) {
    batch->status = batch->status ? batch->status : status;
}

/* What starts a message about one of several. */
static char *label_of(const struct batch *batch, const json_t *record) {
    AUTO_FREE char *id = word_id(record);
    return batch->is_several ? alloc_format("%s: ", id) : alloc_format("%s", "");
}

void batch_refuse(struct batch *batch, const json_t *record, const struct planlatch_error *error) {
    AUTO_FREE char *label = label_of(batch, record);
    struct planlatch_error labelled;
    planlatch_fail(&labelled, error->code, "%s%s", label, error->message);
    note_status(batch, complain_of(&labelled));
}

/* NULL if that is no digest. */
static char *digest_as_meant(const char *typed) {
    AUTO_FREE char *digest = typed_name_as_meant(typed);
    return strlen(digest) == DIGEST_LENGTH && strspn(digest, "0123456789abcdef") == DIGEST_LENGTH
               ? TAKE(digest)
               : NULL;
}

/* An id may end in what looks like a digest. That is never taken as part of the id, or an agent
 * could name its item so as to catch the answer to another. */
static char *take_digest_off(char *id) {
    char *mark = strrchr(id, '@'), *digest = mark && mark > id ? digest_as_meant(mark + 1) : NULL;
    if (digest)
        *mark = '\0';
    return digest;
}

static json_t *find(const struct batch *batch, const char *id, const char *digest,
                    bool takes_sessions, struct planlatch_error *error) {
    const struct invocation *invocation = batch->invocation;
    if (!digest)
        return (takes_sessions ? query_item_or_session : query_item)(invocation, id, true, error);
    /* With a digest, a whole id may win over another's short form: a wrong item is refused. */
    json_t *exact = query_get(invocation, id, NULL);
    return exact ? exact : query_item(invocation, id, false, error);
}

static void add_operand(struct batch *batch, const char *operand, const char *option_digest,
                        bool takes_sessions) {
    AUTO_FREE char *id = alloc_format("%s", operand);
    AUTO_FREE char *own_digest = option_digest ? NULL : take_digest_off(id);
    const char *digest = option_digest ? option_digest : own_digest;
    struct planlatch_error error;
    json_auto_t *record = find(batch, id, digest, takes_sessions, &error);
    if (record) {
        batch_add(batch, record, digest);
        return;
    }
    note_status(batch, complain_of(&error));
    if (error.code == PLANLATCH_ERROR_NOT_FOUND && !digest && strchr(id, '@'))
        fprintf(stderr, "ID@DIGEST takes all %d hex digits of the digest.\n", DIGEST_LENGTH);
    else if (error.code == PLANLATCH_ERROR_NOT_FOUND && takes_sessions)
        fputs("A turn that was dismissed or overtaken is gone. 'planlatch sessions' shows the\n"
              "id of its session.\n",
              stderr);
}

void batch_add_operands(struct batch *batch, int count, bool takes_sessions) {
    const char *given = invocation_option(batch->invocation, "digest");
    AUTO_FREE char *digest = given ? digest_as_meant(given) : NULL;
    batch->is_several = count > 1;
    if (given && (!digest || batch->is_several)) {
        if (digest)
            complain("--digest is for one item; name several as ID@DIGEST");
        else
            complain("--digest takes all %d hex digits, as 'planlatch show' prints them",
                     DIGEST_LENGTH);
        note_status(batch, EXIT_USAGE);
        return;
    }
    for (int i = 0; i < count && batch->status != EXIT_NO_DAEMON; i++)
        add_operand(batch, batch->invocation->operands[i], digest, takes_sessions);
}

/* Scripts find a plan under the name that plan.respond gives it. */
static void print_result(bool success, const json_t *record) {
    json_auto_t *result = json_pack("{sb sO}", "success", success,
                                    kind_of(record) == KIND_PLAN ? "plan" : "item", record);
    print_json(result);
}

/* `now` is NULL if the daemon no longer has the item. */
static int report_ended(const struct batch *batch, const json_t *before, const json_t *now) {
    AUTO_FREE char *label = label_of(batch, before);
    if (!now && record_is_turn(before)) {
        complain("%sthe turn has just been dismissed or overtaken", label);
        return EXIT_ENDED;
    }
    if (!now) {
        complain("%sthe %s has been deleted", label, kind_noun(kind_of(before)));
        return EXIT_USAGE;
    }
    if (invocation_option(batch->invocation, "json"))
        print_result(false, now);
    return form_text_complain_ended(label, now);
}

static int report_other_text(const struct batch *batch, const json_t *record) {
    const char *verb = batch->invocation->command->name;
    AUTO_FREE char *label = label_of(batch, record);
    AUTO_FREE char *done =
        strcmp(verb, "reply") == 0
            ? alloc_format("sent")
            : alloc_format("%s%s", verb, verb[strlen(verb) - 1] == 'e' ? "d" : "ed");
    complain("%snothing was %s: this id now names another %s than the one that you read", label,
             done, kind_noun(kind_of(record)));
    fputs("Read it with 'planlatch show' before you answer.\n", stderr);
    return EXIT_USAGE;
}

static void call_answer(struct batch *batch, struct batch_entry *entry, bool is_dry_run) {
    json_t *params = record_target(entry->record);
    fields_put_text(params, "digest", planlatch_text_of(entry->digest));
    fields_put_new(params, "dryRun", is_dry_run ? json_true() : NULL);
    json_object_set(params, "answer", entry->answer);
    struct planlatch_error error;
    json_auto_t *result = query_call_new(batch->invocation, "item.answer", params, &error);
    if (!result && error.code == PLANLATCH_ERROR_CONFLICT) {
        note_status(batch, report_other_text(batch, entry->record));
    } else if (!result) {
        batch_refuse(batch, entry->record, &error);
    } else if (!fields_is_true(result, "success")) {
        note_status(batch, report_ended(batch, entry->record, json_object_get(result, "item")));
    } else if (!is_dry_run) {
        json_keep(&entry->record, json_object_get(result, "item"));
        entry->was_sent = true;
    } else {
        json_keep(&entry->as_taken, json_object_get(result, "answer"));
    }
}

static bool register_ui(struct batch *batch) {
    struct planlatch_error error;
    bool ok = query_register(batch->invocation, &error);
    if (!ok)
        note_status(batch, complain_of(&error));
    return ok;
}

bool batch_check(struct batch *batch) {
    /* A lone answer is checked as it is sent. */
    bool checks = batch->is_several && !batch->status && register_ui(batch);
    for (size_t i = 0; checks && i < batch->count; i++)
        call_answer(batch, &batch->entries[i], true);
    if (batch->is_several && batch->status)
        fputs("Nothing was sent, to any of them.\n", stderr);
    return !batch->status;
}

void batch_send(struct batch *batch) {
    json_auto_t *tried = json_object(); /* an item may be named twice, or also by its session */
    bool is_registered = register_ui(batch);
    for (size_t i = 0; is_registered && i < batch->count; i++) {
        const char *id = record_id(batch->entries[i].record);
        if (json_object_get(tried, id))
            continue;
        json_object_set_new(tried, id, json_true());
        call_answer(batch, &batch->entries[i], false);
    }
}

void batch_print_unsent(struct batch *batch) {
    if (!register_ui(batch))
        return;
    call_answer(batch, batch->entries, true);
    if (batch->status)
        return;
    if (invocation_option(batch->invocation, "json"))
        print_json(batch->entries->as_taken);
    else
        output_block("", fields_peek(batch->entries->as_taken, "reply"));
}

static void print_answered(const json_t *record, bool with_origin) {
    AUTO_FREE char *id = word_id(record);
    AUTO_FREE char *title = safe_line(word_title(record));
    bool is_reply = record_is_turn(record) && form_verdict(record) == VERDICT_YES;
    AUTO_FREE char *answer =
        is_reply ? alloc_format("%s", word_state(record)) : word_answer(record);
    printf("%s \"%s\": ", id, title);
    output_toned(word_state_tone(record), answer);
    putchar('\n');
    AUTO_FREE char *agent = word_agent_and_host(record);
    AUTO_FREE char *folder = safe_line(fields_peek(record, "cwd"));
    if (with_origin)
        printf("    %s%s%s\n", agent, *folder ? ", in " : "", folder);
    form_text_print_effect(record);
    AUTO_FREE char *ending = word_ending(record);
    if (is_reply)
        printf("    %s\n", ending);
    else if (record_machine(record).data)
        printf("The answer is on its way. 'planlatch show %s' says when it has been applied.\n",
               id);
    else if (!fields_is_true(record, "delivered") && !record_is_turn(record))
        puts("The answer is stored, and the agent will get it when it next reads or reconnects.");
}

void batch_print(const struct batch *batch) {
    output_start(false);
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch_entry *entry = &batch->entries[i];
        if (entry->was_sent && invocation_option(batch->invocation, "json"))
            print_result(true, entry->record);
        else if (entry->was_sent)
            print_answered(entry->record, batch->is_several || record_is_turn(entry->record));
    }
}
