#include "clients/agents/start/start.h"
#include "clients/view/safe_text.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

/* Takes over `started`, which is NULL after a failure. */
static int report_started_new(json_t *started, const struct planlatch_error *error) {
    json_auto_t *place = started;
    if (!place) {
        int status = complain_of(error);
        return error->code == PLANLATCH_ERROR_SYSTEM     ? EXIT_FAILURE
               : error->code == PLANLATCH_ERROR_CONFLICT ? EXIT_ENDED
                                                         : status;
    }
    AUTO_FREE char *folder = safe_line(fields_peek(place, "cwd"));
    AUTO_FREE char *pane = safe_line(fields_peek(json_object_get(place, "terminal"), "tmuxPane"));
    printf("Started %s in %s, in tmux pane %s.\n", fields_peek(place, "agent").data, folder, pane);
    return EXIT_SUCCESS;
}

int command_start(const struct invocation *invocation) {
    const char *folder = invocation_option(invocation, "in");
    struct start_request request = {
        .socket = invocation->socket,
        .agent = invocation->operands[0],
        .prompt = invocation->operands[1],
        .folder = folder ? folder : ".",
        .worktree = invocation_option(invocation, "worktree"),
    };
    struct planlatch_error error;
    return report_started_new(start_agent(&request, &error), &error);
}

int command_resume(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *turn = query_item(invocation, invocation->operands[0], false, &error);
    return report_started_new(
        turn ? start_resume(invocation->socket, turn, invocation->operands[1], &error) : NULL,
        &error);
}
