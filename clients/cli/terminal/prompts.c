#include "clients/base/daemon/record.h"
#include "clients/base/print_json.h"
#include "clients/view/terminal/output.h"
#include "handlers.h"
#include "query.h"

#define PROMPTS_DEFAULT 100

static void print_record(const json_t *record) {
    AUTO_FREE char *age = word_age(record_created_at(record), planlatch_time_now());
    AUTO_FREE char *project = word_place(record);
    AUTO_FREE char *agent = word_agent_and_host(record);
    output_toned(TONE_ACCENT, project);
    printf("  %s  %s ago\n", agent, age);
    output_outcome(record);
}

int command_prompts(const struct invocation *invocation) {
    double limit = PROMPTS_DEFAULT;
    if (!invocation_number(invocation, "limit", 1, 1e9, &limit))
        return EXIT_USAGE;
    struct planlatch_error error;
    json_auto_t *params = json_object();
    if (!invocation_put_option(params, "sessionId", invocation, "session", &error))
        return complain_of(&error);
    json_auto_t *records = query_list(invocation, "prompt.list", params, (size_t)limit, &error);
    if (!records)
        return complain_of(&error);
    if (invocation_option(invocation, "json")) {
        print_json(records);
        return EXIT_SUCCESS;
    }
    if (!json_array_size(records))
        fputs("No prompt has ended early.\n", stderr);
    output_start(json_array_size(records) > 0);
    for (size_t i = 0; i < json_array_size(records); i++) {
        fputs(i ? "\n" : "", stdout);
        print_record(json_array_get(records, i));
    }
    output_finish();
    return EXIT_SUCCESS;
}
