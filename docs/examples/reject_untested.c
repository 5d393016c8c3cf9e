/* Watches the inbox, and rejects each plan that does not mention tests. The rest it leaves to you.
 *
 *   cc reject_untested.c $(pkg-config --cflags --libs planlatch) -o reject_untested */
#include <planlatch/planlatch.h>
#include <stdio.h>
#include <string.h>

#define TIMEOUT_MS 5000

static void review(struct planlatch_link *link, const json_t *record) {
    /* Lists leave the text out, so fetch the whole record. */
    struct planlatch_error error;
    struct planlatch_plan plan;
    json_t *id = json_object_get(record, "requestId");
    json_auto_t *whole = planlatch_link_call(link, "plan.get", json_pack("{sO}", "requestId", id),
                                             TIMEOUT_MS, &error);
    if (!whole || !planlatch_plan_decode(&plan, whole, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return;
    }
    const char *text = plan.request.plan_content.data;
    if (text && strstr(text, "test"))
        return;

    struct planlatch_response rejection = {
        .approved = false, .feedback = planlatch_text_of("Say how you will test this.")};
    /* The digest ties the answer to the text that was checked. */
    json_t *params =
        json_pack("{sO sO so}", "requestId", id, "digest", json_object_get(whole, "digest"),
                  "response", planlatch_response_encode(&rejection));
    json_auto_t *result = planlatch_link_call(link, "plan.respond", params, TIMEOUT_MS, &error);
    if (!result)
        fprintf(stderr, "%s\n", error.message);
}

int main(void) {
    struct planlatch_error error;
    struct planlatch_link *link = planlatch_link_open(
        NULL, "ui.register", json_pack("{ss}", "name", "reject_untested"), TIMEOUT_MS, &error);
    while (link) {
        json_auto_t *message = NULL;
        enum planlatch_link_event event = planlatch_link_wait(link, &message, &error);
        if (event == PLANLATCH_LINK_FAILED)
            break;
        /* The result of ui.register: at the start, and again after each restart of the daemon. */
        const json_t *pending = json_object_get(message, "plans");
        for (size_t i = 0; i < json_array_size(pending); i++)
            review(link, json_array_get(pending, i));
        if (planlatch_text_is(planlatch_text_of_json(json_object_get(message, "method")),
                              "plan.requested"))
            review(link, json_object_get(message, "params"));
    }
    fprintf(stderr, "%s\n", error.message);
    planlatch_link_free(link);
    return 1;
}
