#include "prompts.h"

#include "clients/base/complain.h"
#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/terminal/output.h"
#include "handlers.h"
#include "proto/fields.h"
#include "query.h"

#define PROMPTS_DEFAULT 100

void prompts_print_outcome(const json_t *record, const struct planlatch_report *report) {
    printf("%s ", word_outcome(&report->outcome));
    output_toned(report->outcome.prompt_kept ? TONE_GOOD : TONE_BAD,
                 word_prompt_fate(&report->outcome));
    putchar('\n');
    output_block("    │ ", word_outcome_reason(report));
    if (fields_peek(record, "hook").length) {
        AUTO_FREE char *hook = safe_line(fields_peek(record, "hook"));
        printf("    The hook: %s\n", hook);
    }
    AUTO_FREE char *keeping = word_prompt_keeping(record);
    printf("    %s\n", keeping);
    output_block("    ❯ ", fields_peek(record, "prompt"));
}

static bool print_record(const json_t *record, struct planlatch_error *error) {
    struct planlatch_report report;
    if (!planlatch_report_decode(&report, record, error))
        return false;
    AUTO_FREE char *age = word_age(record_created_at(record), planlatch_time_now());
    AUTO_FREE char *project = word_place(record);
    AUTO_FREE char *agent = word_or_dash(report.agent);
    AUTO_FREE char *host = word_or_dash(report.host);
    output_toned(TONE_ACCENT, project);
    printf("  %s%s%s  %s ago\n    ", agent, report.host.length ? " on " : "",
           report.host.length ? host : "", age);
    prompts_print_outcome(record, &report);
    return true;
}

static bool print_records(struct pages *pages, struct planlatch_error *error) {
    json_t *record = pages_next(pages, error);
    if (!record && !pages->failed)
        fputs("No prompt has ended early.\n", stderr);
    output_start(record != NULL);
    while (record && print_record(record, error) && (record = pages_next(pages, error)))
        putchar('\n');
    output_finish();
    return !record && !pages->failed;
}

int command_prompts(const struct invocation *invocation) {
    double limit = PROMPTS_DEFAULT;
    if (!invocation_number(invocation, "limit", 1, 1e9, &limit))
        return EXIT_USAGE;
    struct planlatch_error error;
    json_auto_t *params = json_object();
    if (!invocation_put_option(params, "sessionId", invocation, "session", &error))
        return complain_of(&error);

    AUTO_CLIENT struct planlatch_client *client =
        planlatch_client_connect(invocation->socket, &error);
    AUTO_PAGES struct pages pages = {.client = client,
                                     .method = "prompt.list",
                                     .member = "outcomes",
                                     .params = params,
                                     .wanted = (int64_t)limit};
    bool json = invocation_option(invocation, "json");
    if (!client || !(json ? pages_print_json(&pages, &error) : print_records(&pages, &error)))
        return complain_of(&error);
    return EXIT_SUCCESS;
}
