#include "answer_options.h"
#include "clients/base/complain.h"
#include "clients/base/print_json.h"
#include "clients/base/record.h"
#include "clients/view/document.h"
#include "clients/view/output.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "proto/support/alloc.h"
#include "query.h"

#include <inttypes.h>

static void print_label(const char *label) {
    AUTO_FREE char *padded = alloc_format("%-10s", label);
    output_toned(TONE_FAINT, padded);
}

static void print_field(const char *label, struct planlatch_text value) {
    if (!value.length)
        return;
    AUTO_FREE char *safe = safe_line(value);
    print_label(label);
    puts(safe);
}

static void print_header(const struct planlatch_plan *plan) {
    const struct planlatch_request *request = &plan->request;
    AUTO_FREE char *title = safe_line(request->summary);
    output_toned(TONE_STRONG, title);
    putchar('\n');
    print_field("Id", request->request_id);
    print_label("State");
    output_toned(word_state_tone(plan), word_state(plan));
    printf(", revision %" PRId64 "\n", plan->revision);
    print_field("Folder", request->cwd);
    print_field("Agent", request->agent);
    print_field("Model", request->model);
    print_field("Host", request->host);
    if (plan->via == PLANLATCH_VIA_AGENT)
        print_field("Via", planlatch_text_of("the agent socket"));
    AUTO_FREE char *time = word_local_time(plan->created_at);
    AUTO_FREE char *age = word_age(plan->created_at, planlatch_time_now());
    print_label("Asked");
    printf("%s (%s ago)\n", time, age);
}

static void print_ending(const struct planlatch_plan *plan) {
    AUTO_FREE char *ending = word_ending(plan);
    output_heading(ending);
    output_block("  │ ", word_feedback_as_sent(plan));
    if (plan->edited_plan.data) {
        output_heading("The plan as edited and approved");
        output_block("  │ ", plan->edited_plan);
    }
}

static void print_plan(const struct planlatch_plan *plan, bool as_source) {
    /* Indented, so that no line of a plan can pass for one of ours. */
    static const char margin[] = "    ";
    if (as_source || !output_columns()) {
        output_block(margin, plan->request.plan_content);
        return;
    }
    json_auto_t *document = document_of(plan->request.plan_content);
    AUTO_LAYOUT struct layout layout = output_new_layout(sizeof margin);
    layout_add_document(&layout, document);
    output_layout(margin, &layout);
}

static void print_changes(const struct planlatch_plan *plan, const json_t *previous_record) {
    struct planlatch_plan previous;
    if (!planlatch_plan_decode(&previous, previous_record, NULL)) {
        puts("There is no earlier revision, so all of it is new.\n");
        previous = (struct planlatch_plan){0};
    }
    if (previous.revision && previous.state != PLANLATCH_STATE_ANSWERED &&
        !previous.was_answered_elsewhere)
        output_toned(TONE_WARNING, "Nobody answered the last revision, so the lines that have not "
                                   "changed may be unread too.\n\n");
    if (previous.revision && !planlatch_text_equal(previous.request.summary, plan->request.summary))
        print_field("Was", previous.request.summary);
    if (word_feedback(&previous).length) {
        output_toned(TONE_ACCENT, "Feedback on the last revision\n");
        output_block("┃ ", word_feedback(&previous));
        putchar('\n');
    }
    output_diff(previous.request.plan_content, plan->request.plan_content, previous.comments);
}

int command_show(const struct invocation *invocation) {
    struct planlatch_error error;
    struct planlatch_plan plan;
    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, &error);
    json_auto_t *record = client ? query_plan(client, invocation->operands[0], &error) : NULL;
    if (!record || !planlatch_plan_decode(&plan, record, &error))
        return complain_of(&error);
    if (invocation_option(invocation, "json")) {
        print_json(record);
        return EXIT_SUCCESS;
    }
    bool diff = invocation_option(invocation, "diff");
    json_auto_t *previous =
        diff && plan.previous_request_id.data
            ? query_call_new(client, "plan.get",
                             json_pack("{ss}", "requestId", plan.previous_request_id.data), NULL)
            : NULL;
    output_start(true);
    print_header(&plan);
    putchar('\n');
    if (diff)
        print_changes(&plan, record_follows(record, previous) ? previous : NULL);
    else
        print_plan(&plan, invocation_option(invocation, "source"));
    if (plan.state == PLANLATCH_STATE_PENDING)
        answer_options_print(invocation, record, &plan);
    else
        print_ending(&plan);
    output_finish();
    return EXIT_SUCCESS;
}
