/* The input's lines as messages from the fleet's server, and as documents that a reviewer or a
 * machine takes in. None is signed, so none may pass for an answer. */
#include "fuzz.h"

#include "clients/fleet/review/review.h"
#include "clients/fleet/wire/documents.h"
#include "clients/view/wording.h"

static json_t *call_absent_daemon(struct fleet_io *io, const char *method, json_t *params,
                                  struct planlatch_error *error) {
    (void)io;
    json_decref(params);
    planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "no daemon takes %s", method);
    return NULL;
}

static bool is_caught_up(struct fleet_io *io) {
    return io != NULL;
}

static void take_as_machine(json_t *body) {
    const char *method;
    REQUIRE(!keys_verify(body));
    receipt_of(body);
    json_decref(statement_import(json_object_get(body, "statement"), body, &method));
}

static void take_as_reviewer(struct reviewer *reviewer, const struct wire_document *document) {
    const json_t *ending = json_object_get(document->body, "ending");
    struct hash key = offer_key(document->machine, document->body);
    review_role.on_document(reviewer, document);
    json_auto_t *params =
        offer_import(json_object_get(document->body, "offer"), "box", &key, 0, "!");
    REQUIRE(!json_object_get(params, "terminal") && !json_object_get(params, "timeoutMs"));
    json_decref(ending_import(ending, document->machine));
    free(word_ending(ending));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct reviewer reviewer = {.io = {.call_new = call_absent_daemon,
                                       .is_caught_up = is_caught_up,
                                       .now = planlatch_time_now}};
    struct wire_unfinished *unfinished = NULL;
    for (struct planlatch_text line, rest = fuzz_text(data, size);
         planlatch_text_next_line(&rest, &line);) {
        /* A line's first tab stands for the end of its own header. */
        AUTO_BUFFER struct buffer message = {0};
        const char *tab = memchr(line.data, '\t', line.length);
        buffer_add_string(&message, tab ? "" : "planlatch/1 1 0 1\n");
        buffer_add(&message, line);
        if (tab)
            message.data[tab - line.data] = '\n';
        struct wire_document document;
        wire_take(&unfinished,
                  strstr(message.data, "keys") ? "planlatch.from.box.manifest.0"
                                               : "planlatch.from.box.item-0.0",
                  buffer_text(&message), &document, NULL);
        if (!document.body)
            continue;
        take_as_machine(document.body);
        take_as_reviewer(&reviewer, &document);
        json_decref(document.body);
    }
    wire_forget(&unfinished);
    review_role.stop(&reviewer);
    return 0;
}
